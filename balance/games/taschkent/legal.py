"""The legal moves at each kind of decision."""

from balance.engine import NOTHING, Array, Bot, add_move, fast_kernel, kind_of, may_take
from balance.games.taschkent.board import hut_cost, is_linked, is_movable, pair, post_cost
from balance.games.taschkent.caravan import can_drive, halts_on, is_destination
from balance.games.taschkent.records import (
    AT_KALMYK,
    BUILD_HUT,
    END_TURN,
    FIELDS,
    GIVE_UP_POST,
    GOODS,
    KEEP_POST,
    LEAVE_NEUTRAL_HUT,
    LINKING,
    MAX_BORDERS,
    MAX_LINKS,
    NO_GOOD,
    NOWHERE,
    PASS,
    PLACE_LINK,
    PLACE_NEUTRAL_HUT,
    PLACE_POST,
    PLAY_EXCHANGE,
    PLAY_FREE_DRIVE,
    PLAY_FREE_POST,
    PLAY_MONEY,
    PLAY_MOVE_POST,
    PLAY_POSTS,
    SELL_FOR_CARDS,
    SELL_FOR_MONEY,
    SELLING,
    STAY,
    TAKE_TUGRIK,
    TURN,
    USE_FIELD,
    Rules,
    State,
)
from balance.games.taschkent.rules import may_play_card

MOST_LEGAL_MOVES = GOODS * MAX_LINKS * MAX_BORDERS + 1  # choosing a link


@fast_kernel
def holds(state: State, kind: int) -> bool:
    """Return whether the seat has the action card for this kind of move."""
    return state.action_hand[state.seat, kind - PLAY_MONEY] > 0


@fast_kernel
def can_exchange(state: State, rules: Rules, good: int, camel: int) -> bool:
    other = rules.good_on[camel]
    is_other_kind = other != NO_GOOD and other != good
    return is_other_kind and state.goods[state.seat, good] > 0 and state.supply[camel] > 0


@fast_kernel
def _can_drive_free(state: State, rules: Rules, field: int) -> bool:
    """Return whether a free drive may go to a field.

    A free drive may not halt on the Kalmyk while the compulsory move is still to be made.
    """
    return is_destination(state, field) and (state.driven or not halts_on(rules, field))


@fast_kernel
def _card_moves(state: State, rules: Rules, moves: Array, count: int) -> int:
    seat = state.seat
    for kind in (PLAY_MONEY, PLAY_POSTS):
        if holds(state, kind):
            count = add_move(moves, count, kind, 0)
    for region in range(rules.regions):
        if holds(state, PLAY_FREE_POST) and state.posts_in_hand[seat]:
            count = add_move(moves, count, PLAY_FREE_POST, region)
        if holds(state, PLAY_MOVE_POST) and state.posts[seat, region]:
            for other in range(rules.regions):
                if rules.border_between[region, other] != NOWHERE:
                    count = add_move(moves, count, PLAY_MOVE_POST, pair(region, other))
    for field in range(FIELDS):
        if holds(state, PLAY_FREE_DRIVE) and _can_drive_free(state, rules, field):
            count = add_move(moves, count, PLAY_FREE_DRIVE, field)
        for good in range(GOODS):
            if holds(state, PLAY_EXCHANGE) and can_exchange(state, rules, good, field):
                count = add_move(moves, count, PLAY_EXCHANGE, pair(good, field))
    return count


@fast_kernel
def _turn_moves(state: State, rules: Rules, moves: Array) -> int:
    seat, count = state.seat, 0
    if not (state.driven and state.acted):
        for field in range(FIELDS):
            if can_drive(state, rules, field):
                count = add_move(moves, count, rules.visit_kind[field], field)
    if not state.acted:
        count = add_move(moves, count, TAKE_TUGRIK, 0)
        for region in range(rules.regions):
            if state.posts_in_hand[seat] and post_cost(state, region) <= state.money[seat]:
                count = add_move(moves, count, PLACE_POST, region)
            if state.huts_in_hand[seat]:
                count = add_move(moves, count, BUILD_HUT, region)
    if count == 0:
        count = add_move(moves, count, END_TURN if state.driven else STAY, 0)
    return _card_moves(state, rules, moves, count) if may_play_card(state) else count


@fast_kernel
def _link_moves(state: State, rules: Rules, moves: Array) -> int:
    count = add_move(moves, 0, USE_FIELD, 0)
    for good in range(GOODS):
        for link in range(good * MAX_LINKS, good * MAX_LINKS + rules.links):
            for border in range(rules.borders if is_movable(state, link) else 0):
                ends = rules.border_ends[border]
                if not is_linked(state, ends[0], ends[1], good):
                    count = add_move(moves, count, PLACE_LINK, pair(link, border))
    return count


@fast_kernel
def _kalmyk_moves(state: State, rules: Rules, moves: Array) -> int:
    count = add_move(moves, 0, LEAVE_NEUTRAL_HUT, 0)
    for region in range(rules.regions):
        if hut_cost(state, region) <= state.money[state.seat]:
            count = add_move(moves, count, PLACE_NEUTRAL_HUT, region)
    return count


@fast_kernel
def _sales(state: State, rules: Rules, moves: Array) -> int:
    count = add_move(moves, 0, PASS, 0)
    for good in range(GOODS):
        for region in range(rules.regions if state.goods[state.seat, good] else 0):
            in_reach = region == state.market or is_linked(state, state.market, region, good)
            if in_reach and state.demand[region, good]:
                count = add_move(moves, count, SELL_FOR_MONEY, pair(good, region))
                if state.row_start < state.row_end:
                    count = add_move(moves, count, SELL_FOR_CARDS, pair(good, region))
    return count


@fast_kernel
def legal_moves(state: State, rules: Rules, moves: Array) -> int:
    if state.stage == TURN:
        return _turn_moves(state, rules, moves)
    if state.stage == LINKING:
        return _link_moves(state, rules, moves)
    if state.stage == AT_KALMYK:
        return _kalmyk_moves(state, rules, moves)
    if state.stage == SELLING:
        return _sales(state, rules, moves)
    return add_move(moves, add_move(moves, 0, GIVE_UP_POST, 0), KEEP_POST, 0)


@fast_kernel
def card_played(state: State, rules: Rules, move: int, index: int) -> int:
    """Return the action card that a move plays."""
    return kind_of(move) - PLAY_MONEY if index == 0 else NOTHING


@fast_kernel
def may_make(bot: Bot, kind: int) -> bool:
    """Return whether a bot may make a kind of move. A ban on an action card bans playing it."""
    return may_take(bot, kind, kind - PLAY_MONEY)
