"""Choices that all seats make at once, in secret."""

from collections.abc import Callable
from typing import Any

from balance.engine.authoring.base import MAX_SEATS, BaseRules, BaseState
from balance.engine.authoring.chance import Stream
from balance.engine.authoring.records import Array, field, ints
from balance.engine.authoring.visibility import bookkeeping
from balance.engine.kernel import fast_kernel

Redeal = Callable[[Any, Any, int, Stream], None]


class ChoosingState(BaseState):
    """The base of a state with secret choices. `choose` keeps these fields."""

    choice: Array = bookkeeping(ints(MAX_SEATS))  # to be read once `choose` returns True
    has_chosen: Array = bookkeeping(field("u1", MAX_SEATS))


@fast_kernel
def choose(state: ChoosingState, rules: BaseRules, move: int) -> bool:
    """Keep the seat's move secret, and pass on to a seat that has yet to choose.

    Returns True once all seats that are not out have chosen. Then `state.choice` holds their
    moves, and the first of them is to move again.
    """
    state.choice[state.seat], state.has_chosen[state.seat] = move, 1
    if _pass_on(state, rules):
        return False
    state.has_chosen[:] = 0
    _pass_on(state, rules)
    return True


@fast_kernel
def _pass_on(state: ChoosingState, rules: BaseRules) -> bool:
    for seat in range(rules.players):
        if not state.has_chosen[seat] and not state.out[seat]:
            state.seat = seat
            return True
    return False


def forgetting_choices(redeal: Redeal) -> Redeal:
    """Make a redeal that first takes back the other seats' secret choices.

    Those seats then choose again, so a bot that looks ahead faces the same in every seat.
    """

    @fast_kernel
    def forget_and_redeal(state: Any, rules: Any, seat: int, stream: Stream) -> None:
        for other in range(rules.players):
            if other != seat:
                state.choice[other], state.has_chosen[other] = 0, 0
        redeal(state, rules, seat, stream)

    return forget_and_redeal
