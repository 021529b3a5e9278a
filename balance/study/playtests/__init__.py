"""A log of real games, read into columns that can be compared with the simulated ones.

A table with a row for each game:
- A seat's measure is headed as in `score 1`, `P1 Score`, `Player 1 points` or `Score (P1)`. A
  heading such as `Player 1`, `P1` or `Seat 1` holds that seat's score, or who sat there.
- Colours as headings hold scores. They are not seats, so only the top score is compared.
- A name under `winner` counts if the row says which seat it had.
- `start player` or `first player` rotates the seats. Where it is empty, that game's seats are not
  compared.
- Without `players`, a game has as many players as its row has scores or names, if those are two or
  more. Write `?` for a score that was not noted. A count that is still unknown is the study's, if
  the study has one count and no game of the log has another.

A table with a row for each player:
- Rows with the same `play` and `date` are one game. If the plays are not numbered, a new one starts
  where a `seat` comes again. The order of the rows is never taken for the order of play.
- A value of the whole game may stand in one of its rows, or in all.
- `winner` or `won` marks the winners' rows with `x`, `1` or `yes`, or gives a seat or a name.
  `start player` takes the same forms, and with two players it can stand in for `seat`.

Lengths:
- `75`, `75 min`, `75'`, `1.25 h`, `1h 15m`, `1:15` and `1:15:00` are all 75 minutes.
- A heading may give the unit, as in `Duration (hours)`, `Time (s)` or `Duration (mm:ss)`.
- `8:00` or more is refused unless the heading says `(h:mm)` or `(mm:ss)`, since it could be either.
  So is `4,500` in seconds.

An export of BG Stats, as `.json` or `.bgsplay`:
- Minutes, rounds, players, scores and winners are read. A score may be a sum, such as `40+12`.
- Seats follow the seat order, from the start player. With two players, the start player is enough.
  In other plays only the top score is compared.
- Plays that are marked to be ignored are left out. A play with an expansion is another game, called
  `Base + Expansion`.

Titles match whatever their case and punctuation. A log with a single title is taken as it is.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import pydantic

from balance.engine.authoring.description import BaseGame, Setup
from balance.errors import InputError
from balance.study.playtests.bg_stats import read_export
from balance.study.playtests.columns import measures_of
from balance.study.playtests.likeness import Likeness, rules_key
from balance.study.playtests.plays import NOBODY_WINS, SHARED, Play
from balance.study.playtests.table import read_log_table
from balance.tables import DataFile
from balance.words import counted

__all__ = ["NOBODY_WINS", "SHARED", "Likeness", "Noted", "Playtests", "read_playtests", "rules_key"]


class Noted(pydantic.BaseModel):
    """One measure's values in the real games."""

    measure: str
    seat: int = 0  # from 1, for a measure of seats
    values: list[float | str | None]  # None where a game has no entry


class Playtests(pydantic.BaseModel):
    file: str
    players: list[int]  # in each game
    columns: list[Noted]
    notices: list[str] = []
    likenesses: list[Likeness] = []  # of the games that `balance play` logged

    def values_of(self, measure: str) -> list[Any]:
        found = (column.values for column in self.columns if column.measure == measure)
        return next(found, [None] * len(self.players))


def read_playtests(
    file: DataFile, game: BaseGame, counts: Sequence[int], baselines: Sequence[Setup] = ()
) -> Playtests:
    """Read this game's plays at the study's player counts. A notice tells of any others.

    If the `baselines` are given, a play that is known to have had other rules is left out too.
    """
    plays, notices = read_export(file, game) or read_log_table(file, game)
    if not plays:
        raise InputError(f"{file.name}: it lists no game")
    said = {play.players for play in plays} - {0}
    if not said and len(counts) > 1:
        raise InputError(
            f"{file.name}: it does not say how many played, and the study has several player "
            "counts. Give the study one count, or the log a column 'players'"
        )
    if len(counts) == 1 and said <= {counts[0]}:
        plays = [replace(play, players=counts[0]) for play in plays]
    for play in plays:
        play.check_seats()
    notices += [f"{file.name}: {notice}" for notice in _left_out(plays, game, counts)]
    kept = [play.from_the_starter() for play in plays if play.players in counts]
    keys = {"", *(rules_key(game, setup) for setup in baselines)}
    if baselines and (others := sum(play.rules_key not in keys for play in kept)):
        games = counted(others, "game")
        notices.append(f"{file.name}: Left out: {games} under other rules than the baseline's.")
        kept = [play for play in kept if play.rules_key in keys]
    order = [measure.name for measure in measures_of(game)]
    noted = {key for play in kept for key in play.values}
    columns = [
        Noted(measure=name, seat=seat, values=[play.values.get((name, seat)) for play in kept])
        for name, seat in sorted(noted, key=lambda key: (order.index(key[0]), key[1]))
    ]
    players = [play.players for play in kept]
    likenesses = [play.likeness for play in kept if play.likeness]
    return Playtests(
        file=file.name, players=players, columns=columns, notices=notices, likenesses=likenesses
    )


def _left_out(plays: Sequence[Play], game: BaseGame, counts: Sequence[int]) -> Iterator[str]:
    for players, number in sorted(Counter(play.players for play in plays).items()):
        games = counted(number, "game")
        if not players:
            yield f"Left out: {games} whose number of players is not known."
        elif players not in counts:
            way_in = f" Use --players {players} for those." if players in game.player_counts else ""
            yield (
                f"Left out: {games} of {counted(players, 'player')}, a count that this study does "
                f"not play.{way_in}"
            )
