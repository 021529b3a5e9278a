"""Who led when, from the standings that a game gave at the end of each round."""

from collections.abc import Sequence
from functools import cache
from operator import ne

from balance.plain.playing.orders import Placing

STAGES = 9  # after each tenth of a game's rounds
_NO_COMEBACK, _FROM_BEHIND, _FROM_LAST = range(3)
_SHARED = -1  # in place of a side, where several have the same points


def drama(
    standings: Sequence[Sequence[float]], rounds: int, placing: Placing
) -> tuple[int, int | None, list[tuple[int, int]]]:
    """Return the changes of the lead, the kind of comeback, and each stage's sole leader's win.

    In a game of teams, the sides are the teams.
    """
    tables, wins = standings[: rounds - 1], placing.wins
    if placing.teams:
        teams = sorted(set(placing.teams))
        tables = [_by_team(own, placing.teams, teams) for own in tables]
        wins = tuple(wins[placing.teams.index(team)] for team in teams)
    leaders = [_alone_with(table, max(table)) for table in tables]
    holders = [side for side in (*leaders, _alone_with(wins, max(wins))) if side != _SHARED]
    changes = sum(map(ne, holders, holders[1:]))
    comeback = _comeback(tables[rounds // 2 - 1], wins) if rounds > 1 else None
    staged = [(s, wins[leaders[at]]) for s, at in _stages(rounds) if leaders[at] != _SHARED]
    return changes, comeback, staged


def _comeback(halfway: Sequence[float], wins: Sequence[int]) -> int:
    most, last = max(halfway), _alone_with(halfway, min(halfway))
    if any(win and points == most for points, win in zip(halfway, wins, strict=True)):
        return _NO_COMEBACK
    return _FROM_LAST if last != _SHARED and wins[last] else _FROM_BEHIND


@cache
def _stages(rounds: int) -> list[tuple[int, int]]:
    """Return each stage by which a round has ended, with the index of the last such round."""
    ended = ((stage, rounds * (stage + 1) // (STAGES + 1)) for stage in range(STAGES))
    return [(stage, count - 1) for stage, count in ended if count]


def _by_team(standings: Sequence[float], by_seat: Sequence[int], teams: list[int]) -> list[float]:
    pairs = list(zip(standings, by_seat, strict=True))
    return [sum(points for points, own in pairs if own == team) for team in teams]


def _alone_with(table: Sequence[float], points: float) -> int:
    return table.index(points) if table.count(points) == 1 else _SHARED
