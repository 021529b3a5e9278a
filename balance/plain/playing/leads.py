"""Who led when, from the standings that a game gave at the end of each round."""

from collections.abc import Sequence
from itertools import pairwise

from balance.plain.playing.orders import Verdict

STAGES = 9  # after each tenth of a game's rounds
_NO_COMEBACK, _FROM_BEHIND, _FROM_LAST = range(3)


def drama(
    standings: Sequence[Sequence[float]], rounds: int, verdict: Verdict
) -> tuple[int, int | None, list[tuple[int, int]]]:
    """Return the changes of the lead, the kind of comeback, and each stage's sole leader's win.

    In a game of teams, the sides are the teams.
    """
    sides = verdict.teams or range(len(verdict.wins))
    wins = dict(zip(sides, verdict.wins, strict=True))
    winners = {side for side, win in wins.items() if win}
    tables = [_by_side(own, sides) for own in standings[: rounds - 1]]
    firsts = [_those_with(table, max(table.values())) for table in tables]
    holders = [first for first in (*firsts, winners) if len(first) == 1]
    changes = sum(old != new for old, new in pairwise(holders))
    comeback = None
    if halfway := rounds // 2:
        table = tables[halfway - 1]
        last = _those_with(table, min(table.values()))
        comeback = _FROM_LAST if len(last) == 1 and last <= winners else _FROM_BEHIND
        comeback = _NO_COMEBACK if winners & firsts[halfway - 1] else comeback
    ended = ((stage, rounds * (stage + 1) // (STAGES + 1)) for stage in range(STAGES))
    leaders = [(stage, firsts[count - 1]) for stage, count in ended if count]
    return changes, comeback, [(s, wins[min(first)]) for s, first in leaders if len(first) == 1]


def _by_side(standings: Sequence[float], sides: Sequence[int]) -> dict[int, float]:
    table: dict[int, float] = {}
    for side, points in zip(sides, standings, strict=True):
        table[side] = table.get(side, 0) + points
    return table


def _those_with(table: dict[int, float], points: float) -> set[int]:
    return {side for side, own in table.items() if own == points}
