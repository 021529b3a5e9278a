"""Ticket to Ride, by Alan R. Moon: the set-up and what each move does.

The rules follow the German summary (Zug um Zug) and the publisher's rulebooks: that of the Europe
edition for tunnels, ferries, stations and long tickets. `parameters.py` lists the readings where
these leave a choice.
"""

from balance.engine import (
    NOBODY,
    NOTHING,
    Luck,
    detail_of,
    end_game,
    fast_kernel,
    kind_of,
    next_seat,
    pile_size,
)
from balance.engine.bits import remove_member
from balance.games.ticket_to_ride.cards import (
    can_take_any,
    discard_payment,
    draw_card,
    give_card,
    refill_display,
    replace_card,
)
from balance.games.ticket_to_ride.networks import join_cities
from balance.games.ticket_to_ride.records import (
    ACTION,
    BUILD_STATION,
    CLAIM,
    CLOSED,
    COLORS,
    DRAW_BLIND,
    DRAW_TICKETS,
    IN_TUNNEL,
    KEEP_TICKETS,
    KEEPING,
    LOCOMOTIVE,
    MAX_LENGTH,
    MAX_PLAYERS,
    OPEN,
    OPENING,
    OUT_OF_TRAINS,
    OWNED,
    PASS,
    PAY_SURCHARGE,
    PAYMENTS,
    SECOND_CARD,
    STALLED,
    TAKE_FACE_UP,
    Rules,
    State,
)
from balance.games.ticket_to_ride.stations import build_station
from balance.games.ticket_to_ride.tickets import deal_tickets, keep_tickets, offer_tickets
from balance.games.ticket_to_ride.tunnels import enter_tunnel, give_up_tunnel, pay_surcharge


@fast_kernel
def setup(state: State, rules: Rules, luck: Luck) -> None:
    state.owner[:] = NOBODY
    state.station_owner[:] = NOBODY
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
def place_trains(state: State, rules: Rules, seat: int, route: int) -> None:
    length = rules.route_length[route]
    state.owner[route] = seat
    state.trains[seat] -= length
    state.route_points[seat] += rules.length_points[length]
    state.claimed[seat, state.claimed_count[seat]] = route
    state.claimed_count[seat] += 1
    state.builds += 1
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
def claim_route(state: State, rules: Rules, route: int, card: int, luck: Luck) -> bool:
    """Claim a route. Return False for a tunnel whose surcharge the seat must now decide on."""
    if rules.route_tunnel[route]:
        enter_tunnel(state, rules, route, card, luck)
        if state.surcharge:
            return False
        pay_surcharge(state)
    else:
        discard_payment(state, card, rules.route_length[route], rules.route_ferry[route])
    place_trains(state, rules, state.seat, route)
    return True


@fast_kernel
def spend_cards(state: State, rules: Rules, kind: int, detail: int, luck: Luck) -> bool:
    """Make a move that builds something, or tries to. Returns whether that ends the turn."""
    place, card = divmod(detail, PAYMENTS)
    if kind == CLAIM:
        return claim_route(state, rules, place, card, luck)
    if kind == BUILD_STATION:
        build_station(state, place, card)
    elif kind == PAY_SURCHARGE:
        pay_surcharge(state)
        place_trains(state, rules, state.seat, state.tunnel)
    else:
        give_up_tunnel(state)
    return True


@fast_kernel
def apply(state: State, rules: Rules, move: int, luck: Luck) -> None:
    kind, detail = kind_of(move), detail_of(move)
    if kind in (TAKE_FACE_UP, DRAW_BLIND):
        if kind == TAKE_FACE_UP:
            done = take_card(state, rules, state.display[detail], True)
            replace_card(state, rules, detail, luck)
        else:
            done = take_card(state, rules, draw_card(state, luck), False)
        if not done and can_take_any(state, rules):
            state.stage = SECOND_CARD
            return
    elif kind == DRAW_TICKETS:
        offer_tickets(state, state.seat, rules.tickets_drawn)
        state.ticket_draws[state.seat] += 1
        state.stage = KEEPING
        return
    elif kind == KEEP_TICKETS:
        keep_tickets(state, rules, detail)
        if state.stage == OPENING:
            state.kept_at_start[state.seat] = state.held_count[state.seat]
            state.seat = next_seat(state.seat, rules)
            if state.seat == 0:
                state.stage, state.rounds = ACTION, 1
            return
    elif kind != PASS:
        if not spend_cards(state, rules, kind, detail, luck):
            state.stage = IN_TUNNEL
            return
        if not state.display_at_rest:
            refill_display(state, rules, luck)
    end_turn(state, rules, kind == PASS)
