"""A map from its files: routes, tickets and the cities' positions."""

import math
from collections import Counter
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Any

from balance.errors import InputError, NoSuchTable, located, unknown
from balance.games.ticket_to_ride.hazards import ferry_problem
from balance.games.ticket_to_ride.records import (
    COLORS,
    GRAY,
    MAX_CITIES,
    MAX_ROUTES,
    MAX_TICKET_POINTS,
    MAX_TICKETS,
)
from balance.games.ticket_to_ride.route_table import (
    CARD_COLORS,
    FROM,
    GRAY_NAME,
    GRAY_NAMES,
    TO,
    in_order,
    read_tracks,
)
from balance.tables import Column, DataFile, Row, Spellings, Table, read_table
from balance.words import counted, few_of, listed

_FARTHEST = 1e9  # the largest coordinate of a position

_POINTS = "point value,ticket value,ticket points,victory points,value,score,pts,vp,punkte,wert,"
_LONG = "long,lang", "short,regular,normal,kurz"
_TICKET_COLUMNS = (
    FROM,
    TO,
    Column("points", f"{_POINTS}siegpunkte,reward", "whole"),
    Column("long", "is long,long deck,long ticket", "flag", required=False, yes_and_no=_LONG),
)
_CITY_COLUMNS = (
    Column("city", "name,place,town,stadt,ort"),
    Column("lat", "latitude,breite,breitengrad", "real", required=False),
    Column("lon", "longitude,long,lng,länge,laenge,längengrad", "real", required=False),
    Column("x", "coord x,x coord,pos x", "real", required=False),
    Column("y", "coord y,y coord,pos y", "real", required=False),
)


@dataclass(frozen=True, order=True)
class Route:
    ends: tuple[str, str]  # in alphabetical order
    length: int
    color: int
    tunnel: bool = False
    ferry: int = 0  # the locomotives that it needs


@dataclass(frozen=True, order=True)
class Ticket:
    ends: tuple[str, str]
    points: int
    is_long: bool = False
    row: Row | None = field(default=None, compare=False)  # the route's row in its file


@dataclass
class Map:
    """A map's cities, routes and tickets.

    Everything is sorted, so the order of a file's rows has no effect on a game.
    """

    cities: list[str] = field(default_factory=list)
    colors: list[str] = field(default_factory=list)  # the eight card colours, as the file has them
    routes: list[Route] = field(default_factory=list)
    # The routes before a study changed any
    printed_routes: list[Route] = field(default_factory=list)
    tickets: list[Ticket] = field(default_factory=list)
    ticket_table: Table = field(default_factory=lambda: Table([], set()))
    positions: dict[str, tuple[float, float]] = field(default_factory=dict)
    notices: list[str] = field(default_factory=list)
    contents: list[str] = field(default_factory=list)  # as `Setup.contents`

    def as_facts(self) -> dict[str, Any]:
        """Return the map as JSON, with cities by number."""
        number = {city: index for index, city in enumerate(self.cities)}
        return {
            "cities": self.cities,
            "positions": [list(self.positions[city]) for city in self.cities if self.positions],
            "colors": [*self.colors, "gray"],
            "routes": [[*map(number.get, r.ends), r.length, r.color] for r in self.routes],
            "tickets": [[*map(number.get, t.ends), t.points] for t in self.tickets],
            "tunnels": [index for index, route in enumerate(self.routes) if route.tunnel],
            "ferries": [[index, r.ferry] for index, r in enumerate(self.routes) if r.ferry],
        }

    def color_name(self, color: int) -> str:
        return "gray" if color == GRAY else self.colors[color]

    def route_names(self) -> list[str]:
        """Name each route.

        Tracks that share their cities are told apart by colour, and then by number.
        """
        tracks, names = Counter(route.ends for route in self.routes), []
        for route in self.printed_routes:
            name = "–".join(route.ends)
            if tracks[route.ends] > 1:
                name += f" ({self.color_name(route.color)})"
            names.append(name)
        return _numbered(names)

    def ticket_names(self) -> list[str]:
        return _numbered(["–".join(ticket.ends) for ticket in self.tickets])


def _numbered(names: list[str]) -> list[str]:
    numbered, seen = [], Counter[str]()
    for name in names:
        seen[name] += 1
        numbered.append(name if seen[name] == 1 else f"{name} #{seen[name]}")
    return numbered


