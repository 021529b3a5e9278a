"""Ticket to Ride, by Alan R. Moon: the set-up and what each move does.

The rules follow the German summary (Zug um Zug) and the publisher's rulebook. `parameters.py`
lists the readings where these leave a choice.
"""

from balance.engine import (
    NOBODY,
    NOTHING,
    Array,
    Luck,
    detail_of,
    end_game,
    fast_kernel,
    kind_of,
    next_seat,
    pile_size,
    shuffle,
)
from balance.engine.bits import remove_member
from balance.games.ticket_to_ride.cards import (
    TICKET_LUCK,
    can_take_any,
    discard,
    draw_card,
    give_card,
    refill_display,
    replace_card,
)
from balance.games.ticket_to_ride.records import (
    ACTION,
    CLAIM,
    CLOSED,
    COLORS,
    DRAW_TICKETS,
    KEEP_TICKETS,
    KEEPING,
    LOCOMOTIVE,
    MAX_CITIES,
    MAX_LENGTH,
    MAX_PLAYERS,
    MAX_TICKETS,
    OPEN,
    OPENING,
    OUT_OF_TRAINS,
    OWNED,
    PASS,
    PAYMENTS,
    SECOND_CARD,
    STALLED,
    TAKE_FACE_UP,
    Rules,
    State,
)


@fast_kernel
def setup(state: State, rules: Rules, luck: Luck) -> None:
    state.owner[:] = NOBODY
    state.ender = NOBODY
    for seat in range(rules.players):
        state.trains[seat] = rules.trains
        for word in range(rules.route_words):
            state.open_routes[seat, word] = rules.payable[LOCOMOTIVE, MAX_LENGTH, word]
        for city in range(rules.cities):
            state.network[seat, city] = city
    deal_cards(state, rules, luck)
    deal_tickets(state, rules, luck)
    if rules.start_tickets == 0:
        state.stage, state.rounds = ACTION, 1


@fast_kernel
def deal_cards(state: State, rules: Rules, luck: Luck) -> None:
    for color in range(COLORS):
        state.deck[color] = rules.cards_per_color
    state.deck[LOCOMOTIVE] = rules.locomotives
    state.deck_size = pile_size(state.deck)
    for seat in range(rules.players):
        for _ in range(rules.start_cards):
            give_card(state, seat, draw_card(state, luck))
    state.display[:] = NOTHING
    refill_display(state, rules, luck)
    for seat in range(rules.players):  # last, so that they leave the rest of the deal as it was
        for _ in range(rules.extra_cards[seat]):
            give_card(state, seat, draw_card(state, luck))


@fast_kernel
def deal_tickets(state: State, rules: Rules, luck: Luck) -> None:
    for ticket in range(rules.tickets):
        state.ticket_stack[ticket] = ticket
    state.tickets_left = rules.tickets
    shuffle(state.ticket_stack, rules.tickets, luck[TICKET_LUCK])
    for seat in range(rules.players):
        offer_tickets(state, seat, rules.start_tickets)
        for index in range(rules.start_tickets):
            state.dealt[seat, index] = state.offer[seat, index]


@fast_kernel
def offer_tickets(state: State, seat: int, wanted: int) -> None:
    state.offer_size[seat] = min(wanted, state.tickets_left)
    for index in range(state.offer_size[seat]):
        state.offer[seat, index] = state.ticket_stack[state.ticket_top]
        state.ticket_top = (state.ticket_top + 1) % MAX_TICKETS
        state.tickets_left -= 1


@fast_kernel
def keep_tickets(state: State, kept: int) -> None:
    """`kept` has a bit for each ticket on offer. The others go under the stack."""
    seat = state.seat
    for index in range(state.offer_size[seat]):
        ticket = state.offer[seat, index]
        if (kept >> index) & 1:
            state.held[seat, state.held_count[seat]] = ticket
            state.held_count[seat] += 1
        else:
            state.ticket_stack[(state.ticket_top + state.tickets_left) % MAX_TICKETS] = ticket
            state.tickets_left += 1
    state.offer_size[seat] = 0


@fast_kernel
def pay(state: State, length: int, card: int) -> None:
    seat = state.seat
    matching = min(state.hand[seat, card], length)
    discard(state, seat, card, matching)
    discard(state, seat, LOCOMOTIVE, length - matching)


