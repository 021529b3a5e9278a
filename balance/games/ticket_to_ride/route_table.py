"""The routes' file: from its rows to tracks, however it writes doubles and colours.

Gray may also be written grey, grau, X, none, any or wild. As a second colour, none, NA, 0 and a
dash mean no track. Two colours in one cell are refused. If only some links are listed in both
directions, those are doubles. The order of the rows has no effect.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from balance.games.ticket_to_ride.hazards import HAZARD_COLUMNS, hazard_notices, hazards_of
from balance.games.ticket_to_ride.records import MAX_LENGTH
from balance.tables import Column, DataFile, Row, Spellings, Table, read_table
from balance.tables.columns import NO_WORDS, NOTHING_WORDS, YES_WORDS
from balance.tables.names import is_one_slip_from
from balance.words import few_of

GRAY_NAME = "gray"
CARD_COLORS = ("black", "blue", "green", "orange", "purple", "red", "white", "yellow")

GRAY_NAMES = {"gray", "grey", "grau", "x", "none", "any", "wild", "neutral", "joker", "-", "*"}
GRAY_NAMES |= {"beliebig", "keine", "farblos", "colorless", "colourless"}
_GERMAN_COLORS = ("schwarz", "blau", "grün", "lila", "rosa", "rot", "weiss", "gelb", "braun")
_COLOR_WORDS = {*CARD_COLORS, *_GERMAN_COLORS, "pink", "violet", "brown", "gray", "grey", "grau"}
_NO_SECOND_TRACK = {*NOTHING_WORDS, *NO_WORDS, "0", "0.0", "0,0"}

FROM = Column(
    "from",
    "city1,city a,name1,place1,town1,from city,start city,start,source,origin,von,stadt1,stadt a,"
    "ort1,startort,node1,station1,src,a,city,stadt",
)
TO = Column(
    "to",
    "city2,city b,name2,place2,town2,to city,end city,end,target,destination,nach,bis,ziel,stadt2,"
    "stadt b,ort2,zielort,node2,station2,dest,dst,b,city,stadt",
)
_COLUMNS = (
    FROM,
    TO,
    Column(
        "length",
        "route length,distance,len,spaces,trains,cars,carriages,wagons,segments,num trains,"
        "car cost,train cost,cost,länge,laenge,felder,waggons,weight",
        "whole",
    ),
    Column(
        "color",
        "colour,color1,colour1,color a,colour a,route color,route colour,colors,colours,"
        "farbe,farbe1",
        required=False,
    ),
    Column("color2", "colour2,color b,colour b,second color,second colour,farbe2", required=False),
    Column("double", "double route,is double,doppelt,doppel,doppelstrecke", "flag", required=False),
    *HAZARD_COLUMNS,
)

Ends = tuple[str, str]


@dataclass(frozen=True, order=True)
class Track:
    ends: Ends
    length: int
    color: str
    tunnel: bool
    ferry: int  # the locomotives that it needs


@dataclass(frozen=True)
class Entry:
    """A row, with its cities and colours in the spelling that is kept."""

    row: Row
    start: str
    end: str
    colors: tuple[str, ...]  # one, or two for a double route

    @property
    def ends(self) -> Ends:
        return in_order(self.start, self.end, self.row)

    @property
    def tracks(self) -> tuple[int, tuple[str, ...], bool]:
        return self.row["length"], tuple(sorted(self.colors)), self.row["double"]

    def track(self, color: str) -> Track:
        return Track(self.ends, self.row["length"], color, *hazards_of(self.row))


def in_order(first: str, second: str, row: Row) -> Ends:
    if first == second:
        raise row.error(f"both ends are '{first}'")
    return (first, second) if first.casefold() < second.casefold() else (second, first)


def read_tracks(file: DataFile, cities: Spellings) -> tuple[list[Track], list[str]]:
    """Read the routes' file, and return its tracks and notices."""
    table = read_table(file, _COLUMNS, plain=("from", "to", "length", "color", "color2"))
    entries, notices = list(_entries(table, cities)), list(_color_notices(table))
    if _lists_both_directions(entries):
        _refuse_one_way_hazards(entries)
        entries = [entry for entry in entries if entry.start == entry.ends[0]]
        notices.append("Every link is listed in both directions, and counts once.")
    by_ends: dict[Ends, list[Entry]] = defaultdict(list)
    for entry in entries:
        by_ends[entry.ends].append(entry)
    tracks: list[Track] = []
    for entry in entries:
        colors = entry.colors
        if entry.row["double"] and len(colors) == len(by_ends[entry.ends]) == 1:
            colors *= 2  # only for a link on one row: two rows are already two tracks
        tracks += map(entry.track, colors)
    notices += _double_notices(by_ends, "double" in table.columns)
    notices += hazard_notices(table)
    notices = [f"{file.name}: {notice}" for notice in notices]
    return tracks, [*table.notices, *notices, *_misspelling_notices(entries)]


def _misspelling_notices(entries: Sequence[Entry]) -> Iterator[str]:
    """Name each city that has one route, and is spelled almost like a city with more."""
    routes = Counter(city for entry in entries for city in entry.ends)
    for entry in entries:
        for city in (city for city in entry.ends if routes[city] == 1):
            alike = (other for other in routes if other not in entry.ends and routes[other] > 1)
            if twin := next((other for other in alike if is_one_slip_from(city, other)), None):
                yield f"{entry.row.place}: '{city}' has only this route. Did you mean '{twin}'?"


