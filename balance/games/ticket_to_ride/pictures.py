"""Ticket to Ride in a report: the map coloured by use, and the tickets ranked."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import is_color_like
from matplotlib.figure import Figure

from balance import drawing
from balance.charts import Chart
from balance.charts.colors import Tone
from balance.charts.common import ranked_bars, tones_around
from balance.engine import NOBODY, Match
from balance.engine.bits import has_member
from balance.games.ticket_to_ride.audit import audit_section
from balance.games.ticket_to_ride.layout import positions
from balance.games.ticket_to_ride.map_drawing import (
    STATION,
    draw_map,
    free_spots,
    map_height,
    route_lines,
    signs_of,
)
from balance.games.ticket_to_ride.records import NO_ROUTE
from balance.sections import Block, Finding, Kind, Picture, ReportTable, Section
from balance.views import CellView, RunView, extremes
from balance.words import round_percent, sentence

_LARGEST_STATION = 260  # the marker's area, in square points
_FEWEST_HOLDERS = 30  # for a ticket to be named in a finding


def sections(view: RunView) -> Iterator[Section]:
    yield _routes(view)
    if view.main.members["tickets"]:
        yield _tickets(view.main)
    if view.main.facts.get("tunnels"):
        yield _tunnels(view.main)
    yield audit_section(view.main)


def draw_game(match: Match, bots: Sequence[str], viewer: int | None = None) -> Picture:
    facts, owners = match.setup.facts, match.state.owner[: match.rules.routes]

    def draw(figure: Figure) -> None:
        shades = [drawing.FAINT if seat == NOBODY else drawing.color(seat) for seat in owners]
        widths = [1.5 if seat == NOBODY else 4.0 for seat in owners]
        axes = drawing.board_axes(figure)
        draw_map(axes, facts, shades, widths)
        if not match.state.over:
            _draw_prices(axes, match)
        signs = {"Claimed route": ("_", drawing.INK), "Free route": ("_", drawing.GRAY)}
        if match.rules.stations:
            _draw_stations(axes, match)
            signs["Station"] = STATION, drawing.GRAY
        drawing.legend_of(figure, match, bots, viewer)
        drawing.key_below(figure, signs | signs_of(facts))

    caption = "The board at the end."
    if match.state.stations_built.any():
        caption += " Dots in a seat's colour mark the route that its station lends."
    return Picture("board", caption, draw, map_height(facts), is_wide=True)


def _draw_prices(axes: Axes, match: Match) -> None:
    """Mark each route that a seat may still claim with its length, on a disc of its colour."""
    facts = match.setup.facts
    for route, (x, y) in enumerate(free_spots(facts, route_lines(facts))):
        if any(has_member(own, route) for own in match.state.open_routes[: match.rules.players]):
            _, _, length, color = facts["routes"][route]
            name = facts["colors"][color]
            shade, text = (name, length) if is_color_like(name) else ("white", f"{length} {name}")
            disc = {"boxstyle": "round,pad=0.25", "fc": shade, "ec": drawing.MUTED, "lw": 0.4}
            ink = drawing.ink_on(shade)
            axes.text(x, y, text, ha="center", va="center", size=5, c=ink, bbox=disc, zorder=3.5)


def _draw_stations(axes: Axes, match: Match) -> None:
    state, facts = match.state, match.setup.facts
    places, lines = positions(facts), route_lines(facts)
    for seat in range(match.rules.players):
        style: dict[str, Any] = {"color": drawing.color(seat), "edgecolors": drawing.INK}
        for station in range(state.stations_built[seat]):
            x, y = places[state.station_city[seat, station]]
            axes.scatter(x, y, s=70, marker=STATION, zorder=4, **style)
            if state.over and (route := state.lent[seat, station]) != NO_ROUTE:
                x, y = np.linspace(lines[route, 0], lines[route, 1], 6)[1:-1].T
                axes.scatter(x, y, s=16, linewidths=0.5, zorder=4, **style)


def _routes(view: RunView) -> Section:
    cell = view.main
    claimed = cell.all("route_claimed")

    def draw(figure: Figure) -> None:
        axes, rates = drawing.board_axes(figure), drawing.values_of(claimed.values())
        scale = drawing.color_scale(axes, 1, "Games in which the route is claimed")
        draw_map(axes, cell.facts, scale.to_rgba(rates), 1.8 + 2.6 * rates)
        signs = signs_of(cell.facts)
        stations = drawing.values_of(cell.all("city_station").values())
        if (stations > 0).any():  # without stations they are unknown
            sizes = _LARGEST_STATION * stations / stations.max()
            x, y = positions(cell.facts).T
            axes.scatter(x, y, s=sizes, c=drawing.ORANGE, marker=STATION, zorder=2.8)
            signs[f"Stations, in up to {stations.max():.0%} of games"] = STATION, drawing.ORANGE
        if signs:
            drawing.key_below(figure, signs)

    ranked = sorted(claimed, key=lambda route: -claimed[route].estimate)
    findings = []
    if ends := extremes(claimed):
        most, least = ends
        text = (
            f"{cell.with_players} claim rates run from {claimed[most]} of games for {most} "
            f"down to {claimed[least]} for {least}{cell.aside}"
        )
        findings.append(Finding(sentence(text), Kind.PLAIN_DETAIL, [claimed[most], claimed[least]]))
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
            Picture("map", caption, draw, map_height(cell.facts), is_wide=True),
            ReportTable(columns, rows, 1, "All routes"),
        ],
        findings,
    )


def _tunnels(cell: CellView) -> Section:
    names = [cell.members["routes"][route] for route in cell.facts["tunnels"]]
    failed = {name: cell.get("tunnel_failed", name) for name in names}
    if not any(share.n for share in failed.values()):
        return Section("Tunnels", [f"Nobody tries a tunnel {cell.with_players}{cell.aside}."])
    share = cell.get("tunnels_failed_rate")
    text = sentence(f"{cell.with_players} {share} of the tries at a tunnel fail{cell.aside}")
    asked = cell.all("tunnel_surcharge")
    ranked = sorted(names, key=lambda name: -failed[name].estimate if failed[name].n else 1)
    rows = [[name, cell.get("route_claimed", name), failed[name]] for name in ranked]
    blocks: list[Block] = [
        f"{text} That depends on how many spare cards the players keep.",
        ReportTable(["Further cards asked", "Of all tries"], [[*row] for row in asked.items()]),
        ReportTable(["Tunnel", "Claimed", "Tries that fail"], rows, 1, "All tunnels"),
    ]
    return Section("Tunnels", blocks, [Finding(text, Kind.PLAIN_DETAIL, [share])])


def _tickets(cell: CellView) -> Section:
    wins, fair = cell.all("ticket_win"), cell.fair
    points = dict(zip(wins, (ticket[2] for ticket in cell.facts["tickets"]), strict=True))
    ranked = sorted(wins, key=lambda ticket: -wins[ticket].estimate if wins[ticket].n else 1)
    tones = tones_around((wins[ticket] for ticket in ranked), fair)
    won, kept, completed = (
        {f"{ticket} ({points[ticket]})": cell.get(metric, ticket) for ticket in ranked}
        for metric in ("ticket_win", "ticket_kept", "ticket_completed")
    )
    panels = [
        replace(ranked_bars(won, "Of games held", tones, title="Holder wins", line=fair), width=2),
        ranked_bars(kept, "Of all games", [Tone.MET] * len(kept), title="Kept"),
        ranked_bars(completed, "Of games held", [Tone.MET] * len(kept), title="Completed"),
    ]
    metrics = "ticket_win", "ticket_kept", "ticket_kept_when_dealt", "ticket_completed"
    rows = [[t, str(points[t]), *(cell.get(metric, t) for metric in metrics)] for t in ranked]
    columns = ["Ticket", "Points", "Holder wins", "Kept", "Kept when dealt", "Completed"]
    if any(share.n for share in cell.all("ticket_by_station").values()):
        columns.append("By a station")
        rows = [
            [*row, cell.get("ticket_by_station", t)] for t, row in zip(ranked, rows, strict=True)
        ]
    caption = (
        f"Tickets by their holder's win share, {cell.with_players}{cell.aside}. Blue is surely "
        "above a fair share and orange below it, allowing for the number of tickets. This is a "
        "correlation: players choose which tickets to keep."
    )
    blocks = [Picture("tickets", caption, Chart(panels, same_scale=False))]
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
        yield Finding(sentence(text), Kind.NOTABLE_DETAIL, [wins[best], wins[worst]])