@fast_kernel
def close_tracks(state: State, rules: Rules, route: int) -> None:
    """Close the route to all. Its parallel tracks close to its owner, or to all if few play."""
    link, owner = rules.route_link[route], state.owner[route]
    for seat in range(MAX_PLAYERS):  # a fixed count needs no branch
        remove_member(state.open_routes[seat], route)
    free_tracks = 0
    for track in range(rules.link_start[link], rules.link_start[link + 1]):
        free_tracks += state.owner[track] == NOBODY
        remove_member(state.open_routes[owner], track)
        for seat in range(rules.players * (not rules.doubles_open)):
            remove_member(state.open_routes[seat], track)
    state.access[owner, link] = OWNED
    is_full = (free_tracks == 0) | (not rules.doubles_open)
    for seat in range(MAX_PLAYERS):
        access = state.access[seat, link]
        state.access[seat, link] = CLOSED if is_full & (access == OPEN) else int(access)


@fast_kernel
def join_cities(network: Array, first: int, second: int) -> None:
    kept, merged = network[first], network[second]
    for city in range(MAX_CITIES):  # a fixed count compiles to a few vector instructions
        network[city] = kept if network[city] == merged else network[city]


@fast_kernel
def place_trains(state: State, rules: Rules, seat: int, route: int) -> None:
    length = rules.route_length[route]
    state.owner[route] = seat
    state.trains[seat] -= length
    state.route_points[seat] += rules.length_points[length]
    state.claimed[seat, state.claimed_count[seat]] = route
    state.claimed_count[seat] += 1
    state.claims += 1
    close_tracks(state, rules, route)
    first, second = rules.route_ends[route, 0], rules.route_ends[route, 1]
    state.degree[seat, first] += 1
    state.degree[seat, second] += 1
    state.joining[seat, state.joining_count[seat]] = route
    state.joining_count[seat] += state.network[seat, first] != state.network[seat, second]
    join_cities(state.network[seat], first, second)


@fast_kernel
def take_card(state: State, rules: Rules, card: int, face_up: bool) -> bool:
    """Give the seat the card. Returns whether that ends its draw."""
    give_card(state, state.seat, card)
    state.cards_taken += 1
    state.took_face_up |= face_up
    if card == LOCOMOTIVE and (face_up or rules.summary_locomotives):
        return True
    return state.cards_taken == rules.cards_drawn


@fast_kernel
def end_turn(state: State, rules: Rules, passed: bool) -> None:
    state.turns += 1
    state.stage, state.cards_taken, state.took_face_up = ACTION, 0, False
    state.passes = state.passes + 1 if passed else 0
    if state.last_turns:
        state.last_turns -= 1
        if state.last_turns == 0:
            end_game(state, OUT_OF_TRAINS)
            return
    elif state.trains[state.seat] <= rules.end_trains:
        state.last_turns, state.ender = rules.players, state.seat
    elif state.passes == rules.players:
        end_game(state, STALLED)
        return
    state.seat = next_seat(state.seat, rules)
    state.rounds += state.seat == 0


@fast_kernel
def apply(state: State, rules: Rules, move: int, luck: Luck) -> None:
    kind, detail = kind_of(move), detail_of(move)
    if kind == DRAW_TICKETS:
        offer_tickets(state, state.seat, rules.tickets_drawn)
        state.ticket_draws[state.seat] += 1
        state.stage = KEEPING
        return
    if kind == KEEP_TICKETS:
        keep_tickets(state, detail)
        if state.stage == OPENING:
            state.kept_at_start[state.seat] = state.held_count[state.seat]
            state.seat = next_seat(state.seat, rules)
            if state.seat == 0:
                state.stage, state.rounds = ACTION, 1
            return
    elif kind != PASS:
        done = True
        if kind == CLAIM:
            route = detail // PAYMENTS
            pay(state, rules.route_length[route], detail % PAYMENTS)
            place_trains(state, rules, state.seat, route)
            if not state.display_at_rest:
                refill_display(state, rules, luck)
        elif kind == TAKE_FACE_UP:
            done = take_card(state, rules, state.display[detail], True)
            replace_card(state, rules, detail, luck)
        else:
            done = take_card(state, rules, draw_card(state, luck), False)
        if not done and can_take_any(state, rules):
            state.stage = SECOND_CARD
            return
    end_turn(state, rules, kind == PASS)
