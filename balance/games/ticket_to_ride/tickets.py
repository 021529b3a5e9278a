"""The tickets: the opening deal, later draws, and what becomes of those that are given back."""

from balance.engine import Luck, Stream, fast_kernel, shuffle
from balance.games.ticket_to_ride.cards import LONG_TICKET_LUCK, TICKET_LUCK
from balance.games.ticket_to_ride.records import MAX_TICKETS, OPENING, Rules, State


@fast_kernel
def opening_size(rules: Rules) -> int:
    return rules.long_tickets + rules.start_tickets


@fast_kernel
def has_in_hand(state: State, seat: int, ticket: int) -> bool:
    """Return whether the seat holds the ticket or has it on offer."""
    found = False
    for index in range(state.held_count[seat]):
        found |= state.held[seat, index] == ticket
    for index in range(state.offer_size[seat]):
        found |= state.offer[seat, index] == ticket
    return found


@fast_kernel
def is_out_of_stack(state: State, rules: Rules, seat: int, ticket: int) -> bool:
    """Return whether it was dealt to the seat for good: to keep, or to leave the game."""
    found = False
    for index in range(opening_size(rules) if rules.long_tickets else 0):
        found |= state.dealt[seat, index] == ticket
    return found


@fast_kernel
def shuffle_stack(state: State, count: int, stream: Stream) -> None:
    state.ticket_top, state.tickets_left = 0, count
    shuffle(state.ticket_stack, count, stream)


@fast_kernel
def draw_ticket(state: State) -> int:
    ticket = state.ticket_stack[state.ticket_top]
    state.ticket_top = (state.ticket_top + 1) % MAX_TICKETS
    state.tickets_left -= 1
    return ticket


@fast_kernel
def offer_tickets(state: State, seat: int, wanted: int) -> None:
    for _ in range(min(wanted, state.tickets_left)):
        state.offer[seat, state.offer_size[seat]] = draw_ticket(state)
        state.offer_size[seat] += 1


@fast_kernel
def _deal_deck(state: State, rules: Rules, is_long: bool, each: int, stream: Stream) -> None:
    """Make that deck the stack, in place of what was left of another, and deal from it."""
    count = 0
    for ticket in range(rules.tickets):
        if rules.ticket_long[ticket] == is_long:
            state.ticket_stack[count] = ticket
            count += 1
    shuffle_stack(state, count, stream)
    for seat in range(rules.players):
        offer_tickets(state, seat, each)


@fast_kernel
def deal_tickets(state: State, rules: Rules, luck: Luck) -> None:
    if rules.long_tickets:
        _deal_deck(state, rules, True, rules.long_tickets, luck[LONG_TICKET_LUCK])
    _deal_deck(state, rules, False, rules.start_tickets, luck[TICKET_LUCK])
    for seat in range(rules.players):
        for index in range(state.offer_size[seat]):
            state.dealt[seat, index] = state.offer[seat, index]


@fast_kernel
def keep_tickets(state: State, rules: Rules, kept: int) -> None:
    """Keep some of the tickets on offer.

    `kept` has a bit for each ticket on offer. The others go under the stack.

    Where long tickets are dealt, all that are given back at the start leave the game instead.
    """
    seat, leave = state.seat, state.stage == OPENING and rules.long_tickets > 0
    for index in range(state.offer_size[seat]):
        ticket = state.offer[seat, index]
        if (kept >> index) & 1:
            state.held[seat, state.held_count[seat]] = ticket
            state.held_count[seat] += 1
        elif not leave:
            state.ticket_stack[(state.ticket_top + state.tickets_left) % MAX_TICKETS] = ticket
            state.tickets_left += 1
    state.offer_size[seat] = 0
