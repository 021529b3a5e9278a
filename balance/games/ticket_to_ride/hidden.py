"""What a seat cannot see, and what must always add up."""

from balance.engine import NOBODY, Stream, fast_kernel, pile_size, shuffle
from balance.engine.bits import has_member
from balance.games.ticket_to_ride.records import (
    MAX_TICKETS,
    Rules,
    State,
)

INVARIANTS = (
    "the sizes of the deck, the discards and the hands are up to date",
    "every ticket is in the stack, on offer or held, once",
    "each player's trains are on the board or in supply",
    "a claimed route is open to nobody",
)
SIZES_WRONG, TICKETS_LOST, TRAINS_LOST, STILL_OPEN = range(1, len(INVARIANTS) + 1)


@fast_kernel
def has_seen(state: State, seat: int, ticket: int) -> bool:
    """Whether the seat holds the ticket or has it on offer."""
    seen = False
    for index in range(state.held_count[seat]):
        seen |= state.held[seat, index] == ticket
    for index in range(state.offer_size[seat]):
        seen |= state.offer[seat, index] == ticket
    return seen


@fast_kernel
def redeal(state: State, rules: Rules, seat: int, stream: Stream) -> None:
    """Deal the others' tickets and the stack afresh. The cards lie in declared piles."""
    stack, unseen = state.ticket_stack, 0
    stack[:] = 0
    for ticket in range(rules.tickets):
        if not has_seen(state, seat, ticket):
            stack[unseen] = ticket
            unseen += 1
    shuffle(stack, unseen, stream)
    state.ticket_top = 0
    for other in range(rules.players):
        if other == seat:
            continue
        state.offer[other, :] = 0
        state.dealt[other, :] = 0
        for index in range(state.held_count[other]):
            state.held[other, index] = stack[state.ticket_top]
            state.ticket_top += 1
        for index in range(state.offer_size[other]):
            state.offer[other, index] = stack[state.ticket_top]
            state.ticket_top += 1
    state.ticket_top %= MAX_TICKETS


@fast_kernel
def _sizes_agree(state: State, rules: Rules) -> bool:
    for seat in range(rules.players):
        if pile_size(state.hand[seat]) != state.hand_size[seat]:
            return False
    deck, discards = pile_size(state.deck), pile_size(state.discards)
    return deck == state.deck_size and discards == state.discards_size


@fast_kernel
def _tickets_add_up(state: State, rules: Rules) -> bool:
    for ticket in range(rules.tickets):
        places = 0
        for index in range(state.tickets_left):
            places += state.ticket_stack[(state.ticket_top + index) % MAX_TICKETS] == ticket
        for seat in range(rules.players):
            places += has_seen(state, seat, ticket)
        if places != 1:
            return False
    return True


@fast_kernel
def audit(state: State, rules: Rules) -> int:
    if not _sizes_agree(state, rules):
        return SIZES_WRONG
    if not _tickets_add_up(state, rules):
        return TICKETS_LOST
    for seat in range(rules.players):
        trains = state.trains[seat]
        for route in range(rules.routes):
            trains += rules.route_length[route] * (state.owner[route] == seat)
            if state.owner[route] != NOBODY and has_member(state.open_routes[seat], route):
                return STILL_OPEN
        if trains != rules.trains or state.trains[seat] < 0:
            return TRAINS_LOST
    return 0
