"""The figures of seats, bots, lengths, scores and endings."""

from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from balance import drawing
from balance.runs.manifest import MeasureInfo
from balance.views import CellView, Estimate

_MOST_BARS = 60  # in a histogram


def draw_seats(figure: Figure, cells: Sequence[CellView]) -> None:
    row = drawing.panels(figure, cells, width_ratios=[cell.players for cell in cells])
    for axes, cell in zip(row, cells, strict=True):
        wins = cell.all("seat_win")
        values, reach = drawing.values_of(wins.values()), drawing.whiskers(wins.values())
        bars = axes.bar(list(wins), values, 0.7, yerr=reach, color=drawing.BLUE)
        if sum(other.players for other in cells) <= 14:
            labels = [f"{100 * value:.1f}" if value > 0.05 else "" for value in values]
            axes.bar_label(bars, labels, label_type="center", color="white", fontsize=8.5)
        drawing.fair_line(axes, cell.fair)
        axes.set_xlabel("Seat")
        axes.grid(axis="y")
    row[0].set_ylabel("Win share of finished games")
    drawing.as_percent(row[0].yaxis)


def draw_bots(figure: Figure, cells: Sequence[CellView], bots: Sequence[str]) -> None:
    row, handles = drawing.panels(figure, cells, width_ratios=[c.players for c in cells]), {}
    for axes, cell in zip(row, cells, strict=True):
        seats = np.arange(1, cell.players + 1)
        for index, bot in enumerate(bots):
            wins = [cell.get("bot_seat_win", f"{bot}@{seat}") for seat in seats]
            handles[bot] = axes.errorbar(
                seats + 0.3 * (index + 0.5 - len(bots) / 2) / len(bots),
                drawing.values_of(wins),
                drawing.whiskers(wins),
                color=drawing.color(index),
                marker=drawing.MARKERS[index % len(drawing.MARKERS)],
            )
        drawing.fair_line(axes, cell.fair)
        axes.set(xticks=seats, xlim=(0.5, cell.players + 0.5), xlabel="Seat")
        axes.grid(axis="y")
    row[0].set_ylabel("Win share of finished games")
    drawing.as_percent(row[0].yaxis)
    drawing.legend_above(figure, list(handles.values()), list(handles))


def draw_histograms(
    figure: Figure, cells: Sequence[CellView], name: str, across: str, up: str
) -> None:
    row = drawing.panels(figure, cells, sharex=True)
    seen = [value for cell in cells for value in cell.histograms[name]] or [0]
    width = -(-(max(seen) - min(seen) + 1) // _MOST_BARS)
    edges = np.arange(min(seen), max(seen) + width + 1, width) - 0.5
    for axes, cell in zip(row, cells, strict=True):
        _draw_histogram(axes, cell.histograms[name], edges)
        axes.set_xlabel(across)
        axes.xaxis.set_major_locator(MaxNLocator(10 // len(cells) + 1, integer=True, min_n_ticks=1))
    row[0].set_ylabel(f"Share of {up}, per {width}" if width > 1 else f"Share of {up}")
    drawing.as_percent(row[0].yaxis)


def _draw_histogram(axes: Axes, histogram: Mapping[int, int], edges: np.ndarray) -> None:
    counts = np.histogram(list(histogram), edges, weights=list(histogram.values()))[0]
    axes.stairs(counts / max(1, counts.sum()), edges, fill=True, color=drawing.BLUE)
    axes.grid(axis="y")


def draw_sources(
    figure: Figure, bars: Mapping[str, Sequence[Estimate]], sources: Sequence[MeasureInfo]
) -> None:
    axes, handles = figure.subplots(), []
    points = np.array([drawing.values_of(row) for row in bars.values()]).T
    gains, losses = np.zeros(len(bars)), np.zeros(len(bars))
    for index, amounts in enumerate(points):
        start = np.where(amounts < 0, losses, gains)
        shade = drawing.color(index)
        handles.append(axes.barh(range(len(bars)), amounts, 0.65, start, color=shade))
        wide = np.abs(amounts) > 0.05 * np.abs(points).sum(axis=0).max()
        labels = [
            f"{amount:.0f}" if fits else "" for amount, fits in zip(amounts, wide, strict=True)
        ]
        axes.bar_label(handles[-1], labels, label_type="center", color="white", weight="bold")
        gains, losses = gains + amounts.clip(min=0), losses + amounts.clip(max=0)
    axes.set_yticks(range(len(bars)), [drawing.label(name) for name in bars])
    axes.invert_yaxis()
    axes.axvline(0, color=drawing.INK, linewidth=0.8)
    axes.set_xlabel("Mean points of a seat")
    drawing.legend_above(figure, handles, [source.description for source in sources])


def draw_endings(
    figure: Figure, cells: Sequence[CellView], shares: Sequence[Mapping[str, Estimate]]
) -> None:
    for axes, endings in zip(drawing.panels(figure, cells, sharex=True), shares, strict=True):
        drawing.ranked_bars(axes, endings, [drawing.BLUE] * (len(endings) - 1) + [drawing.RED])
        axes.set(xlabel="Share of games", xticks=[0, 0.5, 1], xlim=(0, 1.02))
