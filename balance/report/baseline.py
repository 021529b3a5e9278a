"""The sections about the baseline: seats, bots, length, scores and endings."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from balance import drawing
from balance.analysis.verdicts import judge, seat_tolerance
from balance.exhibits import (
    Block,
    CellView,
    Estimate,
    Picture,
    RunView,
    Section,
    Table,
    capped_caveat,
)
from balance.runs.manifest import Manifest

SEAT_OUTCOMES = {"met": "within", "missed": "outside", "undecided": "undecided"}
_MOST_BARS = 60  # in a histogram


def baseline_sections(manifest: Manifest, view: RunView) -> Iterator[Section]:
    cells = view.baselines
    decided = [cell for cell in cells if cell.capped < cell.games]
    if decided:
        yield _seats(manifest, decided)
    if mixed := [cell for cell in decided if len(cell.bots) > 1]:
        yield _bots(mixed)
    yield _length(cells)
    yield _scores(manifest, cells)
    yield _endings(cells)


def _seats(manifest: Manifest, cells: Sequence[CellView]) -> Section:
    def draw(figure: Figure) -> None:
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

    tolerance = seat_tolerance(manifest.targets)
    rows = []
    for cell in cells:
        verdict = next(judge(tolerance, cell))
        outcome = SEAT_OUTCOMES[verdict.outcome] if cell.seats_are_comparable else "seats are fixed"
        counts = f"{cell.games - cell.capped:,}", f"{cell.capped:,}"
        rows.append([str(cell.players), verdict.estimate.text("pp"), outcome, *counts])
    caption = "Win share by seat with its 95% interval. The dashed line is a fair share."
    limit = f"Tolerance of {100 * (tolerance.max or 0):g} pp"
    return Section(
        "Seats",
        [
            Picture("seats", caption + capped_caveat(cells, "Left out"), draw),
            "The seat gap is the best seat's win share less the worst's; pp are percentage points.",
            Table(["Players", "Seat gap", limit, "Finished", "Capped"], rows),
        ],
    )


def _bots(cells: Sequence[CellView]) -> Section:
    bots = list(dict.fromkeys(bot for cell in cells for bot in cell.bots))

    def draw(figure: Figure) -> None:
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

    rows = [
        [bot, str(cell.players), str(win), str(cell.get("bot_score", bot)), f"{win.n:,}"]
        for cell in cells
        for bot, win in cell.all("bot_win").items()
    ]
    caption = "Each bot's win share in each seat. The dashed line is a fair share."
    return Section(
        "Bots",
        [
            Picture("bots", caption + capped_caveat(cells, "Left out"), draw, 3.4),
            Table(["Bot", "Players", "Win share", "Mean score", "Seats taken"], rows),
        ],
    )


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
    row[0].set_ylabel(f"Share of {up}" + f", per {width}" * (width > 1))
    drawing.as_percent(row[0].yaxis)


def _draw_histogram(axes: Axes, histogram: Mapping[int, int], edges: np.ndarray) -> None:
    counts = np.histogram(list(histogram), edges, weights=list(histogram.values()))[0]
    axes.stairs(counts / max(1, counts.sum()), edges, fill=True, color=drawing.BLUE)
    axes.grid(axis="y")


def _length(cells: Sequence[CellView]) -> Section:
    def whole(estimate: Estimate) -> str:
        is_sure = estimate.low == estimate.high
        return f"{estimate.estimate:,.0f}" if is_sure else str(estimate).replace(".0", "")

    rows = [
        [
            str(cell.players),
            str(cell.get("rounds")),
            whole(cell.get("rounds.median")),
            whole(cell.get("rounds.p90")),
            str(cell.get("turns")),
        ]
        for cell in cells
    ]
    draw = partial(draw_histograms, cells=cells, name="rounds", across="Rounds", up="games")
    caption = "How many rounds the games took." + capped_caveat(cells, "Counted at the cap")
    columns = ["Players", "Mean rounds", "Median", "90% end by", "Mean turns"]
    return Section("Length", [Picture("length", caption, draw, 2.6), Table(columns, rows)])


def _scores(manifest: Manifest, cells: Sequence[CellView]) -> Section:
    sources = [measure for measure in manifest.game.measures if measure.source]
    sources = [
        source for source in sources if any(cell.get(source.name).estimate for cell in cells)
    ]
    by_bot = len(cells[0].bots) > 1
    bars = {
        f"{bot}, " * by_bot + f"{cell.players} players": [
            cell.get(f"bot_{s.name}", bot) if by_bot else cell.get(s.name) for s in sources
        ]
        for cell in cells
        for bot in (cell.bots if by_bot else [""])
    }

    def draw_sources(figure: Figure) -> None:
        axes, handles = figure.subplots(), []
        points = np.array([drawing.values_of(row) for row in bars.values()]).T
        gains, losses = np.zeros(len(bars)), np.zeros(len(bars))
        for index, amounts in enumerate(points):
            start = np.where(amounts < 0, losses, gains)
            shade = drawing.color(index)
            handles.append(axes.barh(range(len(bars)), amounts, 0.65, start, color=shade))
            wide = np.abs(amounts) > 0.05 * np.abs(points).sum(axis=0).max()
            labels = [
                f"{amount:.0f}" * bool(fits) for amount, fits in zip(amounts, wide, strict=True)
            ]
            axes.bar_label(handles[-1], labels, label_type="center", color="white", weight="bold")
            gains, losses = gains + amounts.clip(min=0), losses + amounts.clip(max=0)
        axes.set_yticks(range(len(bars)), [drawing.label(name) for name in bars])
        axes.invert_yaxis()
        axes.axvline(0, color=drawing.INK, linewidth=0.8)
        axes.set_xlabel("Mean points of a seat")
        drawing.legend_above(figure, handles, [source.description for source in sources])

    caveat = capped_caveat(cells, "Scored as they stood")
    draw = partial(draw_histograms, cells=cells, name="score", across="Score (points)", up="seats")
    blocks: list[Block] = [Picture("scores", f"Final scores of all seats.{caveat}", draw, 2.6)]
    if sources:
        height = 1.2 + 0.25 * (len(sources) // 5) + 0.42 * len(bars)
        blocks.append(Picture("sources", f"Where points come from.{caveat}", draw_sources, height))
    return Section("Scores", blocks)


def _endings(cells: Sequence[CellView]) -> Section:
    shares = [{**cell.all("end"), "capped": cell.get("unfinished")} for cell in cells]

    def draw(figure: Figure) -> None:
        for axes, endings in zip(drawing.panels(figure, cells, sharex=True), shares, strict=True):
            drawing.ranked_bars(axes, endings, [drawing.BLUE] * (len(endings) - 1) + [drawing.RED])
            axes.set(xlabel="Share of games", xticks=[0, 0.5, 1], xlim=(0, 1.02))

    rows = [[name, *(str(endings[name]) for endings in shares)] for name in shares[0]]
    return Section(
        "Endings",
        [
            Picture("endings", "How the games ended.", draw, 1.1 + 0.26 * len(shares[0])),
            Table(["Ending", *(f"{cell.players} players" for cell in cells)], rows),
        ],
    )
