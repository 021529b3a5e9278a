"""From a game's notes to columns of measures, each of one type."""

import math
import reprlib
from collections.abc import Sequence
from enum import Enum
from numbers import Integral, Real
from typing import Any

from balance.plain.playing.judging import Notes, is_switch
from balance.plain.playing.orders import Column, Kind

# Every game has these columns and metrics already.
_TAKEN = {"variant", "players", "game", "deal", "seat", "bot", "tie", "top_score", "unfinished"}
_TAKEN |= {"finished", "was_offered", "margin", "lead_changes", "comeback", "win", "rank"}
_TAKEN |= {"success", "winner", "no_winner", "seat_gap", "seat_win", "bot_win", "decided"}
_TAKEN |= {"leader_win", "moves_of_kind", "games", "seats", "raw", "copy", "fields", "dtype"}
_OF_THE_GAME: dict[str, Kind] = {"rounds": "count", "turns": "count", "end": "label"}
_LARGEST = 2**53


class WrongNote(ValueError):
    def __init__(self, row: int, cause: str) -> None:
        super().__init__(cause)
        self.row = row  # the row of the game that made the note


def columns_of(games: Sequence[Notes], players: int, taken: Sequence[str]) -> dict[str, Column]:
    """Return each measure's column. The judge has read the notes on `score`."""
    of_games: dict[str, dict[int, Any]] = {}
    of_seats: dict[str, dict[int, Any]] = {}
    seats = range(players)
    for row, notes in enumerate(games):
        for seat, measures in notes:
            if seat is not None and seat not in seats:
                raise WrongNote(row, f"note takes a seat from 0 to {players - 1}, not {seat!r}")
            table, place = (of_games, row) if seat is None else (of_seats, row * players + seat)
            for name in measures:
                try:
                    table[name][place] = measures[name]
                except KeyError:
                    table[name] = {place: measures[name]}
    columns = {}
    for table, rows_each in ((of_games, 1), (of_seats, players)):
        for name in table.keys() - {"score"}:
            first, is_of_seats = next(iter(table[name])) // rows_each, table is of_seats
            if name in _TAKEN or name in taken or not name.isidentifier():
                raise WrongNote(first, f"the name {name} is taken, so no note can have it")
            if is_of_seats and name in _OF_THE_GAME:
                raise WrongNote(
                    first, f"{name} is a measure of the game, so note it without a seat"
                )
            if is_of_seats and name in of_games:
                raise WrongNote(first, f"{name} is noted of the game and of a seat; rename one")
            if column := _column(name, table[name], is_of_seats, rows_each):
                columns[name] = column
    return dict(sorted(columns.items()))


def _column(name: str, noted: dict[int, Any], is_of_seats: bool, rows_each: int) -> Column | None:
    types = set(map(type, noted.values()))
    if not (types <= {int, bool} or types == {str}):
        plain = {row: _plain(name, value, row // rows_each) for row, value in noted.items()}
        noted = {row: value for row, value in plain.items() if value is not None}
        types = set(map(type, noted.values()))
    if not noted:
        return None
    kind: Kind = "flag" if types == {bool} else "real" if float in types else "count"
    kind = "label" if str in types else kind
    wanted = _OF_THE_GAME.get(name, kind)
    for row, value in noted.items() if _needs_a_look(name, kind, types, noted) else ():
        if cause := _fault_in(name, wanted, value):
            raise WrongNote(row // rows_each, cause)
    return Column(is_of_seats, wanted, list(noted), list(noted.values()))


def _needs_a_look(name: str, kind: Kind, types: set[type], noted: dict[int, Any]) -> bool:
    """Whether any value may be wrong. This is far quicker than a look at each."""
    if kind != _OF_THE_GAME.get(name, kind):
        return True
    if kind == "label":
        return len(types) > 1 or (name == "end" and "capped" in noted.values())
    return max(map(abs, noted.values())) > _LARGEST


def _fault_in(name: str, kind: Kind, value: Any) -> str:
    if isinstance(value, str) != (kind == "label") or (kind == "count" and type(value) is float):
        wanted = "a name" if kind == "label" else "a whole number"
        where = "must be" if name in _OF_THE_GAME else "is elsewhere"
        return f"{name} is noted as {value!r}, but {where} {wanted}"
    if (name, value) == ("end", "capped"):
        return 'the ending "capped" is kept for games that are stopped unfinished'
    return f"{name} is too large" if kind != "label" and abs(value) > _LARGEST else ""


def _plain(name: str, value: Any, row: int) -> Any:
    """Return a noted value as one of Python's own types, or None if it is missing."""
    if value is None or is_switch(value):
        return None if value is None else bool(value)
    if isinstance(value, Enum | str):
        return value.name if isinstance(value, Enum) else str(value)
    if isinstance(value, Integral):
        return int(value)
    if isinstance(value, Real):
        number = float(value)
        return None if math.isnan(number) else int(number) if number.is_integer() else number
    shown = reprlib.repr(value)
    raise WrongNote(row, f"{name} is noted as {shown}; a measure is a number, a switch or a name")
