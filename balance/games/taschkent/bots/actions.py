"""The planner's best drive, its best post, and the best start to a pair of actions.

A value here is the worth of all its goods and posts afterwards, less what it pays.
"""

from balance.engine import NO_BEST, NO_MOVE, Best, detail_of, fast_kernel, make_move, may
from balance.engine.vectors import (
    Vector,
    as_doubles,
    gather,
    load,
    load_row,
    maximum,
    minimum,
    store,
    store_row,
)
from balance.games.taschkent.board import post_cost
from balance.games.taschkent.bots.matching import (
    BASKET_SIZE,
    SEVERAL,
    SHORTAGE,
    stock_worth,
    with_post,
)
from balance.games.taschkent.bots.mind import (
    ILLEGAL,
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
from balance.games.taschkent.bots.outlook import coin, posts_placed, shortfall
from balance.games.taschkent.bots.values import higher
from balance.games.taschkent.caravan import (
    drive_fee,
    is_destination,
)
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
def weigh_camels(state: State, mind: PlannerMind) -> None:
    _weigh_camel(state, mind, IRON_CAMEL, IRON)
    _weigh_camel(state, mind, FIRST_INDIGO, INDIGO)
    _weigh_camel(state, mind, JADE_CAMEL, JADE)
    _weigh_camel(state, mind, SECOND_INDIGO, INDIGO)


@fast_kernel
def _if_legal(best: Best) -> Best:
    """Return the best move, unless even that is out of reach."""
    return best if best[1] > -ILLEGAL / 2 else NO_BEST


@fast_kernel
def _penalty(cost: int, money: int, is_open: bool) -> float:
    """Return 0 for a move that is open and can be paid for, and otherwise at least ILLEGAL."""
    return ILLEGAL * (max(cost - money, 0) + (not is_open))


@fast_kernel
def weigh_fields(
    state: State, rules: Rules, bot: PlannerWeights, mind: PlannerMind, basket: int
) -> None:
    """Note what a drive to each field would bring now."""
    seat = state.seat
    toll = as_doubles(load(state.drivers)) - load_row(bot.stands_on, 1 + state.driver[seat])
    lacking = toll + as_doubles(load(mind.price)) - float(state.money[seat])
    extra = load(mind.extra)
    gain = extra - extra * minimum(maximum(lacking, 0.0), 1.0)
    gain = gain + (load(mind.field_lot) - load(bot.barred))
    store(mind.toll, toll)
    store(mind.gain, gain)
    store(mind.parked, gain + load(bot.berths) * _waiting(bot, mind))
    weigh_camels(state, mind)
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
            value = with_post(mind, basket, region, min(state.posts[seat, region], 1))
            value += stock + mind.site[region] - cost * coin(bot)
            value -= _penalty(cost, state.money[seat], True)
            best = higher(best, make_move(kind, region), value)
    return _if_legal(best)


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
        value -= _penalty(fee, state.money[state.seat], is_destination(state, field))
        move = make_move(PLAY_FREE_DRIVE if free else rules.visit_kind[field], field)
        best = higher(best, move, value)
    return _if_legal(best)


@fast_kernel
def _weigh_pairs(
    state: State, rules: Rules, bot: PlannerWeights, mind: PlannerMind, basket: int
) -> None:
    """Add the hauls of two drives to `mind.hauled`, and fill `mind.placing` for those of one."""
    for haul in (ONE_POST + WAGON_LOAD, ONE_POST + ONE_GOOD, WAGON_LOAD + ONE_GOOD, 2 * ONE_GOOD):
        mind.hauled[haul] = _weigh_haul(state, rules, bot, mind, basket, haul, 0)
    for haul in (0, ONE_POST, WAGON_LOAD, ONE_GOOD):
        placing = min(_hand_with(state, rules, haul), 1) * may(bot, PLACE_POST)
        worth = _weigh_haul(state, rules, bot, mind, basket, haul, placing)
        mind.placing[haul] = worth - ILLEGAL * (1 - placing)


@fast_kernel
def _after_selling(mind: PlannerMind, basket: int, good: int) -> tuple[Vector, Vector]:
    """Return `mind.matched` after each drive and a sale of the good, and 1 if it held several."""
    steps = load(mind.step)
    worth = gather(mind.matched, MARGIN + basket - ONE_OF[good], steps)
    return worth - gather(SHORTAGE[0, good], basket, steps), gather(SEVERAL[good], basket, steps)


@fast_kernel
def _then_post(
    state: State, rules: Rules, bot: PlannerWeights, mind: PlannerMind, basket: int, staying: Vector
) -> Vector:
    """Fill `mind.then_post` as `with_post` would. Returns the best worth after each first drive."""
    steps, left, cell, terms = load(mind.step), load(mind.left), MARGIN + basket, mind.terms
    stock = gather(mind.placing, 0, load(mind.haul)) + staying
    idle, best = gather(mind.matched, cell, steps), stock - ILLEGAL
    iron, irons = _after_selling(mind, basket, IRON)
    jade, jades = _after_selling(mind, basket, JADE)
    indigo, indigos = _after_selling(mind, basket, INDIGO)
    for region in range(rules.regions):
        twin, cost = float(min(state.posts[state.seat, region], 1)), mind.post_cost[region]
        value = maximum(idle + terms[GOODS, region], iron + terms[IRON, region] - irons * twin)
        value = maximum(value, jade + terms[JADE, region] - jades * twin)
        value = maximum(value, indigo + terms[INDIGO, region] - indigos * twin)
        value = value + stock + (mind.site[region] - cost * coin(bot))
        value = value + minimum(left - cost, 0.0) * ILLEGAL
        store_row(mind.then_post, region, value)
        best = maximum(best, value)
    return best


@fast_kernel
def _then_drive(bot: PlannerWeights, mind: PlannerMind, basket: int, best: Vector) -> Vector:
    """Fill `mind.then_drive`. Returns `best`, raised wherever a second drive is better."""
    steps, hauls, left = load(mind.step), load(mind.haul), load(mind.left)
    for field in range(FIELDS):
        fees = load_row(bot.second_fees, field) + mind.toll[field]
        value = gather(mind.matched, MARGIN + basket + mind.step[field], steps)
        value = value + gather(mind.hauled, mind.haul[field], hauls) + mind.parked[field]
        value = value - fees * coin(bot) - shortfall(fees, left)
        store_row(mind.then_drive, field, value)
        best = maximum(best, value)
    return best


@fast_kernel
def _start(field: int, money: int) -> int:
    return money * FIELDS + field


@fast_kernel
def _note_sequel(rules: Rules, mind: PlannerMind, first: int) -> None:
    best: Best = int(mind.fallback), mind.then_fallback[first], 1
    for region in range(rules.regions):
        best = higher(best, make_move(PLACE_POST, region), mind.then_post[region, first])
    for field in range(FIELDS):
        move = make_move(rules.visit_kind[field], field)
        best = higher(best, move, mind.then_drive[field, first])
    mind.sequel, mind.sequel_start = best[0], _start(first, int(mind.left[first]))


@fast_kernel
def best_first_drive(
    state: State, rules: Rules, bot: PlannerWeights, mind: PlannerMind, basket: int
) -> Best:
    """Return the best drive as the turn's first action, counting the free action that follows it.

    All first drives are weighed at once, as the places of a vector. The free action is noted as
    `mind.sequel`, unless the end is one taking away or bans leave it no good choice.
    """
    if state.halted:
        return NO_BEST
    _weigh_pairs(state, rules, bot, mind, basket)
    # If the planner triggers the end, it does so first, so that it can choose the other action to
    # suit.
    if mind.nearest == 1:
        for field in range(FIELDS):
            mind.parked[field] -= UNTHINKABLE * mind.ends_at[field]
    money, staying = float(state.money[state.seat]), load(bot.berths) * _waiting(bot, mind)
    fees = load_row(bot.first_fees, 1 + state.driver[state.seat]) + as_doubles(load(state.drivers))
    store(mind.left, maximum((fees + as_doubles(load(mind.price))) * -1.0 + money, 0.0))
    worth = gather(mind.matched, MARGIN + basket, load(mind.step))
    worth = worth + gather(mind.hauled, 0, load(mind.haul)) + mind.fallback_gain + staying
    store(mind.then_fallback, worth)
    worth = maximum(worth, _then_post(state, rules, bot, mind, basket, staying))
    worth = _then_drive(bot, mind, basket, worth) + load(mind.gain)
    store(mind.turn_worth, worth - fees * coin(bot) - shortfall(fees, money))
    best = NO_BEST
    for field in range(FIELDS):
        best = higher(best, make_move(rules.visit_kind[field], field), mind.turn_worth[field])
    if mind.nearest > 1 and best[1] > -UNTHINKABLE / 2:
        _note_sequel(rules, mind, detail_of(best[0]))
    return _if_legal(best)


@fast_kernel
def planned_sequel(state: State, mind: PlannerMind) -> int:
    """Return the free action that it chose with its first drive, or NO_MOVE to think again."""
    start = _start(state.driver[state.seat], state.money[state.seat])
    return mind.sequel if mind.sequel_start == start and not state.card_played else NO_MOVE
