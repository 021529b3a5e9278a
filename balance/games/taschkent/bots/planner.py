"""The planner's turn: the best pair of actions, with an action card when it pays."""

from balance.engine import NO_BEST, NO_MOVE, Array, Best, Stream, fast_kernel, make_move, may
from balance.engine.bits import lowest_bit, without_lowest
from balance.games.taschkent.board import pair
from balance.games.taschkent.bots.actions import (
    berth,
    best_drive,
    best_first_drive,
    best_post,
    planned_sequel,
    weigh_camels,
    weigh_fields,
)
from balance.games.taschkent.bots.matching import basket_of, match_goods, price_sites, worth_with
from balance.games.taschkent.bots.mind import (
    MARGIN,
    ONE_OF,
    UNTHINKABLE,
    PlannerMind,
    PlannerWeights,
)
from balance.games.taschkent.bots.outlook import (
    best_offer,
    clamp,
    coin,
    draw_taste,
    expect_time,
    posts_placed,
    watch_rivals,
)
from balance.games.taschkent.bots.selling import choose_keeping, choose_sale
from balance.games.taschkent.bots.values import (
    best_hut,
    choose_fallback,
    higher,
    price_fields,
)
from balance.games.taschkent.legal import can_exchange, holds, may_make
from balance.games.taschkent.records import (
    AT_KALMYK,
    CARD_POSTS,
    CARD_TUGRIK,
    END_TURN,
    GOODS,
    IRON_CAMEL,
    KALMYK,
    KEEPING,
    LEAVE_NEUTRAL_HUT,
    NOT_TRIGGERED,
    PLACE_NEUTRAL_HUT,
    PLACE_POST,
    PLAY_EXCHANGE,
    PLAY_FREE_DRIVE,
    PLAY_FREE_POST,
    PLAY_MONEY,
    PLAY_MOVE_POST,
    PLAY_POSTS,
    SELLING,
    STAY,
    TURN,
    USE_FIELD,
    Rules,
    State,
)
from balance.games.taschkent.rules import may_play_card

# Further lots that the planner waits for before it spends the card for a free post
_FREE_POST_PATIENCE = 1.8
_TRIFLE = 1e-3


@fast_kernel
def _better_post_move(best: Best, state: State, rules: Rules, mind: PlannerMind) -> Best:
    posts = mind.own_regions
    while posts:
        post, posts = lowest_bit(posts), without_lowest(posts)
        others, forgone = rules.neighbours[post], mind.own_offer[post] + mind.site[post]
        while others:
            other, others = lowest_bit(others), without_lowest(others)
            gain = best_offer(state, mind, other) + mind.site[other] - forgone
            best = higher(best, make_move(PLAY_MOVE_POST, pair(post, other)), gain)
    return best


@fast_kernel
def _better_exchange(
    best: Best, state: State, rules: Rules, mind: PlannerMind, basket: int
) -> Best:
    weigh_camels(state, mind)
    for good in range(GOODS):
        for camel in range(IRON_CAMEL, KALMYK):
            if can_exchange(state, rules, good, camel) and mind.step[camel]:
                cell = MARGIN + basket
                gain = mind.matched[cell - ONE_OF[good] + mind.step[camel]] - mind.matched[cell]
                gain += mind.extra[camel] + _TRIFLE * (mind.lot[camel] + mind.lot[good])
                best = higher(best, make_move(PLAY_EXCHANGE, pair(good, camel)), gain)
    return best


@fast_kernel
def _can_play(state: State, bot: PlannerWeights, kind: int) -> bool:
    return holds(state, kind) and may_make(bot, kind)


