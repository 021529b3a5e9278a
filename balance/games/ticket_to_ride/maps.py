"""A map from its files: routes, tickets and the cities' positions."""

import json
import math
from collections import Counter
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

from balance.errors import InputError, NoSuchTable, located
from balance.games.ticket_to_ride.records import (
    COLORS,
    GRAY,
    MAX_CITIES,
    MAX_LENGTH,
    MAX_ROUTES,
    MAX_TICKETS,
)
from balance.tables import Column, DataFile, Row, Spellings, decode, read_table
from balance.words import listed, some_of

MAX_TICKET_POINTS = 1000

_CARD_COLORS = ("black", "blue", "green", "orange", "purple", "red", "white", "yellow")
_GRAY_NAMES = {"gray", "grey", "grau", "x", "none", "any", "wild", "neutral", "joker", "-", "*"}
_GRAY_NAMES |= {"beliebig", "keine", "farblos", "colorless", "colourless"}

_FROM = Column(
    "from",
    "city1,city a,name1,place1,town1,from city,start city,start,source,origin,von,stadt1,stadt a,"
    "ort1,startort,a,city,stadt",
)
_TO = Column(
    "to",
    "city2,city b,name2,place2,town2,to city,end city,end,target,destination,nach,bis,ziel,stadt2,"
    "stadt b,ort2,zielort,b,city,stadt",
)
_ROUTE_COLUMNS = (
    _FROM,
    _TO,
    Column("length", "distance,len,spaces,trains,cars,cost,länge,laenge,felder,waggons", "whole"),
    Column("color", "colour,color1,colour1,color a,colour a,farbe,farbe1", required=False),
    Column("color2", "colour2,color b,colour b,second color,second colour,farbe2", required=False),
    Column("double", "double route,is double,doppelt,doppel,doppelstrecke", "flag", required=False),
    Column("tunnel", "is tunnel,tunnels", "flag", required=False),
    Column("ferry", "is ferry,ferries,locos,locomotives,fähre,faehre,loks", "flag", required=False),
)
_TICKET_COLUMNS = (_FROM, _TO, Column("points", "value,score,pts,punkte,wert,siegpunkte", "whole"))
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


@dataclass(frozen=True, order=True)
class Ticket:
    ends: tuple[str, str]
    points: int


@dataclass
class Map:
    """Everything is sorted, so the order of a file's rows has no effect on a game."""

    cities: list[str] = field(default_factory=list)
    colors: list[str] = field(default_factory=list)  # the eight card colours, as the file has them
    routes: list[Route] = field(default_factory=list)
    tickets: list[Ticket] = field(default_factory=list)
    positions: dict[str, tuple[float, float]] = field(default_factory=dict)
    notices: list[str] = field(default_factory=list)

    def as_facts(self) -> dict[str, Any]:
        """As JSON, with cities by number."""
        number = {city: index for index, city in enumerate(self.cities)}
        return {
            "cities": self.cities,
            "positions": [list(self.positions[city]) for city in self.cities if self.positions],
            "colors": [*self.colors, "gray"],
            "routes": [[*map(number.get, r.ends), r.length, r.color] for r in self.routes],
            "tickets": [[*map(number.get, t.ends), t.points] for t in self.tickets],
        }

    def color_name(self, color: int) -> str:
        return "gray" if color == GRAY else self.colors[color]

    def route_names(self) -> list[str]:
        """Tracks that share their cities are told apart by colour, and then by number."""
        tracks, alike = Counter(route.ends for route in self.routes), Counter[str]()
        names = []
        for route in self.routes:
            name = "–".join(route.ends)
            if tracks[route.ends] > 1:
                name += f" ({self.color_name(route.color)})"
            names.append(name)
        return _numbered(names, alike)

    def ticket_names(self) -> list[str]:
        return _numbered(["–".join(ticket.ends) for ticket in self.tickets], Counter())


def _numbered(names: list[str], seen: Counter[str]) -> list[str]:
    numbered = []
    for name in names:
        seen[name] += 1
        numbered.append(name if seen[name] == 1 else f"{name} #{seen[name]}")
    return numbered


@lru_cache(maxsize=16)
def read_map(routes: DataFile, tickets: DataFile | None, cities: DataFile | None) -> Map:
    board, names = Map(), Spellings()
    _read_routes(routes, board, names)
    if tickets and (routes.built_in or not tickets.built_in):
        _read_tickets(tickets, board, names)
    if not board.tickets:
        board.notices.append("The map has no tickets, so only routes and the longest path score.")
    if cities and (routes.built_in or not cities.built_in):
        _read_positions(cities, board, names)
    return board


def _ends(first: str, second: str, row: Row) -> tuple[str, str]:
    if first == second:
        raise row.error(f"both ends are '{first}'")
    return (first, second) if first.casefold() < second.casefold() else (second, first)


