"""Drawing hexagons and the tracks on them. Neighbouring cells lie one unit apart."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PolyCollection

from balance import drawing
from balance.engine import Array
from balance.games.zug_nach_westen.records import EDGES

ROW_HEIGHT = np.sqrt(3) / 2

_ANGLES = np.arange(EDGES) * 2 * np.pi / EDGES
_EDGE_MIDDLES = np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)]) / 2
_CORNERS = np.column_stack([np.cos(_ANGLES + np.pi / 6), np.sin(_ANGLES + np.pi / 6)]) / np.sqrt(3)
_ALONG = np.linspace(0, 1, 17)[:, np.newaxis]
# Where a curve's handles lie, from the centre (0) to the edge (1), to make it a circular arc
_TIGHT_PULL, _GENTLE_PULL = 0.49, 0.38


def centres(places: Sequence[Sequence[int]]) -> Array:
    return np.array([(along / 2, -row * ROW_HEIGHT) for row, along in places])


def curve(centre: Array, track: Sequence[int]) -> Array:
    """Points along a track, which meets each of its edges at a right angle."""
    start, end = _EDGE_MIDDLES[list(track)]
    pull = _TIGHT_PULL if abs(track[0] - track[1]) in (1, EDGES - 1) else _GENTLE_PULL
    gone, left = _ALONG, 1 - _ALONG
    from_start = left**3 + 3 * left**2 * gone * pull
    return centre + from_start * start + (gone**3 + 3 * gone**2 * left * pull) * end


def draw_cells(axes: Axes, middles: Array, shades: Any, rim: str = "white") -> None:
    hexagons = [middle + _CORNERS for middle in middles]
    axes.add_collection(PolyCollection(hexagons, facecolors=shades, edgecolors=rim, linewidths=1))
    axes.autoscale_view()


def draw_lines(axes: Axes, lines: Iterable[Array], shades: Any, widths: Any) -> None:
    axes.add_collection(LineCollection(list(lines), colors=shades, linewidths=widths, zorder=2))


def name_stations(axes: Axes, middles: Array, stations: Sequence[int], scale: float) -> None:
    """Write the stations' names on a board. `scale` is the width of a cell in points."""
    for cell, name in zip(stations, ("Chicago", "Kansas\nCity"), strict=True):
        x, y = middles[cell]
        axes.text(x, y, name, ha="center", va="center", size=scale / 5.4, color=drawing.INK)
