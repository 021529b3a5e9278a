"""What a seat cannot see, and what must always add up."""

from balance.engine import NOBODY, Stream, fast_kernel, pile_size, shuffle
from balance.engine.bits import has_member
from balance.games.ticket_to_ride.records import (
    MAX_TICKETS,
    OPENING,
    Rules,
    State,
)
from balance.games.ticket_to_ride.tickets import (
    draw_ticket,
    has_in_hand,
    is_out_of_stack,
    opening_size,
    shuffle_stack,
)

INVARIANTS = (
    "the sizes of the deck, the discards and the hands are up to date",
    "every ticket is in the stack, on offer, held or out of the game, once",
    "each player's trains are on the board or in supply",
    "a claimed route is open to nobody",
    "each station stands alone on its city, and no player has too many",
)
SIZES_WRONG, TICKETS_LOST, TRAINS_LOST, STILL_OPEN, STATIONS_WRONG = range(1, len(INVARIANTS) + 1)


@fast_kernel
def _stack_unseen(state: State, rules: Rules, seat: int, is_long: bool, stream: Stream) -> None:
    """Make the stack of those tickets of a deck that could be anywhere, for all the seat knows."""
    count = 0
    state.ticket_stack[:] = 0
    for ticket in range(rules.tickets):
        is_known = has_in_hand(state, seat, ticket) or is_out_of_stack(state, rules, seat, ticket)
        if rules.ticket_long[ticket] == is_long and not is_known:
            state.ticket_stack[count] = ticket
            count += 1
    shuffle_stack(state, count, stream)


@fast_kernel
def _deal_opening_again(state: State, rules: Rules, other: int, stream: Stream) -> int:
    """Deal another seat's opening tickets afresh, and return how many it keeps.

    The seat has its long tickets already, and keeps as many tickets as before.
    """
    dealt = state.dealt[other]
    for index in range(rules.long_tickets, opening_size(rules)):
        dealt[index] = draw_ticket(state)
    shuffle(dealt, opening_size(rules), stream)
    for index in range(state.kept_at_start[other]):
        state.held[other, index] = dealt[index]
    return state.kept_at_start[other]


@fast_kernel
def redeal(state: State, rules: Rules, seat: int, stream: Stream) -> None:
    """Deal the others' tickets and the stack afresh. The cards lie in declared piles."""
    if rules.long_tickets:
        _stack_unseen(state, rules, seat, True, stream)
    for other in range(rules.players):
        if other != seat:
            state.offer[other, :] = 0
            state.dealt[other, :] = 0
            for index in range(rules.long_tickets):
                state.dealt[other, index] = draw_ticket(state)
    _stack_unseen(state, rules, seat, False, stream)
    for other in range(rules.players):
        if other == seat:
            continue
        kept = _deal_opening_again(state, rules, other, stream) if rules.long_tickets else 0
        for index in range(kept, state.held_count[other]):
            state.held[other, index] = draw_ticket(state)
        for index in range(state.offer_size[other]):
            is_dealt = rules.long_tickets > 0 and state.stage == OPENING
            state.offer[other, index] = (
                state.dealt[other, index] if is_dealt else draw_ticket(state)
            )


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
        may_be_gone = rules.ticket_long[ticket] != 0
        for seat in range(rules.players):
            is_out = is_out_of_stack(state, rules, seat, ticket)
            places += has_in_hand(state, seat, ticket) or is_out
        if places > 1 or (places == 0 and not may_be_gone):
            return False
    return True


@fast_kernel
def _stations_add_up(state: State, rules: Rules) -> bool:
    on_board = 0
    for city in range(rules.cities):
        on_board += state.station_owner[city] != NOBODY
    for seat in range(rules.players):
        on_board -= state.stations_built[seat]
        if state.stations_built[seat] > rules.stations:
            return False
        for station in range(state.stations_built[seat]):
            if state.station_owner[state.station_city[seat, station]] != seat:
                return False
    return on_board == 0


@fast_kernel
def audit(state: State, rules: Rules) -> int:
    if not _sizes_agree(state, rules):
        return SIZES_WRONG
    if not _tickets_add_up(state, rules):
        return TICKETS_LOST
    if not _stations_add_up(state, rules):
        return STATIONS_WRONG
    for seat in range(rules.players):
        trains = state.trains[seat]
        for route in range(rules.routes):
            trains += rules.route_length[route] * (state.owner[route] == seat)
            if state.owner[route] != NOBODY and has_member(state.open_routes[seat], route):
                return STILL_OPEN
        if trains != rules.trains or state.trains[seat] < 0:
            return TRAINS_LOST
    return 0
