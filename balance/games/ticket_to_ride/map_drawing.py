"""Drawing a map: its routes, tunnels, ferries and cities."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.patheffects import withStroke

from balance import drawing
from balance.engine import Array
from balance.games.ticket_to_ride.layout import positions

STATION = "s"  # a station's marker

_TRACK_GAP = 0.0105  # between parallel tracks, as a part of the map's width
_TUNNEL, _FERRY = "^", "D"
_CITY, _MARK = np.full(2, 3.0), np.array([3.2, 4.0])  # half their sizes, in points
_ALONG = (0.38, 0.62, 0.3, 0.7, 0.22, 0.78, 0.5)  # a line's middle may have a tunnel or a ferry


def map_height(facts: Mapping[str, Any]) -> float:
    wide, high = np.ptp(positions(facts), axis=0)
    return 0.8 + drawing.WIDTH * float(np.clip(high / max(wide, 1e-9), 0.3, 1.1))


def signs_of(facts: Mapping[str, Any]) -> dict[str, tuple[str, Any]]:
    """Return the key's signs for tunnels and ferries. Older result folders have neither."""
    signs = {"Tunnel": (_TUNNEL, drawing.INK)} if facts.get("tunnels") else {}
    if facts.get("ferries"):
        signs["Ferry, with its locomotives"] = _FERRY, drawing.MUTED
    return signs


def route_lines(facts: Mapping[str, Any]) -> Array:
    """Return the routes' lines, shaped (route, end, x or y), with parallel tracks side by side."""
    places = positions(facts)
    gap = _TRACK_GAP * np.ptp(places, axis=0).max()
    tracks, drawn = Counter((a, b) for a, b, *_ in facts["routes"]), Counter[tuple[int, int]]()
    lines = []
    for first, second, *_ in facts["routes"]:
        along = places[second] - places[first]
        across = np.array([-along[1], along[0]]) / max(np.hypot(*along), 1e-9)
        shift = gap * (drawn[first, second] - (tracks[first, second] - 1) / 2) * across
        drawn[first, second] += 1
        lines.append([places[first] + shift, places[second] + shift])
    return np.array(lines)


def _mark_hazards(axes: Axes, facts: Mapping[str, Any], middles: Array) -> None:
    style: dict[str, Any] = {"edgecolors": "white", "linewidths": 0.6, "zorder": 2.5}
    x, y = middles[facts.get("tunnels", [])].T
    axes.scatter(x, y, s=36, c=drawing.INK, marker=_TUNNEL, **style)
    for route, locomotives in facts.get("ferries", []):
        x, y = middles[route]
        axes.scatter(x, y, s=42, c=drawing.MUTED, marker=_FERRY, **style)
        axes.annotate(locomotives, (x, y), ha="center", va="center", size=5, c="white")


def draw_map(axes: Axes, facts: Mapping[str, Any], shades: Any, widths: Any) -> None:
    places, lines = positions(facts), route_lines(facts)
    axes.add_collection(LineCollection(list(lines), colors=shades, linewidths=widths))
    _mark_hazards(axes, facts, lines.mean(axis=1))
    axes.scatter(
        places[:, 0],
        places[:, 1],
        s=34,
        color="white",
        edgecolors=drawing.INK,
        linewidths=1,
        zorder=3,
    )
    size = _label_size(places)
    style = {
        "va": "center",
        "ha": "center",
        "fontsize": size,
        "path_effects": [withStroke(linewidth=2.4, foreground="white")],
        "textcoords": "offset points",
        "in_layout": False,
    }
    names = [drawing.label(name) for name in facts["cities"]]
    for name, place, offset in zip(names, places, _label_offsets(names, places, size), strict=True):
        axes.annotate(name, place, offset, **style)  # type: ignore[arg-type]
    axes.margins(0.06, 0.05)
    if not facts["positions"]:
        note = "The cities have no positions, so this layout is made up, and may be mirrored."
        axes.text(0, 1, note, transform=axes.transAxes, va="bottom", size=8, c=drawing.MUTED)
    axes.text(1, 0, facts["credit"], transform=axes.transAxes, ha="right", size=6, c=drawing.MUTED)


def free_spots(facts: Mapping[str, Any], lines: Array) -> Iterator[Array]:
    """Yield a spot for a small mark on each line, where the names and other marks cover least."""
    places, names = positions(facts), [drawing.label(name) for name in facts["cities"]]
    scale, size = _points_in_a_unit(places), _label_size(places)
    taken = [(scale * place, _CITY) for place in places]
    for name, place, offset in zip(names, places, _label_offsets(names, places, size), strict=True):
        taken.append((scale * place + offset, _half_of(name, size)))
    for start, end in lines:
        spots = start + np.outer(_ALONG, end - start)
        spot = spots[_least_covered(scale * spots, _MARK, taken)]
        taken.append((scale * spot, _MARK))
        yield spot


def _label_offsets(names: Sequence[str], places: Array, size: float) -> Iterator[Array]:
    """Yield each label's offset in points: above its city if there is room, or where it covers
    least.
    """
    centres = places * _points_in_a_unit(places)
    taken = [(centre, _CITY) for centre in centres]
    for name, centre in zip(names, centres, strict=True):
        half = _half_of(name, size)
        options = np.array([(0, 1), (0, -1), (1, 0), (-1, 0)]) * (half + 4)
        offset = options[_least_covered(centre + options, half, taken)]
        taken.append((centre + offset, half))
        yield offset


def _least_covered(centres: Array, half: Array, taken: Sequence[tuple[Array, Array]]) -> int:
    """Return the first centre at which a box overlaps least with those that are taken.

    A box is a centre and half a size.
    """
    others, extents = np.array(taken).transpose(1, 0, 2)
    overlaps = (half + extents - abs(centres[:, np.newaxis] - others)).clip(0)
    return int(overlaps.prod(axis=2).sum(axis=1).argmin())


def _points_in_a_unit(places: Array) -> float:
    return 0.88 * 72 * drawing.WIDTH / np.ptp(places, axis=0).max()


def _label_size(places: Array) -> float:
    return 7.5 if len(places) <= 40 else 6.0


def _half_of(name: str, size: float) -> Array:
    return np.array([0.28 * size * len(name), 0.55 * size])