def _labels(table: Table, column: str) -> set[str]:
    return {(row[column] or "").casefold() for row in table}


def _entries(table: Table, cities: Spellings) -> Iterator[Entry]:
    firsts, seconds, palette = _labels(table, "color"), _labels(table, "color2"), Spellings()
    for row in table:
        if not 1 <= row["length"] <= MAX_LENGTH:
            raise row.error(f"length {row['length']} is out of range (1 to {MAX_LENGTH})")
        labels = [(row["color"] or "").casefold()]
        if _has_second_track(row, firsts, seconds, table.has_header):
            labels.append(row["color2"].casefold())
        colors = tuple(palette.add(_color(label, row), row) for label in labels)
        yield Entry(row, cities.add(row["from"], row), cities.add(row["to"], row), colors)


def _has_second_track(row: Row, firsts: set[str], seconds: set[str], has_header: bool) -> bool:
    label = (row["color2"] or "").casefold()
    if label in _NO_SECOND_TRACK:
        is_a_color = label in firsts and (label.isdigit() or "" in seconds)
        if is_a_color:
            raise row.error(
                f"'{row['color2']}' as the second colour could mean a second track or none, since "
                "it is also a first colour. Name the colour, or leave the cell empty"
            )
        return False
    if label and not has_header and label not in firsts | _COLOR_WORDS | GRAY_NAMES:
        raise row.error(
            f"without a header, '{row['color2']}' in column 5 could be a second colour or "
            "something else. Add a header row"
        )
    return bool(label)


def _color(label: str, row: Row) -> str:
    if not label or label in GRAY_NAMES | NOTHING_WORDS:
        return GRAY_NAME
    if label in YES_WORDS | NO_WORDS or re.search(r"\s(#|//)|\?", label):
        raise row.error(f"'{label}' is no colour. Write '{GRAY_NAME}' for a route that takes any")
    words = re.findall(r"\w+", label)
    if len(words) > 1 and (set(words) <= _COLOR_WORDS or re.search("[/,;+&|]", label)):
        raise row.error(
            f"'{label}' could be one colour or a double route. Give each track a row, or put the "
            "second colour into a column 'color2'"
        )
    return label


def _color_notices(table: Table) -> Iterator[str]:
    no_color = {"", *NOTHING_WORDS} - GRAY_NAMES
    if "color" not in table.columns:
        yield "The map has no colour column, so every route is played as gray."
    elif blank := sum((row["color"] or "").casefold() in no_color for row in table):
        yield f"Rows without a colour ({blank}) are played as gray routes."
    if placeholders := sorted(_labels(table, "color2") & _NO_SECOND_TRACK):
        yield f"As a second colour, {few_of(placeholders)} means that there is no second track."
    labels = _labels(table, "color") - GRAY_NAMES - no_color
    if labels & _COLOR_WORDS and (unusual := sorted(labels - _COLOR_WORDS)):
        yield f"Each of these is played as a colour of its own: {few_of(unusual)}."


def _lists_both_directions(entries: Sequence[Entry]) -> bool:
    """Return whether every link is listed once in each direction, as in a list of neighbours.

    A map with real double routes differs from that, because some of its links are single.
    """
    directions = Counter((entry.start, entry.end) for entry in entries)
    if not entries or any(directions[end, start] != n for (start, end), n in directions.items()):
        return False
    ways = Counter((entry.start, entry.end, entry.tracks) for entry in entries)
    unlike = [
        e for e in entries if ways[e.start, e.end, e.tracks] != ways[e.end, e.start, e.tracks]
    ]
    if unlike and len(unlike) <= len(entries) / 2:
        raise unlike[0].row.error(
            f"every link is listed in both directions, but {'–'.join(unlike[0].ends)} differs "
            "between the two. Make them alike, or list each track once"
        )
    return not unlike


def _refuse_one_way_hazards(entries: Sequence[Entry]) -> None:
    ways = Counter((entry.start, entry.end, hazards_of(entry.row)) for entry in entries)
    for entry in entries:
        hazards = hazards_of(entry.row)
        if ways[entry.start, entry.end, hazards] != ways[entry.end, entry.start, hazards]:
            raise entry.row.error(
                f"every link is listed in both directions, but {'–'.join(entry.ends)} is not the "
                "same tunnel or ferry in both. Make them alike, or list each track once"
            )


def _double_notices(by_ends: dict[Ends, list[Entry]], has_flag: bool) -> Iterator[str]:
    """Notices about links that are on several rows, but may not be meant as double routes."""
    repeated = {"–".join(ends): rows for ends, rows in sorted(by_ends.items()) if len(rows) > 1}
    if len(repeated) == len(by_ends) > 1:
        yield "Every link is on two or more rows, so none is played as a single route."
        return
    doubts: dict[str, Callable[[list[Entry]], bool]] = {
        "Listed twice, and so played as double, though not marked so": lambda rows: (
            has_flag and not all(entry.row["double"] for entry in rows)
        ),
        "Listed in both directions, and so played as double": lambda rows: (
            len({entry.start for entry in rows}) > 1
        ),
        "Played as parallel tracks of different lengths": lambda rows: (
            len({entry.row["length"] for entry in rows}) > 1
        ),
        "Played with three or more parallel tracks": lambda rows: (
            sum(len(entry.colors) for entry in rows) > 2
        ),
    }
    for text, applies in doubts.items():
        if names := [name for name, rows in repeated.items() if applies(rows)]:
            yield f"{text}: {few_of(names)}."
            repeated = {name: rows for name, rows in repeated.items() if name not in names}
