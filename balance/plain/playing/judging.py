"""From what a game's function returns to each seat's score, rank and share of the win."""

import math
import reprlib
from collections.abc import Iterable, Mapping, Sequence
from numbers import Integral, Real
from typing import Any

from balance.errors import nearest
from balance.plain.authoring import Declaration
from balance.plain.playing.orders import WHOLE_WIN, Placing

Standing = tuple[float, ...]  # a score, and then its tie-breaks
Notes = Sequence[tuple[int | None, Mapping[str, Any]]]

_NOTED = ("out", "team", "score")
_LARGEST_SCORE = 2**53


class WrongResult(ValueError):
    """A game's function returned or noted something that has no meaning."""


def is_switch(value: Any) -> bool:
    return type(value).__name__ in ("bool", "bool_")  # NumPy has one of its own


class Judge:
    """Judges the games of one player count."""

    def __init__(self, game: Declaration, players: int, is_cooperative: bool | None) -> None:
        self._game, self._seats, self._is_cooperative = game, range(players), is_cooperative

    def placing(self, result: Any, notes: Notes) -> Placing:
        noted = {name: self._by_seat(name, notes) if notes else {} for name in _NOTED}
        teams = self._teams(noted["team"])
        is_shared = is_switch(result)
        if self._is_cooperative not in (None, is_shared):
            usual = "True or False" if self._is_cooperative else "a score for each seat"
            raise self._wrong(result, f"but its other games return {usual}")
        standings, has_scores = self._standings(result, teams)
        out = [own is None or bool(noted["out"].get(seat)) for seat, own in enumerate(standings)]
        lowest = min([0, *(own[0] for own in standings if own)])
        filled = [own or (lowest,) for own in standings]
        scores = [own[0] for own in filled]
        if noted["score"] and has_scores:
            raise WrongResult("the game both notes a score and returns scores; rename that note")
        if noted["score"]:
            scores = [self._number(noted["score"].get(seat, 0), result) for seat in self._seats]
        ranks, wins, margin = _ranked(filled, out)
        if is_shared:
            ranks, wins, margin = [1] * len(out), [WHOLE_WIN * bool(result)] * len(out), None
        elif self._game.payoff:
            wins, margin = [self._scaled(score, self._game.payoff) for score in scores], None
        elif teams:
            ranks, wins, margin = _ranked_teams(filled, out, teams, len(self._game.teams))
        return Placing(
            finished=True,
            scores=tuple(scores),
            wins=tuple(wins),
            ranks=tuple(ranks),
            out=tuple(out),
            teams=tuple(teams),
            margin=margin if has_scores else None,
            has_scores=has_scores or bool(noted["score"]),
            is_cooperative=is_shared,
            is_ranked=not (is_shared or teams or self._game.payoff),
        )

    def capped(self, standings: Sequence[float] | None, notes: Notes) -> Placing:
        """Judge a game that was stopped. Nobody wins, and the scores are the last standings."""
        count, teams = len(self._seats), self._teams(self._by_seat("team", notes))
        scores = tuple(self._number(score, standings) for score in standings or [0] * count)
        return Placing(False, scores, (0,) * count, (1,) * count, (False,) * count, tuple(teams))

    def _by_seat(self, name: str, notes: Notes) -> dict[int, Any]:
        """Return what was noted of each seat under this name. A note on the game holds for all."""
        return {
            seat: measures[name]
            for whom, measures in notes
            if name in measures and (whom is not None or name == "score")
            for seat in (self._seats if whom is None else [whom])
        }

    def _teams(self, noted: Mapping[int, Any]) -> list[int]:
        names = self._game.teams
        if not (names and noted):
            return [seat % len(names) for seat in self._seats] if names else []
        for seat in self._seats:
            if seat not in noted:
                raise WrongResult(f"the game notes some seats' teams, but not that of seat {seat}")
            if noted[seat] not in names:
                raise WrongResult(
                    f"unknown team {noted[seat]!r}. {nearest(str(noted[seat]), names)}"
                )
        return [names.index(noted[seat]) for seat in self._seats]

    def _standings(self, result: Any, teams: Sequence[int]) -> tuple[list[Standing | None], bool]:
        """Return each seat's standing, or None if it is out, and whether these are real scores."""
        seats, names = self._seats, self._game.teams
        if is_switch(result):
            if names or self._game.payoff:
                raise self._wrong(result, "which is the result of a co-operative game")
            return [(int(result),) for _ in seats], False
        if isinstance(result, str) and result in names:
            return [(int(names[team] == result),) for team in teams], False
        if isinstance(result, set | frozenset | dict) and not all(key in seats for key in result):
            raise self._wrong(result, f"but the seats are numbered from 0 to {seats[-1]}")
        if isinstance(result, set | frozenset):
            return [(1,) if seat in result else (0,) if result else None for seat in seats], False
        if isinstance(result, dict):
            result = [result.get(seat) for seat in seats]
        if isinstance(result, Real) and len(seats) == 1:
            result = [result]
        if isinstance(result, str) or not isinstance(result, Iterable):
            raise self._wrong(result, "which is no result")
        if len(entries := list(result)) != len(seats):
            raise self._wrong(entries, f"but there are {len(seats)} seats")
        standings = [self._standing(entry, entries) for entry in entries]
        return standings, not all(map(is_switch, entries))

    def _standing(self, entry: Any, result: Any) -> Standing | None:
        if type(entry) is int and abs(entry) <= _LARGEST_SCORE:  # the usual case, made quick
            return (entry,)
        if entry is None:
            return None
        parts = entry if isinstance(entry, tuple | list) and entry else [entry]
        return tuple(self._number(part, result) for part in parts)

    def _number(self, value: Any, result: Any) -> float:
        if type(value) is not int:
            if not (isinstance(value, Real) or is_switch(value)) or not math.isfinite(value):
                raise self._wrong(result, f"in which {reprlib.repr(value)} is no number")
            value = int(value) if isinstance(value, Integral) or value % 1 == 0 else float(value)
        if abs(value) > _LARGEST_SCORE:
            raise self._wrong(result, "in which a score is too large")
        return value

    def _scaled(self, score: float, payoff: tuple[float, float]) -> int:
        least, most = payoff
        if not least <= score <= most:
            raise WrongResult(f"a seat scored {score}, but the payoff is from {least} to {most}")
        return round(WHOLE_WIN * (score - least) / (most - least))

    def _wrong(self, result: Any, why: str) -> WrongResult:
        return WrongResult(
            f"the game returned {reprlib.repr(result)}, {why}. Return a list with a score for each "
            "seat, a set of the winning seats such as {0}, or True or False if all win or lose "
            "together"
        )


