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
    size = 7.5 if len(places) <= 40 else 6.0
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


def _label_offsets(names: Sequence[str], places: Array, size: float) -> Iterator[Array]:
    """Yield each label's offset in points: above its city if there is room, or where it covers
    least.
    """
    centres = places * 0.88 * 72 * drawing.WIDTH / np.ptp(places, axis=0).max()
    taken = [(centre, np.full(2, 3.0)) for centre in centres]  # boxes, by centre and half size
    for name, centre in zip(names, centres, strict=True):
        half = np.array([0.28 * size * len(name), 0.55 * size])
        options = np.array([(0, 1), (0, -1), (1, 0), (-1, 0)]) * (half + 4)
        covered = [
            sum(
                (half + extent - abs(centre + offset - other)).clip(0).prod()
                for other, extent in taken
            )
            for offset in options
        ]
        offset = options[np.argmin(covered)]
        taken.append((centre + offset, half))
        yield offset
