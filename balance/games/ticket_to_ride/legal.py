"""Which moves are legal: as a list, and as one uniform draw that never builds the list."""

import numpy as np

from balance.engine import (
    NOBODY,
    NOTHING,
    Array,
    Bot,
    Stream,
    add_move,
    below,
    detail_of,
    fast_kernel,
    kind_of,
    make_move,
    may,
    may_take,
)
from balance.engine.bits import (
    WORD_BITS,
    Word,
    count_bits,
    lowest_bit,
    nth_bit,
    without_lowest,
)
from balance.games.ticket_to_ride.cards import can_draw_blind, can_take
from balance.games.ticket_to_ride.records import (
    ACTION,
    BUILD_STATION,
    CARD_KINDS,
    CLAIM,
    DRAW_BLIND,
    DRAW_TICKETS,
    GIVE_UP_TUNNEL,
    IN_TUNNEL,
    KEEP_TICKETS,
    KEEPING,
    LOCOMOTIVE,
    MAX_CITIES,
    MAX_DISPLAY,
    MAX_LENGTH,
    MAX_OFFER,
    MAX_ROUTES,
    OPENING,
    PASS,
    PAY_SURCHARGE,
    PAYMENTS,
    TAKE_FACE_UP,
    Rules,
    State,
)
from balance.games.ticket_to_ride.stations import station_cost, stations_left
from balance.games.ticket_to_ride.tunnels import can_pay_surcharge

MOST_LEGAL_MOVES = (MAX_ROUTES + MAX_CITIES) * CARD_KINDS + MAX_DISPLAY + 2
# [set of slots, n]: its nth member. A loop to find it would end where no processor can predict.
_NTH_SLOT = np.array(
    [
        np.argsort(~slots >> np.arange(MAX_DISPLAY) & 1, kind="stable")
        for slots in range(1 << MAX_DISPLAY)
    ],
    "u1",
)


@fast_kernel
def claim_move(route: int, card: int) -> int:
    return make_move(CLAIM, route * PAYMENTS + card)


@fast_kernel
def station_move(city: int, card: int) -> int:
    return make_move(BUILD_STATION, city * PAYMENTS + card)


@fast_kernel
def component_of(state: State, rules: Rules, move: int, index: int) -> int:
    """Return the route that a move claims, or each ticket that it keeps."""
    detail = detail_of(move)
    if kind_of(move) == CLAIM and index == 0:
        return detail // PAYMENTS
    if kind_of(move) == KEEP_TICKETS and index < count_bits(Word(detail)):
        return state.offer[state.seat, nth_bit(Word(detail), index)]
    return NOTHING


@fast_kernel
def may_make(state: State, rules: Rules, bot: Bot, move: int) -> bool:
    for index in range(MAX_OFFER if bot.component_bans else 0):
        if not may_take(bot, kind_of(move), component_of(state, rules, move, index)):
            return False
    return may(bot, kind_of(move))


@fast_kernel
def is_choosing_tickets(state: State) -> bool:
    return state.stage == OPENING or state.stage == KEEPING


@fast_kernel
def may_keep(state: State, rules: Rules, kept: int) -> bool:
    fewest = rules.start_tickets_kept if state.stage == OPENING else rules.tickets_kept
    return count_bits(Word(kept)) >= min(fewest, state.offer_size[state.seat])


@fast_kernel
def purse(state: State, card: int) -> int:
    """Return the most cards that the seat can pay, using at least one of this kind."""
    matching = state.hand[state.seat, card]
    return matching + state.hand[state.seat, LOCOMOTIVE] * ((card != LOCOMOTIVE) & (matching > 0))


@fast_kernel
def reach(state: State, card: int) -> int:
    """Return the longest route that the seat can pay for with this kind of card."""
    return min(purse(state, card), state.trains[state.seat], MAX_LENGTH)


@fast_kernel
def within_means(state: State, rules: Rules, word: int) -> Word:
    """Return the routes that are open to the seat, but for ferries whose locomotives it lacks."""
    routes = state.open_routes[state.seat, word]
    if rules.has_ferries:
        routes &= rules.afloat[min(state.hand[state.seat, LOCOMOTIVE], MAX_LENGTH), word]
    return routes


@fast_kernel
def claimable(state: State, rules: Rules, card: int, longest: int, word: int) -> Word:
    return rules.payable[card, longest, word] & within_means(state, rules, word)


@fast_kernel
def can_build_station(state: State, rules: Rules, card: int) -> bool:
    return stations_left(state, rules, state.seat) > 0 and purse(state, card) >= station_cost(state)