@lru_cache(maxsize=16)
def read_map(routes: DataFile, tickets: DataFile | None, cities: DataFile | None) -> Map:
    """Read a map from its files.

    A changed cell leaves its row's name and number alone, so the deals stay the same.
    """
    if not (routes.edits or (tickets and tickets.edits)):
        return _read_printed(routes, tickets, cities)
    board = read_map(routes.unedited, tickets and tickets.unedited, cities)
    named_routes = zip(board.route_names(), board.routes, strict=True)
    named_tickets = zip(board.ticket_names(), board.tickets, strict=True)
    return replace(
        board,
        routes=[_edited(board, name, route, routes) for name, route in named_routes],
        tickets=[replace(t, **tickets.edits_of(name)) for name, t in named_tickets if tickets],
    )


def _edited(board: Map, name: str, route: Route, file: DataFile) -> Route:
    edits = file.edits_of(name)
    if "color" in edits:
        colors, color = [*board.colors, GRAY_NAME], edits["color"].casefold()
        color = GRAY_NAME if color in GRAY_NAMES else color
        if color not in colors:
            raise InputError(f"routes.{name}.color: {unknown('colour', edits['color'], colors)}")
        edits["color"] = colors.index(color)
    edited = replace(route, **edits)
    if problem := ferry_problem(edited.ferry, edited.length):
        raise InputError(f"routes.{name}: {problem}")
    return edited


def read_files(parameters: Any) -> Map:
    return read_map(parameters.routes, parameters.tickets, parameters.cities)


def route_cells(parameters: Any) -> dict[str, dict[str, Any]]:
    board = read_files(parameters)
    cells = (
        {
            "length": r.length,
            "color": board.color_name(r.color),
            "tunnel": r.tunnel,
            "ferry": r.ferry,
        }
        for r in board.routes
    )
    return dict(zip(board.route_names(), cells, strict=True))


def ticket_cells(parameters: Any) -> dict[str, dict[str, Any]]:
    board = read_files(parameters)
    cells = ({"points": ticket.points} for ticket in board.tickets)
    return dict(zip(board.ticket_names(), cells, strict=True))


def ticket_source(parameters: Any) -> tuple[Table, dict[str, Row]]:
    board = read_files(parameters)
    named = zip(board.ticket_names(), board.tickets, strict=True)
    return board.ticket_table, {name: ticket.row for name, ticket in named if ticket.row}


def _read_printed(routes: DataFile, tickets: DataFile | None, cities: DataFile | None) -> Map:
    board, names = Map(), Spellings()
    _read_routes(routes, board, names)
    if tickets and (routes.built_in or not tickets.built_in):
        _read_tickets(tickets, board, names)
    if not board.tickets:
        board.notices.append("The map has no tickets, so only routes and the longest path score.")
    if cities and (routes.built_in or not cities.built_in):
        _read_positions(cities, board, names)
    if names.merged:
        merged = [f"'{other}' as '{kept}'" for other, kept in names.merged.items()]
        board.notices.append(f"Read as the same city: {few_of(merged)}.")
    return board


def _read_routes(file: DataFile, board: Map, names: Spellings) -> None:
    tracks, notices = read_tracks(file, names)
    board.cities = sorted(names, key=str.casefold)
    with located(file.name):
        if not tracks:
            raise InputError("it has no routes")
        _check_limit(len(tracks), MAX_ROUTES, "routes")
        _check_limit(len(board.cities), MAX_CITIES, "cities")
        board.colors = _card_colors({track.color for track in tracks} - {GRAY_NAME})
    number = {label: color for color, label in enumerate(board.colors)}
    routes = (Route(t.ends, t.length, number.get(t.color, GRAY), t.tunnel, t.ferry) for t in tracks)
    board.routes = sorted(routes, key=lambda route: (_folded(route.ends), route))
    board.printed_routes = board.routes
    board.notices += notices
    doubles = sum(count > 1 for count in Counter(track.ends for track in tracks).values())
    spaces = sum(route.length for route in board.routes)
    counts = [counted(len(board.cities), "city", "cities"), counted(len(tracks), "route")]
    if doubles:
        counts[-1] += f" ({counted(doubles, 'link')} with parallel tracks)"
    counts.append(counted(spaces, "space"))
    if tunnels := sum(track.tunnel for track in tracks):
        counts.append(counted(tunnels, "tunnel"))
    if ferries := sum(track.ferry > 0 for track in tracks):
        counts.append(counted(ferries, "ferry", "ferries"))
    board.contents += file.read_as("routes", listed(counts))


