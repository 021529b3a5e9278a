"""The columns that a log may have, and the headings by which they are known."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from balance.engine import Cooperative
from balance.engine.authoring.base import MAX_SEATS
from balance.engine.authoring.description import BaseGame
from balance.engine.authoring.measures import Measure
from balance.study.playtests.durations import UNITS
from balance.study.playtests.likeness import RULES_KEY, Likeness
from balance.study.playtests.titles import ONLY
from balance.tables import Column, DataFile
from balance.tables.columns import heading_key
from balance.tables.formats import sheets_of

SEATS = range(1, MAX_SEATS + 1)
COLOURS = (
    *("red", "blue", "green", "yellow", "black", "white", "orange", "purple", "pink", "brown"),
    *("grey", "gray", "rot", "blau", "grün", "gelb", "schwarz", "weiß", "lila"),
)

_LENGTHS = (
    *("duration", "play time", "playing time", "game time", "game length"),
    *("dauer", "spieldauer", "spielzeit", "time"),
)
_ALIASES = {
    "players": "player count,number of players,no of players,num players,spielerzahl,"
    "anzahl spieler,spieler",
    "winner": "winning seat,winner seat,winners,sieger,gewinner",
    "rounds": "runden",
    "turns": "züge",
    "end": "ending,ended by,ende",
    "top_score": "winning score,highest score,winner score,siegpunkte",
    "success": "won,gewonnen",
    "score": "points,punkte,final score,total score,vp,pts",
    "minutes": ",".join(
        [
            *("minuten", "mins", "hours", "stunden", "seconds", "sekunden"),
            *(f"{name} {unit}" for name in (*_LENGTHS, "length") for unit in UNITS),
            *(f"{name} in {unit}" for name in (*_LENGTHS, "length") for unit in UNITS),
            *_LENGTHS,
        ]
    ),
}
# These hold no measure, but say which game and which player a row is about.
_LABELS = {
    "title": "game name,game title,board game,game,spiel,titel",
    "play": "play id,game id,match id,game no,game number,match,partie",
    "id": "session,no,nr,#",
    "date": "play date,datum",
    "seated": "",
    "seat": "seat order,turn order,player order,start position,sitz,sitzplatz",
    "start_player": "starting player,first player,starter,started,went first,who started,"
    "who went first,startspieler,startspielerin",
    "player": "player name,name,colour,color,farbe",
    "won": "win,is winner,gewonnen",
}
_SEAT_NAMES = ("seat {}", "player {}", "p{}", "spieler {}")
_ORDINALS = ("1st", "2nd", "3rd", *(f"{seat}th" for seat in SEATS[3:]))
_KINDS: dict[str, Any] = {"i": "whole", "f": "real", "b": "flag"}


@dataclass(frozen=True)
class Known:
    """A measure that a log may have."""

    name: str
    kind: Any
    labels: Sequence[str] = ()
    unit: str = ""
    is_of_seats: bool = False

    @property
    def names(self) -> list[str]:
        return [self.name, *filter(None, _ALIASES.get(self.name, "").split(","))]


def measures_of(game: BaseGame) -> list[Known]:
    is_together = isinstance(game.outcome, Cooperative)
    found = [
        Known("minutes", "real"),
        Known("end", "text", (*game.endings, "capped")),
        Known("success", "flag") if is_together else Known("winner", "text"),
        Known("top_score", "whole", unit="points"),
    ]
    for row in (game.game_row, game.seat_row):
        for name, spec in row.fields.items():
            if isinstance(about := spec.about, Measure) and name not in (one.name for one in found):
                kind = "text" if about.labels else _KINDS[spec.dtype.kind]
                found.append(Known(name, kind, about.labels, about.unit, row is game.seat_row))
    return found


def of_seat(name: str, seat: int) -> str:
    """Name a seat's column so that `#score_1=HEADING` can give it a heading."""
    return f"{name}_{seat}"


def columns_of(game: BaseGame) -> list[Column]:
    """List every column as text, since other games' rows must not be judged by this game."""
    names = {"players": _ALIASES["players"]}
    for measure in measures_of(game):
        names[measure.name] = ",".join(measure.names)
        for seat in SEATS if measure.is_of_seats else ():
            names[of_seat(measure.name, seat)] = ",".join(_seat_headings(measure.names, seat))
    labels = _LABELS | dict.fromkeys((*COLOURS, RULES_KEY, *Likeness.model_fields), "")
    for seat in SEATS:
        places = _seat_names(seat)
        labels[of_seat("player", seat)] = ",".join([*places, *_seat_headings(["name"], seat)])
    return [
        *(Column(name, aliases, required=False) for name, aliases in names.items()),
        *(
            Column(name, aliases, required=False, is_remark=name not in ("play", "seat"))
            for name, aliases in labels.items()
            if name not in names
        ),
    ]


def _seat_names(seat: int) -> list[str]:
    return [*(form.format(seat) for form in _SEAT_NAMES), f"{_ORDINALS[seat - 1]} player"]


def _seat_headings(names: Sequence[str], seat: int) -> Iterator[str]:
    for name in names:
        yield f"{name} {seat}"
        for place in _seat_names(seat):
            yield from (f"{name} {place}", f"{place} {name}")


def for_reading(file: DataFile, columns: Sequence[Column]) -> DataFile:
    """Return the file under a name that holds only the headings that the table reader needs.

    That reader takes what is in brackets for a unit, so a heading such as `Score (P1)` is named.
    """
    named = {name: heading for name, heading in file.headings.items() if name != ONLY}
    by_key = {key: column.name for column in columns for key in column.keys}
    rows = (cells for sheet in sheets_of(file) for _, cells in sheet.grid)
    for cell in (cell for cells in rows for cell in cells if re.search(r"\d[)\]]$", cell)):
        name = by_key.get(heading_key(re.sub(r"[][()]", " ", cell)))
        if name and cell not in named.values():
            named.setdefault(name, cell)
    return with_headings(file, named)


def with_headings(file: DataFile, named: Mapping[str, str]) -> DataFile:
    sheet = f"#{file.sheet}" if file.sheet else ""
    pairs = "".join(f"#{name}={heading}" for name, heading in named.items())
    return replace(file, name=f"{file.path}{sheet}{pairs}")
