"""Ticket to Ride in a report: the map coloured by use, and the tickets ranked."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from matplotlib.patheffects import withStroke

from balance import drawing
from balance.engine import NOBODY, Array, Match
from balance.games.ticket_to_ride.audit import audit_section
from balance.games.ticket_to_ride.layout import positions
from balance.sections import DETAIL, Finding, Picture, ReportTable, Section
from balance.views import CellView, RunView, extremes
from balance.words import round_percent, sentence

_TRACK_GAP = 0.0105  # between parallel tracks, as a part of the map's width
_FEWEST_HOLDERS = 30  # for a ticket to be named in a finding


def sections(view: RunView) -> Iterator[Section]:
    yield _routes(view)
    if view.main.members["tickets"]:
        yield _tickets(view.main)
    yield audit_section(view.main)


def draw_game(match: Match, bots: Sequence[str]) -> Picture:
    facts, owners = match.setup.facts, match.state.owner[: match.rules.routes]

    def draw(figure: Figure) -> None:
        shades = [drawing.FAINT if seat == NOBODY else drawing.color(seat) for seat in owners]
        widths = [1.5 if seat == NOBODY else 4.0 for seat in owners]
        _draw_map(drawing.board_axes(figure), facts, shades, widths)
        drawing.seat_legend(figure, bots, match.state.score, match.remarks())
        drawing.key_below(
            figure, {"Claimed route": ("_", drawing.INK), "Free route": ("_", drawing.GRAY)}
        )

    return Picture("board", "The board at the end.", draw, _height(facts), is_wide=True)


def _height(facts: Mapping[str, Any]) -> float:
    wide, high = np.ptp(positions(facts), axis=0)
    return 0.8 + drawing.WIDTH * float(np.clip(high / max(wide, 1e-9), 0.3, 1.1))


def _draw_map(axes: Axes, facts: Mapping[str, Any], shades: Any, widths: Any) -> None:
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
    axes.add_collection(LineCollection(lines, colors=shades, linewidths=widths))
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
    axes.text(1, 0, facts["credit"], transform=axes.transAxes, ha="right", size=6, c=drawing.MUTED)


def _label_offsets(names: Sequence[str], places: Array, size: float) -> Iterator[Array]:
    """In points: above a city if there is room, or else wherever it covers least."""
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


def _routes(view: RunView) -> Section:
    cell = view.main
    claimed = cell.all("route_claimed")

    def draw(figure: Figure) -> None:
        axes, rates = drawing.board_axes(figure), drawing.values_of(claimed.values())
        scale = drawing.color_scale(axes, 1, "Games in which the route is claimed")
        _draw_map(axes, cell.facts, scale.to_rgba(rates), 1.8 + 2.6 * rates)

    ranked = sorted(claimed, key=lambda route: -claimed[route].estimate)
    findings = []
    if ends := extremes(claimed):
        most, least = ends
        text = (
            f"{cell.with_players} claim rates run from {claimed[most]} of games for {most} "
            f"down to {claimed[least]} for {least}{cell.aside}"
        )
        findings.append(Finding(sentence(text), DETAIL, [claimed[most], claimed[least]]))
    cells = [
        other for other in view.baselines if other.all("route_claimed").keys() == claimed.keys()
    ]
    lengths = dict(zip(claimed, (route[2] for route in cell.facts["routes"]), strict=True))
    rows = [
        [route, str(lengths[route]), *(c.get("route_claimed", route) for c in cells)]
        for route in ranked
    ]
    columns = ["Route", "Length", *(f"{other.players} players" for other in cells)]
    caption = f"How often each route is claimed, {cell.with_players}{cell.aside}."
    return Section(
        "Routes",
        [
            Picture("map", caption, draw, _height(cell.facts), is_wide=True),
            ReportTable(columns, rows, 1, "All routes"),
        ],
        findings,
    )


def _tickets(cell: CellView) -> Section:
    wins, fair = cell.all("ticket_win"), cell.fair
    points = dict(zip(wins, (ticket[2] for ticket in cell.facts["tickets"]), strict=True))
    ranked = sorted(wins, key=lambda ticket: -wins[ticket].estimate if wins[ticket].n else 1)
    shades = drawing.shades_around((wins[ticket] for ticket in ranked), fair)

    def draw(figure: Figure) -> None:
        row = figure.subplots(1, 3, sharey=True, width_ratios=(2, 1, 1))
        shown = {
            "ticket_win": "Holder wins",
            "ticket_kept": "Kept",
            "ticket_completed": "Completed",
        }
        for axes, (metric, title) in zip(row, shown.items(), strict=True):
            bars = {f"{ticket} ({points[ticket]})": cell.get(metric, ticket) for ticket in ranked}
            drawing.ranked_bars(axes, bars, shades if metric == "ticket_win" else drawing.GREEN)
            axes.set_title(title)
            axes.tick_params(labelsize=8.5)
        drawing.fair_line(row[0], fair, upright=True)
        row[0].set_xlabel("Of games\nheld")
        row[1].set_xlabel("Of all\ngames")
        row[2].set_xlabel("Of games\nheld")

    metrics = "ticket_win", "ticket_kept", "ticket_kept_when_dealt", "ticket_completed"
    rows = [[t, str(points[t]), *(cell.get(metric, t) for metric in metrics)] for t in ranked]
    columns = ["Ticket", "Points", "Holder wins", "Kept", "Kept when dealt", "Completed"]
    caption = (
        f"Tickets by their holder's win share, {cell.with_players}{cell.aside}. Blue is surely "
        "above a fair share and orange below it, allowing for the number of tickets. This is a "
        "correlation: players choose which tickets to keep."
    )
    blocks = [Picture("tickets", caption, draw, 0.9 + 0.19 * len(ranked))]
    return Section(
        "Tickets", [*blocks, ReportTable(columns, rows, 1, "All tickets")], list(_outliers(cell))
    )


def _outliers(cell: CellView) -> Iterator[Finding]:
    wins, fair = cell.all("ticket_win"), cell.fair
    if ends := extremes(wins, _FEWEST_HOLDERS):
        best, worst = ends
        text = (
            f"{cell.with_players} the holder of {best} wins {wins[best]} and the holder of {worst} "
            f"{wins[worst]}, against a fair {round_percent(fair)}. That is a correlation, since "
            "players choose what to keep"
        )
        yield Finding(sentence(text), DETAIL + 1, [wins[best], wins[worst]])
