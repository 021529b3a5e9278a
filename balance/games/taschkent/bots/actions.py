"""The planner's best drive, its best post, and the best start to a pair of actions.

A value here is the worth of all its goods and posts afterwards, less what it pays.
"""

from balance.engine import NO_BEST, Best, fast_kernel, make_move, may
from balance.games.taschkent.board import post_cost
from balance.games.taschkent.bots.matching import (
    BASKET_SIZE,
    SEVERAL,
    post_terms,
    stock_worth,
    with_post,
)
from balance.games.taschkent.bots.mind import (
    MARGIN,
    MOST_ALIKE,
    ONE_GOOD,
    ONE_OF,
    ONE_POST,
    UNTHINKABLE,
    WAGON_LOAD,
    PlannerMind,
    PlannerWeights,
)
from balance.games.taschkent.bots.outlook import posts_placed
from balance.games.taschkent.bots.values import coin, higher
from balance.games.taschkent.caravan import NEVER, drive_fee, halts_on, is_destination, leads_to
from balance.games.taschkent.legal import may_make
from balance.games.taschkent.records import (
    FIELDS,
    FIRST_INDIGO,
    GOODS,
    HORSES,
    INDIGO,
    IRON,
    IRON_CAMEL,
    JADE,
    JADE_CAMEL,
    PLACE_POST,
    PLAY_FREE_DRIVE,
    SECOND_INDIGO,
    WAGON,
    Rules,
    State,
)


@fast_kernel
def _waiting(bot: PlannerWeights, mind: PlannerMind) -> float:
    """Return the worth of leaving the planner's driver on the best field to wait on (a *berth*)."""
    return bot.blocking * min(mind.later_turns, 1.0)


@fast_kernel
def berth(bot: PlannerWeights, mind: PlannerMind, field: int) -> float:
    return _waiting(bot, mind) * bot.berths[field]


@fast_kernel
def _hand_with(state: State, rules: Rules, haul: int) -> int:
    seat, posts = state.seat, (haul & ONE_POST) + rules.wagon_posts * (haul & WAGON_LOAD > 0)
    return state.posts_in_hand[seat] + min(posts, state.posts_in_supply[seat])


@fast_kernel
def _weigh_haul(
    state: State,
    rules: Rules,
    bot: PlannerWeights,
    mind: PlannerMind,
    basket: int,
    haul: int,
    placing: int,
) -> float:
    goods, placed = BASKET_SIZE[basket] + haul // ONE_GOOD, posts_placed(state, rules, state.seat)
    hand = _hand_with(state, rules, haul)
    return stock_worth(state, bot, mind, goods, placed + placing, hand - placing)


@fast_kernel
def _weigh_camel(state: State, mind: PlannerMind, camel: int, good: int) -> None:
    takes = (state.supply[camel] > 0) & (state.goods[state.seat, good] < MOST_ALIKE)
    mind.step[camel], mind.haul[camel] = takes * ONE_OF[good], takes * ONE_GOOD


@fast_kernel
def weigh_fields(
    state: State, rules: Rules, bot: PlannerWeights, mind: PlannerMind, basket: int
) -> None:
    """Note what a drive to each field would bring now."""
    seat = state.seat
    own, money, waiting = state.driver[seat], state.money[seat], _waiting(bot, mind)
    for field in range(FIELDS):
        toll = state.drivers[field] - (field == own)
        gain = mind.extra[field] * (toll + mind.price[field] <= money)
        gain += mind.lot[field] - bot.barred[field]
        mind.toll[field], mind.gain[field] = toll, gain
        mind.parked[field] = gain + waiting * bot.berths[field]
    _weigh_camel(state, mind, IRON_CAMEL, IRON)
    _weigh_camel(state, mind, FIRST_INDIGO, INDIGO)
    _weigh_camel(state, mind, JADE_CAMEL, JADE)
    _weigh_camel(state, mind, SECOND_INDIGO, INDIGO)
    mind.haul[HORSES], mind.haul[WAGON] = ONE_POST * (not mind.links_at[HORSES]), WAGON_LOAD
    mind.hauled[0], mind.hauled[ONE_POST], mind.hauled[WAGON_LOAD], mind.hauled[ONE_GOOD] = (
        _weigh_haul(state, rules, bot, mind, basket, 0, 0),
        _weigh_haul(state, rules, bot, mind, basket, ONE_POST, 0),
        _weigh_haul(state, rules, bot, mind, basket, WAGON_LOAD, 0),
        _weigh_haul(state, rules, bot, mind, basket, ONE_GOOD, 0),
    )


@fast_kernel
def best_post(
    state: State, rules: Rules, bot: PlannerWeights, mind: PlannerMind, basket: int, kind: int
) -> Best:
    best, seat = NO_BEST, state.seat
    if state.posts_in_hand[seat] and may_make(bot, kind):
        stock = _weigh_haul(state, rules, bot, mind, basket, 0, 1)
        for region in range(rules.regions):
            cost = post_cost(state, region) * (kind == PLACE_POST)
            is_twin = min(state.posts[seat, region], 1)
            value = with_post(mind.matched, basket, post_terms(bot, mind, region), is_twin)
            value += stock + mind.site[region] - cost * coin(bot)
            is_legal = cost <= state.money[seat]
            best = higher(best, make_move(kind, region), value if is_legal else NO_BEST[1])
    return best