@fast_kernel
def _add_stations(state: State, rules: Rules, moves: Array, count: int) -> int:
    for card in range(CARD_KINDS):
        for city in range(rules.cities if can_build_station(state, rules, card) else 0):
            if state.station_owner[city] == NOBODY:
                moves[count] = station_move(city, card)
                count += 1
    return count


@fast_kernel
def legal_moves(state: State, rules: Rules, moves: Array) -> int:
    count = 0
    if is_choosing_tickets(state):
        for kept in range(1 << state.offer_size[state.seat]):
            if may_keep(state, rules, kept):
                count = add_move(moves, count, KEEP_TICKETS, kept)
        return count
    if state.stage == IN_TUNNEL:
        if can_pay_surcharge(state):
            count = add_move(moves, count, PAY_SURCHARGE, 0)
        return add_move(moves, count, GIVE_UP_TUNNEL, 0)
    for slot in range(rules.display_size):
        if can_take(state, rules, slot):
            count = add_move(moves, count, TAKE_FACE_UP, slot)
    if can_draw_blind(state):
        count = add_move(moves, count, DRAW_BLIND, 0)
    if state.stage != ACTION:
        return count
    if state.tickets_left:
        count = add_move(moves, count, DRAW_TICKETS, 0)
    for card in range(CARD_KINDS):
        longest = reach(state, card)
        for word in range(rules.route_words):
            routes = claimable(state, rules, card, longest, word)
            while routes:
                moves[count] = claim_move(word * WORD_BITS + lowest_bit(routes), card)
                count += 1
                routes = without_lowest(routes)
    if rules.stations:
        count = _add_stations(state, rules, moves, count)
    return count if count else add_move(moves, 0, PASS, 0)


@fast_kernel
def _count_claims(state: State, rules: Rules) -> int:
    count = 0
    for word in range(rules.route_words):
        routes = within_means(state, rules, word)
        for card in range(CARD_KINDS):
            count += count_bits(rules.payable[card, reach(state, card), word] & routes)
    return count


@fast_kernel
def _nth_claim(state: State, rules: Rules, skipped: int) -> int:
    for card in range(CARD_KINDS):
        longest = reach(state, card)
        for word in range(rules.route_words):
            routes = claimable(state, rules, card, longest, word)
            if skipped < count_bits(routes):
                return claim_move(word * WORD_BITS + nth_bit(routes, skipped), card)
            skipped -= count_bits(routes)
    return PASS


@fast_kernel
def _count_stations(state: State, rules: Rules) -> int:
    free_cities, payments = rules.cities, 0
    for seat in range(rules.players):
        free_cities -= state.stations_built[seat]
    for card in range(CARD_KINDS):
        payments += can_build_station(state, rules, card)
    return free_cities * payments


@fast_kernel
def _nth_station(state: State, rules: Rules, skipped: int) -> int:
    for card in range(CARD_KINDS):
        for city in range(rules.cities if can_build_station(state, rules, card) else 0):
            skipped -= state.station_owner[city] == NOBODY
            if skipped < 0:
                return station_move(city, card)
    return PASS


@fast_kernel
def random_move(state: State, rules: Rules, whim: Stream) -> int:
    if is_choosing_tickets(state):
        while True:
            kept = below(whim, 1 << state.offer_size[state.seat])
            if may_keep(state, rules, kept):
                return make_move(KEEP_TICKETS, kept)
    if state.stage == IN_TUNNEL:
        return PAY_SURCHARGE if can_pay_surcharge(state) and below(whim, 2) else GIVE_UP_TUNNEL
    slots = 0
    for slot in range(
        MAX_DISPLAY
    ):  # a fixed count needs no branch, and the further slots are empty
        slots |= can_take(state, rules, slot) << slot
    face_up = count_bits(Word(slots))
    draws = face_up + can_draw_blind(state)
    others = draws + (state.stage == ACTION and state.tickets_left > 0)
    claims = _count_claims(state, rules) if state.stage == ACTION else 0
    stations = _count_stations(state, rules) if rules.stations and state.stage == ACTION else 0
    chosen = below(whim, others + claims + stations)
    if chosen < face_up:
        return make_move(TAKE_FACE_UP, _NTH_SLOT[slots, chosen])
    if chosen < others:
        return DRAW_BLIND if chosen < draws else DRAW_TICKETS
    if stations and chosen >= others + claims:
        return _nth_station(state, rules, chosen - others - claims)
    return _nth_claim(state, rules, chosen - others)