@fast_kernel
def _choose_card(
    state: State, rules: Rules, bot: PlannerWeights, mind: PlannerMind, basket: int
) -> int:
    """Return the card worth playing now, or NO_MOVE.

    Those that improve a plan wait for the turn's end.
    """
    best, now = NO_BEST, worth_with(state, rules, bot, mind, basket, 0)
    can_wait = clamp(mind.later_turns + 1 - state.action_hand_size[state.seat], 0.0, 1.0)
    least = bot.card_patience * can_wait
    if _can_play(state, bot, PLAY_MONEY):
        best = higher(best, PLAY_MONEY, CARD_TUGRIK * coin(bot) + least)
    if _can_play(state, bot, PLAY_POSTS):
        best = higher(
            best, PLAY_POSTS, worth_with(state, rules, bot, mind, basket, CARD_POSTS) - now
        )
    if state.driven and holds(state, PLAY_FREE_POST):
        move, value, _ = best_post(state, rules, bot, mind, basket, PLAY_FREE_POST)
        best = higher(best, move, value - now - can_wait * _FREE_POST_PATIENCE)
    if state.driven and _can_play(state, bot, PLAY_FREE_DRIVE):
        weigh_fields(state, rules, bot, mind, basket)
        move, value, _ = best_drive(state, rules, bot, mind, basket, True)
        best = higher(best, move, value - now - berth(bot, mind, state.driver[state.seat]))
    if state.driven and state.acted:
        if _can_play(state, bot, PLAY_MOVE_POST):
            best = _better_post_move(best, state, rules, mind)
        if _can_play(state, bot, PLAY_EXCHANGE):
            best = _better_exchange(best, state, rules, mind, basket)
    return best[0] if best[1] > least else NO_MOVE


@fast_kernel
def _choose_in_turn(state: State, rules: Rules, bot: PlannerWeights, mind: PlannerMind) -> int:
    """Choose the next move of a turn. The planner drives first, unless it cannot pay for that."""
    basket = basket_of(state)
    card = _choose_card(state, rules, bot, mind, basket) if may_play_card(state) else NO_MOVE
    if card != NO_MOVE:
        return card
    if state.driven and state.acted:
        return END_TURN
    if state.driven and planned_sequel(state, mind) != NO_MOVE:
        return mind.sequel
    weigh_fields(state, rules, bot, mind, basket)
    if state.driven or state.acted:
        best = best_drive(state, rules, bot, mind, basket, False)
    else:
        best = best_first_drive(state, rules, bot, mind, basket)
    if not state.acted and (state.driven or best[0] == NO_MOVE):
        staying = berth(bot, mind, state.driver[state.seat])
        move, value, _ = best_post(state, rules, bot, mind, basket, PLACE_POST)
        best = higher(best, move, value + staying)
        value = mind.matched[MARGIN + basket] + mind.hauled[0] + mind.fallback_gain
        best = higher(best, mind.fallback, value + staying)
    return STAY if best[0] == NO_MOVE else best[0]


@fast_kernel
def _moment(state: State, rules: Rules) -> int:
    """Return a number that identifies the position, so that stale prices can be noticed.

    It is never 0, and stays the same through a turn until the board changes or the end is
    triggered.
    """
    seat = state.seat
    moved = state.use.links_placed[seat] + state.played[PLAY_MOVE_POST - PLAY_MONEY]
    moment = 2 * state.turns + (state.trigger != NOT_TRIGGERED) + 1
    moment = (moment << 8) + posts_placed(state, rules, seat) + moved
    moment = (moment << 8) + state.huts_in_hand[seat] + state.supply[KALMYK]
    return (moment << 8) + state.next_starter


@fast_kernel
def planner(
    state: State, rules: Rules, bot: PlannerWeights, mind: PlannerMind, whim: Stream, moves: Array
) -> int:
    if not mind.has_taste:
        draw_taste(rules, bot, mind, whim)
    if state.stage == SELLING:
        return choose_sale(state, rules, bot, mind)
    if state.stage == KEEPING:
        return choose_keeping(state, rules, bot)
    if mind.moment != _moment(state, rules):
        mind.moment, mind.sequel = _moment(state, rules), NO_MOVE
        expect_time(state, rules, bot, mind)
        watch_rivals(state, rules, mind)
        match_goods(state, rules, bot, mind)
        price_sites(state, rules, bot, mind)
        price_fields(state, rules, bot, mind)
        choose_fallback(state, rules, bot, mind)
    if state.stage == TURN:
        return _choose_in_turn(state, rules, bot, mind)
    if state.stage == AT_KALMYK:
        hut = best_hut(state, rules, bot, mind, PLACE_NEUTRAL_HUT, state.money[state.seat])
        least = 0.0 if may(bot, LEAVE_NEUTRAL_HUT) else -UNTHINKABLE / 2  # any that it can pay for
        return hut[0] if hut[1] > least else LEAVE_NEUTRAL_HUT
    return mind.link if mind.links_at[state.driver[state.seat]] else USE_FIELD
