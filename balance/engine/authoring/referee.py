"""Who has won how much, for each kind of outcome."""

from collections.abc import Callable
from functools import cache
from typing import Any

from balance.engine.authoring.base import MAX_SEATS, BaseState
from balance.engine.authoring.contract import CAPPED, Game
from balance.engine.authoring.measures import WHOLE_WIN
from balance.engine.authoring.outcomes import Cooperative, Payoff, Teams
from balance.engine.authoring.ranking import is_winner, rank_of
from balance.engine.kernel import fast_kernel, kernel

# win_of(state, rules, sides, seat) -> its win, in WHOLE_WIN units. The state is scored.
# `sides` is scratch space: a BaseState whose seats stand for the teams.
WinOf = Callable[[Any, Any, BaseState, int], int]


@cache
def win_kernel(game: Game) -> WinOf:
    outcome = game.outcome
    if isinstance(outcome, Cooperative):
        return _shared_win(tuple(ending in outcome.won_by for ending in game.endings))
    if isinstance(outcome, Teams):
        return _team_win(outcome)
    if isinstance(outcome, Payoff):
        return _scaled_payoff(outcome.least, outcome.most)
    return _ranked_win


@cache
def team_kernel(teams: Teams) -> Callable[[Any, Any, int], int]:
    """Wrap the game's `team_of` in a range check, since its result is used as an index."""
    team_of, count = teams.team_of, len(teams.names)

    @kernel
    def checked_team(state: Any, rules: Any, seat: int) -> int:
        team = team_of(state, rules, seat)
        if not 0 <= team < count:
            raise IndexError("team_of must give an index of the teams' names")
        return team

    return checked_team


@cache
def pool_kernel(teams: Teams) -> Callable[[Any, Any, BaseState], None]:
    """Make a kernel that turns each team into a seat of `sides`. A team without any seat is out."""
    team_of = team_kernel(teams)

    @fast_kernel
    def pool(state: Any, rules: Any, sides: BaseState) -> None:
        sides.end, sides.turns, sides.rounds = state.end, state.turns, state.rounds
        for team in range(MAX_SEATS):
            sides.score[team], sides.tie_break[team], sides.out[team] = 0, 0, 1
        for seat in range(rules.players):
            team = team_of(state, rules, seat)
            sides.score[team] += state.score[seat]
            sides.tie_break[team] += state.tie_break[seat]
            if not state.out[seat]:
                sides.out[team] = 0

    return pool


@fast_kernel
def _split_win(state: BaseState, players: int, seat: int) -> int:
    if not is_winner(state, players, seat):
        return 0
    winners = 0
    for other in range(players):
        winners += rank_of(state, players, other) == 1
    return WHOLE_WIN // winners


@fast_kernel
def _ranked_win(state: Any, rules: Any, sides: BaseState, seat: int) -> int:
    return _split_win(state, rules.players, seat)


def _shared_win(is_won: tuple[bool, ...]) -> WinOf:
    @kernel
    def shared_win(state: Any, rules: Any, sides: BaseState, seat: int) -> int:
        return WHOLE_WIN if state.end != CAPPED and is_won[state.end] else 0

    return shared_win


def _team_win(teams: Teams) -> WinOf:
    pool, team_of, count = pool_kernel(teams), team_kernel(teams), len(teams.names)

    @fast_kernel
    def team_win(state: Any, rules: Any, sides: BaseState, seat: int) -> int:
        pool(state, rules, sides)
        return _split_win(sides, count, team_of(state, rules, seat))

    return team_win


def _scaled_payoff(least: float, most: float) -> WinOf:
    @fast_kernel
    def scaled_payoff(state: Any, rules: Any, sides: BaseState, seat: int) -> int:
        if state.end == CAPPED:
            return 0
        if not least <= state.score[seat] <= most:
            raise IndexError("a score lies outside the range that Payoff gives")
        return round(WHOLE_WIN * (state.score[seat] - least) / (most - least))

    return scaled_payoff