@fast_kernel
def best_drive(
    state: State, rules: Rules, bot: PlannerWeights, mind: PlannerMind, basket: int, free: bool
) -> Best:
    """Return the best drive as the turn's last action.

    A `free` one, by the action card, has no fees.
    """
    best = NO_BEST
    for field in range(FIELDS):
        fee = 0 if free else drive_fee(state, rules, field)
        value = mind.matched[MARGIN + basket + mind.step[field]] + mind.hauled[mind.haul[field]]
        value += mind.parked[field] - fee * coin(bot)
        is_legal = (fee <= state.money[state.seat]) & is_destination(state, field)
        move = make_move(PLAY_FREE_DRIVE if free else rules.visit_kind[field], field)
        best = higher(best, move, value if is_legal else NO_BEST[1])
    return best


@fast_kernel
def _find_openings(
    state: State, rules: Rules, bot: PlannerWeights, mind: PlannerMind, money: int
) -> int:
    """Fill `mind.opening` with the worth of the best new post for each good.

    Its second row applies when the seat holds several of that good. Returns the cost of a post in
    the dearest region.
    """
    iron = jade = indigo = idle = irons = jades = indigos = -UNTHINKABLE
    dearest = 0
    for region in range(rules.regions):
        cost, terms = post_cost(state, region), post_terms(bot, mind, region)
        site = mind.site[region] - cost * coin(bot) - UNTHINKABLE * (cost > money)
        iron, jade = max(iron, site + terms[IRON]), max(jade, site + terms[JADE])
        indigo, idle = max(indigo, site + terms[INDIGO]), max(idle, site + terms[GOODS])
        site -= state.posts[state.seat, region] > 0
        irons, jades = max(irons, site + terms[IRON]), max(jades, site + terms[JADE])
        indigos, dearest = max(indigos, site + terms[INDIGO]), max(dearest, cost)
    one, several = mind.opening[0], mind.opening[1]
    one[IRON], one[JADE], one[INDIGO], one[GOODS] = iron, jade, indigo, idle
    several[IRON], several[JADE], several[INDIGO] = irons, jades, indigos
    return dearest


@fast_kernel
def _with_opening(mind: PlannerMind, basket: int) -> float:
    iron = mind.opening[SEVERAL[IRON, basket], IRON]
    jade = mind.opening[SEVERAL[JADE, basket], JADE]
    indigo = mind.opening[SEVERAL[INDIGO, basket], INDIGO]
    return with_post(mind.matched, basket, (iron, jade, indigo, mind.opening[0, GOODS]), 0)


@fast_kernel
def _with_second_drive(
    state: State,
    rules: Rules,
    mind: PlannerMind,
    first: int,
    basket: int,
    money: int,
    per_tugrik: float,
) -> float:
    best = -UNTHINKABLE
    for field in range(FIELDS):
        fee = mind.toll[field] + rules.step_fee[first, field]
        value = mind.matched[MARGIN + basket + mind.step[field]]
        value += mind.hauled[mind.haul[first] + mind.haul[field]]
        value += mind.parked[field] - fee * per_tugrik
        is_legal = (fee <= money) & leads_to(state, first, field)
        best = max(best, value if is_legal else -UNTHINKABLE)
    return best


@fast_kernel
def best_first_drive(
    state: State, rules: Rules, bot: PlannerWeights, mind: PlannerMind, basket: int
) -> Best:
    """The best drive as the turn's first action, counting the free action that follows it."""
    for haul in (ONE_POST + WAGON_LOAD, ONE_POST + ONE_GOOD, WAGON_LOAD + ONE_GOOD, 2 * ONE_GOOD):
        mind.hauled[haul] = _weigh_haul(state, rules, bot, mind, basket, haul, 0)
    # If the planner triggers the end, it does so first, so that it can choose the other action to
    # suit.
    if mind.nearest == 1:
        for field in range(FIELDS):
            mind.parked[field] -= UNTHINKABLE * mind.ends_at[field]
    best, money, per_tugrik = NO_BEST, state.money[state.seat], coin(bot)
    waiting = _waiting(bot, mind)
    budget, dearest = -1, NEVER  # the money for which the openings were found
    for field in range(FIELDS):
        fee = drive_fee(state, rules, field)
        if fee > money or not is_destination(state, field):
            continue
        left, haul = max(money - fee - mind.price[field], 0), mind.haul[field]
        then = basket + mind.step[field]
        value = mind.matched[MARGIN + then] + mind.hauled[haul] + mind.fallback_gain
        if _hand_with(state, rules, haul) and may(bot, PLACE_POST):
            if min(left, dearest) != budget:
                dearest = _find_openings(state, rules, bot, mind, left)
                budget = min(left, dearest)
            stock = _weigh_haul(state, rules, bot, mind, basket, haul, 1)
            value = max(value, stock + _with_opening(mind, then))
        value += waiting * bot.berths[field]
        if not halts_on(rules, field):
            second = _with_second_drive(state, rules, mind, field, then, left, per_tugrik)
            value = max(value, second)
        value += mind.gain[field] - fee * per_tugrik
        best = higher(best, make_move(rules.visit_kind[field], field), value)
    return best
