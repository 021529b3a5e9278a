"""Turns final scores into ranks and shares of the win, alike in every game."""

from collections.abc import Sequence

from balance.engine.authoring.base import BaseState
from balance.engine.authoring.contract import CAPPED
from balance.engine.authoring.measures import WHOLE_WIN, GameRow, SeatRow
from balance.engine.kernel import fast_kernel


@fast_kernel
def is_ahead(state: BaseState, seat: int, other: int) -> bool:
    if state.out[seat] or state.out[other]:
        return not state.out[seat]
    if state.score[seat] != state.score[other]:
        return state.score[seat] > state.score[other]
    return state.tie_break[seat] > state.tie_break[other]


@fast_kernel
def rank_of(state: BaseState, players: int, seat: int) -> int:
    rank = 1
    for other in range(players):
        rank += is_ahead(state, other, seat)
    return rank


@fast_kernel
def is_winner(state: BaseState, players: int, seat: int) -> bool:
    """Return whether a seat wins. Nobody wins a capped game, or one in which every seat is out."""
    return state.end != CAPPED and not state.out[seat] and rank_of(state, players, seat) == 1


@fast_kernel
def record_outcome(state: BaseState, row: GameRow, seats: Sequence[SeatRow]) -> None:
    row.finished = state.end != CAPPED
    row.end, row.turns, row.rounds = state.end, state.turns, state.rounds
    players, winners = len(seats), 0
    for seat in range(players):
        seats[seat].score = state.score[seat]
        seats[seat].rank = rank_of(state, players, seat)
        winners += seats[seat].rank == 1
    for seat in range(players):
        if is_winner(state, players, seat):
            seats[seat].win = WHOLE_WIN // winners