def _folded(ends: tuple[str, str]) -> tuple[str, str]:
    return ends[0].casefold(), ends[1].casefold()


def _card_colors(labels: set[str]) -> list[str]:
    """Return the names of the eight card colours.

    Card colours are interchangeable, so any eight labels can be played exactly.
    """
    if len(labels) > COLORS:
        raise InputError(
            f"it has {len(labels)} colours ({', '.join(sorted(labels))}), but the cards have "
            f"{COLORS}. Check their spelling, and write 'gray' for routes that take any colour"
        )
    unused = [color for color in CARD_COLORS if color not in labels]
    return sorted([*labels, *unused[: COLORS - len(labels)]])


def _check_limit(count: int, limit: int, what: str) -> None:
    if count > limit:
        raise InputError(f"it has {count} {what}, and the limit is {limit}")


def _read_tickets(file: DataFile, board: Map, names: Spellings) -> None:
    table = read_table(file, _TICKET_COLUMNS, plain=("from", "to", "points"))
    for row in table:
        first, second = (names.find(row[end], "city", row) for end in ("from", "to"))
        if not 0 <= row["points"] <= MAX_TICKET_POINTS:
            raise row.error(f"{row['points']} points are out of range (0 to {MAX_TICKET_POINTS})")
        board.tickets.append(Ticket(in_order(first, second, row), row["points"], row["long"], row))
    board.ticket_table = table
    board.tickets.sort(key=lambda ticket: (_folded(ticket.ends), ticket))
    with located(file.name):
        _check_limit(len(board.tickets), MAX_TICKETS, "tickets")
    board.notices += table.notices
    copies = Counter("–".join(ticket.ends) for ticket in board.tickets)
    if repeated := [name for name, count in copies.items() if count > 1]:
        board.notices.append(
            f"{file.name}: Listed more than once, and in the deck as often: {few_of(repeated)}."
        )
    worth = counted(sum(ticket.points for ticket in board.tickets), "point")
    if long := sum(ticket.is_long for ticket in board.tickets):
        worth += f", {long} of them long"
    board.contents += file.read_as("tickets", f"{counted(len(table.rows), 'ticket')} worth {worth}")


def _position(row: Row, on_globe: bool) -> tuple[float, float]:
    east, north = (row["lon"], row["lat"]) if on_globe else (row["x"], row["y"])
    if east is None or north is None:
        raise row.error("a city needs lat and lon, or x and y")
    if on_globe and (abs(north) > 90 or abs(east) > 360):
        raise row.error(f"lat {north:g} and lon {east:g} are not on the globe; head them x and y")
    if max(abs(east), abs(north)) > _FARTHEST:
        raise row.error(f"x and y must lie within {_FARTHEST:,.0f} of zero")
    return east, north


def _read_positions(file: DataFile, board: Map, names: Spellings) -> None:
    table = read_table(file, _CITY_COLUMNS, plain=("city", "x", "y"))
    if table.rows and not any(row[axis] is not None for row in table for axis in ("lat", "x")):
        raise NoSuchTable(f"{file.name}: it needs the columns lat and lon, or x and y")
    on_globe = any(row["lat"] is not None for row in table)
    for row in table:
        position = _position(row, on_globe)
        city = names.add(row["city"]) if row["city"] in names else None
        if city and board.positions.setdefault(city, position) != position:
            raise row.error(f"'{city}' has another position already")
    board.notices += table.notices
    if strangers := [row["city"] for row in table if row["city"] not in names]:
        board.notices.append(f"{file.name}: On no route, and so left out: {few_of(strangers)}.")
    board.contents += file.read_as("cities", counted(len(board.positions), "position"))
    if missing := [city for city in board.cities if city not in board.positions]:
        board.positions.clear()
        named = few_of(missing)
        board.notices.append(
            f"{file.name} has no position for {named}, so pictures lay the map out from its routes."
        )
    elif on_globe:
        middle = sum(north for _, north in board.positions.values()) / len(board.positions)
        squeeze = math.cos(math.radians(middle))
        board.positions = {city: (x * squeeze, y) for city, (x, y) in board.positions.items()}