def _ranked(
    standings: Sequence[Standing], out: Sequence[bool]
) -> tuple[list[int], list[int], float | None]:
    """Return the ranks, the wins, and the winner's lead over the next seat that is not out."""
    keys = [() if is_out else own for own, is_out in zip(standings, out, strict=True)]
    order = sorted(keys, reverse=True)
    ranks = [order.index(key) + 1 for key in keys]
    share = WHOLE_WIN // ranks.count(1)
    wins = [share if rank == 1 and key else 0 for rank, key in zip(ranks, keys, strict=True)]
    return ranks, wins, order[0][0] - order[1][0] if len(order) > 1 and order[1] else None


def _ranked_teams(
    standings: Sequence[Standing], out: Sequence[bool], teams: Sequence[int], count: int
) -> tuple[list[int], list[int], float | None]:
    """Rank the teams by the sums of their seats' standings. Each seat takes its team's result."""
    length = max(map(len, standings))
    sums, is_out = [[0.0] * length for _ in range(count)], [True] * count
    for own, own_out, team in zip(standings, out, teams, strict=True):
        is_out[team] &= own_out
        for place, value in enumerate(own):
            sums[team][place] += value
    ranks, wins, margin = _ranked([tuple(team) for team in sums], is_out)
    return [ranks[team] for team in teams], [wins[team] for team in teams], margin
