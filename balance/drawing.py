"""Helpers for games and plugins that draw their own pictures with Matplotlib."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import Normalize
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from balance.charts.colors import BLUE, FAINT, GRAY, GREEN, INK, MUTED, ORANGE, RED, color
from balance.charts.common import cell_title, tones_around
from balance.charts.files.style import (
    AMOUNT,
    CHANGE,
    WIDTH,
    as_percent,
    fair_line,
    ink_on,
    label,
    legend_above,
)
from balance.engine import Match
from balance.views import CellView, Estimate

__all__ = [
    "BLUE",
    "CHANGE",
    "FAINT",
    "GRAY",
    "GREEN",
    "INK",
    "MUTED",
    "ORANGE",
    "RED",
    "WIDTH",
    "as_percent",
    "board_axes",
    "color",
    "color_scale",
    "fair_line",
    "ink_on",
    "key_below",
    "label",
    "legend_above",
    "legend_of",
    "panels",
    "ranked_bars",
    "seat_legend",
    "shades_around",
    "values_of",
]


def panels(figure: Figure, cells: Sequence[CellView], **options: Any) -> list[Axes]:
    """Add a row of axes, one for each cell's player count."""
    row = figure.subplots(1, len(cells), squeeze=False, **{"sharey": True, **options})[0]
    for axes, cell in zip(row, cells, strict=True):
        axes.set_title(cell_title(cell))
    return list(row)


def values_of(estimates: Iterable[Estimate]) -> np.ndarray[Any, Any]:
    return np.array([estimate.estimate for estimate in estimates], float)


def shades_around(estimates: Iterable[Estimate], line: float) -> list[str]:
    """Return blue for what is surely above the line, orange for surely below, and else gray."""
    return [tone.color for tone in tones_around(estimates, line)]


def ranked_bars(axes: Axes, estimates: Mapping[str, Estimate], shade: Any = BLUE) -> None:
    """Draw a bar with its interval for each name, from the top down in the order given."""
    places, values = range(len(estimates)), values_of(estimates.values())
    reach = np.array([(e.estimate - e.low, e.high - e.estimate) for e in estimates.values()], float)
    whiskers = np.nan_to_num(reach.reshape(-1, 2).T).clip(min=0)
    axes.barh(places, values, 0.7, xerr=whiskers, color=shade, ecolor=INK)
    axes.set_yticks(places, [label(name, 30) for name in estimates])
    axes.set_ylim(len(estimates) - 0.4, -0.6)
    axes.grid(axis="x")
    axes.tick_params(axis="y", length=0)
    if any(estimate.share for estimate in estimates.values()):
        as_percent(axes.xaxis)


def color_scale(axes: Axes, most: float, title: str, share: bool = True) -> ScalarMappable:
    """Add a colour bar under a board. The result's `to_rgba` colours values from 0 to `most`."""
    scale = ScalarMappable(Normalize(0, most if most > 0 else 1), AMOUNT)
    assert axes.figure is not None
    bar = axes.figure.colorbar(scale, ax=axes, location="bottom", shrink=0.5, aspect=30, pad=0.02)
    bar.set_label(title)
    bar.outline.set_visible(False)
    if share:
        as_percent(bar.ax.xaxis)
    return scale


def board_axes(figure: Figure) -> Axes:
    axes = figure.subplots()
    axes.set_aspect("equal")
    axes.set_axis_off()
    return axes


def seat_legend(
    figure: Figure,
    bots: Sequence[str],
    scores: Sequence[int],
    remarks: Sequence[str] = (),
    is_over: bool = True,
) -> None:
    """Name the seats above the picture of one game. `remarks` are those of `Match.remarks`."""
    results = [
        ", ".join(filter(None, [str(scores[seat]), *remarks[seat : seat + 1]]))
        for seat in range(len(bots))
    ]
    names = [f"{seat + 1}: {bot} ({results[seat]})" for seat, bot in enumerate(bots)]
    title = "Seat: bot (score)" if is_over else "Seat: bot (score if the game ended now)"
    legend_above(figure, [Patch(color=color(seat)) for seat in range(len(bots))], names, title)


def legend_of(figure: Figure, match: Match, bots: Sequence[str], viewer: int | None) -> None:
    """Name the seats above a board. A seat that views it gets no scores, as they may be secret."""
    if viewer is None:
        seat_legend(figure, bots, match.state.score, match.remarks(), match.state.over)
    else:
        names = [f"{seat + 1}: {bot}" for seat, bot in enumerate(bots)]
        legend_above(figure, [Patch(color=color(seat)) for seat in range(len(bots))], names)


def key_below(figure: Figure, signs: Mapping[str, tuple[str, Any]]) -> None:
    """Explain a board's signs, given as a Matplotlib marker and a colour for each name."""
    handles = [
        Line2D([], [], marker=marker, color=shade, linestyle="none", markersize=8)
        for marker, shade in signs.values()
    ]
    figure.legend(handles, signs, loc="outside lower center", ncols=min(5, len(signs)), fontsize=9)
