"""The planner's turn: drive, then take the best free action, with an action card when it pays."""

from balance.engine import NO_BEST, NO_MOVE, Array, Best, Stream, better, kernel, make_move, may
from balance.engine.bits import lowest_bit, without_lowest
from balance.games.taschkent.board import pair, post_cost
from balance.games.taschkent.bots.mind import PlannerMind, PlannerWeights
from balance.games.taschkent.bots.outlook import (
    draw_taste,
    expect_demand,
    expect_time,
    plan_sales,
    price_money,
    watch_rivals,
)
from balance.games.taschkent.bots.selling import choose_keeping, choose_sale
from balance.games.taschkent.bots.values import (
    UNTHINKABLE,
    best_hut,
    best_link,
    hand_value,
    higher,
    post_value,
    price_ending,
    price_fields,
    price_goods,
    taking_posts,
    wish_to_end,
)
from balance.games.taschkent.caravan import drive_fee, is_destination
from balance.games.taschkent.legal import can_exchange, holds
from balance.games.taschkent.records import (
    AT_KALMYK,
    BUILD_HUT,
    CARD_POSTS,
    CARD_TUGRIK,
    CARDS,
    END_TURN,
    FIELDS,
    GIVE_UP_POST,
    GOODS,
    IRON_CAMEL,
    KALMYK,
    KEEPING,
    LEAVE_NEUTRAL_HUT,
    LINKING,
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
    TAKE_TUGRIK,
    TURN,
    USE_FIELD,
    Rules,
    State,
)
from balance.games.taschkent.rules import may_play_card


@kernel
def _best_drive(
    state: State, rules: Rules, bot: PlannerWeights, mind: PlannerMind, free: bool, whim: Stream
) -> Best:
    """`free` is for the action card, whose move has no fees."""
    best, link = NO_BEST, best_link(state, rules, bot, mind, whim)[1]
    mind.shuns_links = link <= 0
    price_fields(state, rules, bot, mind)
    for field in range(FIELDS):
        fee = 0 if free else drive_fee(state, rules, field)
        money, value = state.money[state.seat] - fee, mind.field_worth[field]
        if field <= CARDS:
            value = max(value, link - UNTHINKABLE * (money < rules.link_cost))
        elif field == KALMYK and state.supply[KALMYK] and may(bot, PLACE_NEUTRAL_HUT):
            value = max(value, best_hut(state, rules, bot, mind, PLACE_NEUTRAL_HUT, money)[1])
        visit = rules.visit_kind[field]
        value += mind.lot[field] - fee * mind.coin - UNTHINKABLE * (not may(bot, visit))
        is_legal = (money >= 0) & is_destination(state, field)
        move = make_move(PLAY_FREE_DRIVE if free else visit, field)
        best = higher(best, move, value if is_legal else NO_BEST[1])
    return best


@kernel
def _better_post(
    best: Best,
    state: State,
    rules: Rules,
    bot: PlannerWeights,
    mind: PlannerMind,
    kind: int,
) -> Best:
    in_hand = state.posts_in_hand[state.seat]
    if in_hand and may(bot, kind):
        spent = hand_value(bot, mind.later_turns, in_hand - 1, 1) * bot.post_thrift
        for region in range(rules.regions):
            cost = post_cost(state, region) if kind == PLACE_POST else 0
            value = post_value(state, mind, region) - cost * mind.coin - spent + mind.lot[region]
            is_legal = cost <= state.money[state.seat]
            best = higher(best, make_move(kind, region), value if is_legal else NO_BEST[1])
    return best


@kernel
def _better_action(
    best: Best, state: State, rules: Rules, bot: PlannerWeights, mind: PlannerMind, whim: Stream
) -> Best:
    best = better(best, TAKE_TUGRIK, mind.coin if may(bot, TAKE_TUGRIK) else -UNTHINKABLE, whim)
    best = _better_post(best, state, rules, bot, mind, PLACE_POST)
    if state.huts_in_hand[state.seat] and may(bot, BUILD_HUT):
        move, value, _ = best_hut(state, rules, bot, mind, BUILD_HUT, 0)
        unbuilt = min(mind.later_turns / state.huts_in_hand[state.seat], 1.0) * bot.hut_patience
        best = better(best, move, value - unbuilt, whim)
    return best


@kernel
def _better_post_move(
    best: Best, state: State, rules: Rules, mind: PlannerMind, whim: Stream
) -> Best:
    """Of an idle post, or of a post together with its planned sale."""
    for post in range(rules.regions):
        others = rules.neighbours[post]
        while others and state.posts[state.seat, post]:
            other, others = lowest_bit(others), without_lowest(others)
            gain = -UNTHINKABLE
            if mind.idle[post]:
                gain = post_value(state, mind, other) - post_value(state, mind, post)
            for sale in range(mind.sales):
                if mind.sale_post[sale] == post and mind.sale_region[sale] != other:
                    gain = max(
                        gain, mind.demand[other, mind.sale_good[sale]] - mind.sale_lots[sale]
                    )
            best = better(best, make_move(PLAY_MOVE_POST, pair(post, other)), gain, whim)
    return best


