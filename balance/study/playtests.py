"""A sheet of real games: a row for each, with any of the game's measures."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import pydantic

from balance.engine import Cooperative, Game
from balance.engine.authoring.measures import Measure
from balance.errors import InputError
from balance.tables import Column, DataFile, Row, find_row, read_table
from balance.words import counted, listed, spaced

SHARED, NOBODY_WINS = "shared", "nobody"  # as the winner

_ALIASES = {
    "players": "player count,number of players,spieler,spielerzahl",
    "minutes": "duration,time,minuten,dauer,spieldauer",
    "winner": "winning seat,winner seat,sieger,gewinner",
    "rounds": "runden",
    "turns": "züge",
    "end": "ending,ended by,ende",
    "top_score": "winning score,highest score,siegpunkte",
    "success": "won,gewonnen",
    "score": "points,punkte",
}
_KINDS: dict[str, Any] = {"i": "whole", "f": "real", "b": "flag"}
_WINNER = re.compile(r"(?:seats?|players?|spieler|p)? ?\d+(?:\D+\d+)*", re.IGNORECASE)
_WINNER_WORDS = {"tie": SHARED, "draw": SHARED, SHARED: SHARED, "unentschieden": SHARED}
_WINNER_WORDS |= dict.fromkeys(("none", NOBODY_WINS, "keiner", "niemand"), NOBODY_WINS)


class Noted(pydantic.BaseModel):
    """One column of the sheet."""

    measure: str
    seat: int = 0  # from 1, for a measure of seats
    values: list[float | str | None]  # None where a game has no entry


class Playtests(pydantic.BaseModel):
    file: str
    players: list[int]  # in each game
    columns: list[Noted]
    notices: list[str] = []

    def values_of(self, measure: str) -> list[Any]:
        found = (column.values for column in self.columns if column.measure == measure)
        return next(found, [None] * len(self.players))


@dataclass(frozen=True)
class _Known:
    """A column that a sheet may have."""

    measure: str
    kind: Any
    labels: Sequence[str] = ()
    seat: int = 0

    @property
    def column(self) -> Column:
        names = [self.measure, *filter(None, _ALIASES.get(self.measure, "").split(","))]
        if self.seat:
            forms = ("{name} {seat}", "{name} seat {seat}", "seat {seat} {name}", "{name} p{seat}")
            names = [form.format(name=name, seat=self.seat) for name in names for form in forms]
        return Column(names[0], ",".join(names[1:]), self.kind, required=False, may_be_unknown=True)


def read_playtests(file: DataFile, game: Game, counts: Sequence[int]) -> Playtests:
    """Games at a player count that the study does not play are left out, with a notice."""
    known = {one.column.name: one for one in _known_columns(game)}
    table = read_table(file, [one.column for one in known.values()])
    table.refuse_misspelled(name for name, one in known.items() if not one.seat)
    if not table.columns - {"players"}:
        raise InputError(f"{file.name}: no column is one of the game's measures, such as rounds")
    if not table.rows:
        raise InputError(f"{file.name}: it lists no game")
    if "players" not in table.columns and len(counts) > 1:
        raise InputError(f"{file.name}: the study has several player counts; add a column players")
    games = [
        (row, _players(row, game) if "players" in table.columns else counts[0]) for row in table
    ]
    notices = [
        f"{file.name}: Left out: {counted(number, 'game')} of {counted(players, 'player')}, a "
        "count that this study does not play."
        for players, number in sorted(Counter(players for _, players in games).items())
        if players not in counts
    ]
    columns = []
    for name in (name for name in known if name in table.columns - {"players"}):
        values = [(_value(row, name, known[name], players), players) for row, players in games]
        kept = [value for value, players in values if players in counts]
        if any(value is not None for value in kept):
            columns.append(Noted(measure=known[name].measure, seat=known[name].seat, values=kept))
    return Playtests(
        file=file.name,
        players=[players for _, players in games if players in counts],
        columns=columns,
        notices=[*table.notices, *notices],
    )


def _known_columns(game: Game) -> Iterator[_Known]:
    yield from (_Known("players", "whole"), _Known("minutes", "real"))
    yield _Known("end", "text", (*game.endings, "capped"))
    is_together = isinstance(game.outcome, Cooperative)
    yield _Known("success", "flag") if is_together else _Known("winner", "text")
    yield _Known("top_score", "whole")
    for row, seats in ((game.game_row, [0]), (game.seat_row, range(1, game.players[1] + 1))):
        for name, spec in row.fields.items():
            if isinstance(spec.about, Measure):
                kind = "text" if spec.about.labels else _KINDS[spec.dtype.kind]
                yield from (_Known(name, kind, spec.about.labels, seat) for seat in seats)


def _players(row: Row, game: Game) -> int:
    if row["players"] not in game.player_counts:
        found = "is empty" if row["players"] is None else f"is {row['players']}"
        counts = listed([str(count) for count in game.player_counts], "or")
        raise row.error(f"'players' {found}, but {game.title} takes {counts}")
    return int(row["players"])


def _value(row: Row, name: str, known: _Known, players: int) -> float | str | None:
    value = row[name]
    if value is None or name in row.empty:
        return None
    if known.seat > players:
        raise row.error(f"'{name}' is filled in, but the game had {counted(players, 'player')}")
    if known.measure == "winner":
        return _winner(row, value, players)
    if known.labels:
        try:
            return find_row(value, known.labels, spaced(known.measure))
        except InputError as error:
            raise row.error(str(error)) from None
    if known.measure in ("minutes", "rounds", "turns") and value <= 0:
        raise row.error(f"'{name}' must be above 0, not {value:g}")
    return float(value)


def _winner(row: Row, text: str, players: int) -> str:
    if word := _WINNER_WORDS.get(text.casefold()):
        return word
    seats = {int(seat) for seat in re.findall(r"\d{1,9}", text)}
    if not _WINNER.fullmatch(text) or not seats <= set(range(1, players + 1)):
        raise row.error(
            f"'winner' must be a seat from 1 to {players}, or several as in '1 and 3', not '{text}'"
        )
    return str(seats.pop()) if len(seats) == 1 else SHARED