def _read_routes(file: DataFile, board: Map, names: Spellings) -> None:
    table = read_table(file, _ROUTE_COLUMNS, plain=("from", "to", "length", "color", "color2"))
    ends = [_ends(names.add(row["from"]), names.add(row["to"]), row) for row in table]
    rows_of = Counter(ends)
    tracks = []
    for row, pair in zip(table, ends, strict=True):
        if not 1 <= row["length"] <= MAX_LENGTH:
            raise row.error(f"length {row['length']} is out of range (1 to {MAX_LENGTH})")
        labels = [row["color"] or "gray"]
        if row["color2"] and row["color2"] != "-":
            labels.append(row["color2"])
        elif row["double"] and rows_of[pair] == 1:  # on two rows, the flag only describes them
            labels.append(labels[0])
        tracks += [(pair, row["length"], label.casefold()) for label in labels]
    board.cities = sorted(names, key=str.casefold)
    with located(file.name):
        if not tracks:
            raise InputError("it has no routes")
        _within(len(tracks), MAX_ROUTES, "routes")
        _within(len(board.cities), MAX_CITIES, "cities")
        board.colors = _card_colors({label for *_, label in tracks} - _GRAY_NAMES)
    number = {label: color for color, label in enumerate(board.colors)}
    routes = (Route(pair, length, number.get(label, GRAY)) for pair, length, label in tracks)
    board.routes = sorted(routes, key=lambda route: (_folded(route.ends), route))

    if "color" not in table.columns:
        board.notices.append("The map has no colour column, so every route is played as gray.")
    elif blank := sum(not row["color"] for row in table):
        board.notices.append(f"Rows without a colour ({blank}) are played as gray routes.")
    twice = {
        pair
        for row, pair in zip(table, ends, strict=True)
        if rows_of[pair] > 1 and not row["double"]
    }
    if twice and "double" in table.columns:
        pairs = some_of(sorted(map("–".join, twice)), "pairs")
        board.notices.append(
            f"Listed twice, and so played as double, though not marked so: {pairs}."
        )
    for column, plural in (("tunnel", "Tunnels"), ("ferry", "Ferries")):
        if count := sum(row[column] for row in table):
            board.notices.append(f"{plural} ({count}) are played as plain routes.")


def _folded(ends: tuple[str, str]) -> tuple[str, str]:
    return ends[0].casefold(), ends[1].casefold()


def _card_colors(labels: set[str]) -> list[str]:
    """Card colours are interchangeable, so any eight labels can be played exactly."""
    if len(labels) > COLORS:
        raise InputError(
            f"it has {len(labels)} colours ({', '.join(sorted(labels))}), but the cards have "
            f"{COLORS}. Check their spelling, and write 'gray' for routes that take any colour"
        )
    unused = [color for color in _CARD_COLORS if color not in labels]
    return sorted([*labels, *unused[: COLORS - len(labels)]])


def _within(count: int, limit: int, what: str) -> None:
    if count > limit:
        raise InputError(f"it has {count} {what}, and the limit is {limit}")


def _read_tickets(file: DataFile, board: Map, names: Spellings) -> None:
    for row in read_table(file, _TICKET_COLUMNS, plain=("from", "to", "points")):
        first, second = (names.find(row[end], "city", row) for end in ("from", "to"))
        if not 0 <= row["points"] <= MAX_TICKET_POINTS:
            raise row.error(f"{row['points']} points are out of range (0 to {MAX_TICKET_POINTS})")
        board.tickets.append(Ticket(_ends(first, second, row), row["points"]))
    board.tickets.sort(key=lambda ticket: (_folded(ticket.ends), ticket))
    with located(file.name):
        _within(len(board.tickets), MAX_TICKETS, "tickets")


def _read_positions(file: DataFile, board: Map, names: Spellings) -> None:
    rows = _json_positions(file) if file.name.casefold().endswith(".json") else None
    if rows is None:
        rows = read_table(file, _CITY_COLUMNS, plain=("city", "x", "y")).rows
    if rows and not any(row[axis] is not None for row in rows for axis in ("lat", "x")):
        raise NoSuchTable(f"{file.name}: it needs the columns lat and lon, or x and y")
    on_globe = any(row["lat"] is not None for row in rows)
    for row in rows:
        east, north = (row["lon"], row["lat"]) if on_globe else (row["x"], row["y"])
        if east is None or north is None:
            raise row.error("a city needs lat and lon, or x and y")
        if row["city"] in names:
            board.positions[names.add(row["city"])] = east, north
    if missing := [city for city in board.cities if city not in board.positions]:
        board.positions.clear()
        named = listed(missing[:5] + ["others"] * (len(missing) > 5))
        board.notices.append(
            f"{file.name} has no position for {named}, so pictures lay the map out from its routes."
        )
    elif on_globe:
        middle = sum(north for _, north in board.positions.values()) / len(board.positions)
        squeeze = math.cos(math.radians(middle))
        board.positions = {city: (x * squeeze, y) for city, (x, y) in board.positions.items()}


def _json_positions(file: DataFile) -> list[Row]:
    try:
        places = json.loads(decode(file.content)).items()
        return [
            Row(file.name, {"city": city, "x": float(x), "y": float(y), "lat": None})
            for city, (x, y) in places
        ]
    except (ValueError, TypeError, AttributeError) as error:
        raise InputError(f'{file.name}: expected {{"City": [x, y], …}} ({error})') from None