@kernel
def _better_exchange(
    best: Best, state: State, rules: Rules, bot: PlannerWeights, mind: PlannerMind, whim: Stream
) -> Best:
    for good in range(GOODS):
        for camel in range(IRON_CAMEL, KALMYK):
            if can_exchange(state, rules, good, camel):
                other = rules.good_on[camel]
                gain = mind.good_worth[other] - mind.forgone[good]
                for sale in range(mind.sales):
                    if mind.sale_good[sale] == good:
                        lots = mind.demand[mind.sale_post[sale], other]
                        gain = max(gain, lots - mind.sale_lots[sale])
                gain += mind.end_worth[camel]
                best = better(best, make_move(PLAY_EXCHANGE, pair(good, camel)), gain, whim)
    return best


@kernel
def _can_play(state: State, bot: PlannerWeights, kind: int) -> bool:
    return holds(state, kind) and may(bot, kind)


@kernel
def _choose_card(
    state: State, rules: Rules, bot: PlannerWeights, mind: PlannerMind, whim: Stream
) -> int:
    """The card worth playing now, or NO_MOVE. Those that improve a plan wait for the turn's end."""
    best = NO_BEST
    turns_to_spare = mind.later_turns + 1 - state.action_hand_size[state.seat]
    least = bot.card_patience * min(max(turns_to_spare, 0.0), 1.0)
    if _can_play(state, bot, PLAY_MONEY):
        best = better(best, PLAY_MONEY, least + CARD_TUGRIK * mind.coin, whim)
    if _can_play(state, bot, PLAY_POSTS):
        best = better(best, PLAY_POSTS, taking_posts(state, bot, mind, CARD_POSTS), whim)
    if state.driven and holds(state, PLAY_FREE_POST):
        best = _better_post(best, state, rules, bot, mind, PLAY_FREE_POST)
    if state.driven and _can_play(state, bot, PLAY_FREE_DRIVE):
        move, value, _ = _best_drive(state, rules, bot, mind, True, whim)
        best = better(best, move, value, whim)
    if state.driven and state.acted:
        if _can_play(state, bot, PLAY_MOVE_POST):
            best = _better_post_move(best, state, rules, mind, whim)
        if _can_play(state, bot, PLAY_EXCHANGE):
            best = _better_exchange(best, state, rules, bot, mind, whim)
    return best[0] if best[1] > least else NO_MOVE


@kernel
def _choose_in_turn(
    state: State, rules: Rules, bot: PlannerWeights, mind: PlannerMind, whim: Stream
) -> int:
    if may_play_card(state):
        card = _choose_card(state, rules, bot, mind, whim)
        if card != NO_MOVE:
            return card
    if state.driven and state.acted:
        return END_TURN
    best = _best_drive(state, rules, bot, mind, False, whim)
    if not state.acted and (state.driven or best[1] < 0):  # a poor drive may look better after it
        best = _better_action(best if state.driven else NO_BEST, state, rules, bot, mind, whim)
    return STAY if best[0] == NO_MOVE else best[0]


@kernel
def _moment(state: State) -> int:
    """The same throughout a turn until the end is triggered, and 0 in a trade round."""
    moment = 2 * state.turns + (state.trigger != NOT_TRIGGERED) + 1
    return 0 if state.stage >= SELLING else moment


@kernel
def planner(
    state: State, rules: Rules, bot: PlannerWeights, mind: PlannerMind, whim: Stream, moves: Array
) -> int:
    if state.stage == KEEPING and state.trigger != NOT_TRIGGERED:
        return GIVE_UP_POST
    is_known, mind.moment = mind.moment == _moment(state), _moment(state)
    if state.stage == LINKING and is_known and mind.shuns_links:
        return USE_FIELD
    if not mind.has_taste:
        draw_taste(rules, bot, mind, whim)
    if state.stage == SELLING:
        return choose_sale(state, rules, bot, mind)
    if state.stage == KEEPING or not is_known:
        watch_rivals(state, rules, bot, mind)
    expect_demand(state, rules, mind)
    plan_sales(state, rules, mind)
    price_money(state, rules, bot, mind)
    if state.stage == KEEPING:
        return choose_keeping(state, rules, bot, mind)
    if not is_known:
        expect_time(state, rules, bot, mind)
        mind.wish, mind.shuns_links = wish_to_end(state, rules, bot, mind), False
    price_ending(state, rules, mind)
    price_goods(state, bot, mind)
    if state.stage == TURN:
        return _choose_in_turn(state, rules, bot, mind, whim)
    if state.stage == AT_KALMYK:
        hut = best_hut(state, rules, bot, mind, PLACE_NEUTRAL_HUT, state.money[state.seat])
        least = 0.0 if may(bot, LEAVE_NEUTRAL_HUT) else -UNTHINKABLE / 2  # any that it can pay for
        return hut[0] if hut[1] > least else LEAVE_NEUTRAL_HUT
    link, value, _ = best_link(state, rules, bot, mind, whim)
    price_fields(state, rules, bot, mind)
    usual = mind.field_worth[state.driver[state.seat]] if may(bot, USE_FIELD) else -UNTHINKABLE
    return link if value > usual else USE_FIELD
