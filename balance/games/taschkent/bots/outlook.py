"""What the planner expects: the demand left to it, the sales it can make, and the time it has."""

from balance.engine import Stream, kernel, next_seat, pile_size, uniform
from balance.engine.bits import EMPTY, bit, lowest_bit, without_lowest
from balance.games.taschkent.board import linked_regions
from balance.games.taschkent.bots.mind import PlannerMind, PlannerWeights
from balance.games.taschkent.caravan import NEVER, SUPPLY_FIELDS, takings_to_end
from balance.games.taschkent.records import (
    CARDS,
    GOODS,
    INDIGO,
    IRON,
    JADE,
    MAX_PLAYERS,
    NOT_TRIGGERED,
    OF_ALL,
    SHORTEST_CYCLE,
    Rules,
    State,
)
from balance.games.taschkent.scoring import money_lead, only_money_counts

_TRIFLE = 1e-3
_LEAST_SHARE = 0.3  # of a demand, that it hopes for however many rivals there are
_END_BLUR = 3.0  # takings over which the end goes from unlikely to likely
_WORRY_SALES = 2  # a lead of the price of so many huts is comfortable


@kernel
def clamp(value: float, low: float, high: float) -> float:
    return min(max(value, low), high)


@kernel
def draw_taste(rules: Rules, bot: PlannerWeights, mind: PlannerMind, whim: Stream) -> None:
    """Without whimsy all games open alike, and a tiny change of rules can flip them all."""
    mind.has_taste = True
    for index in range(len(mind.lot)):
        mind.lot[index] = (_TRIFLE + bot.whimsy) * (uniform(whim) - 0.5)
    for region in range(rules.regions):
        for good in range(GOODS):
            mind.taste[region, good] = 1 - _TRIFLE * uniform(whim)


@kernel
def watch_rivals(state: State, rules: Rules, bot: PlannerWeights, mind: PlannerMind) -> None:
    """Each rival is taken to spread its goods evenly over its posts."""
    mind.poorest = state.money[state.seat] - money_lead(state, rules, state.seat)
    mind.closing = bot.trade_chance[state.cycle_round]
    if state.trigger != NOT_TRIGGERED and state.cycle_round >= SHORTEST_CYCLE:
        mind.closing = 1.0
    rival, contest = state.next_starter, bot.contest
    for _ in range(rules.players):
        goods, posts = pile_size(state.goods[rival]), pile_size(state.posts[rival])
        mind.ready[rival] = min(goods, posts)
        share = 0.0
        if rival == state.seat:
            contest = bot.late_contest
        else:
            share = 1 / max(goods, posts, 1)
        for good in range(GOODS):
            mind.threat[rival, good] = contest * share * state.goods[rival, good]
        rival = next_seat(rival, rules)


@kernel
def _demand_left(state: State, mind: PlannerMind, region: int, good: int, lost: float) -> float:
    lacking = state.demand[region, good]
    return max(lacking - lost, _LEAST_SHARE * lacking) * mind.taste[region, good]


@kernel
def expect_demand(state: State, rules: Rules, mind: PlannerMind) -> None:
    for region in range(rules.regions):
        iron = jade = indigo = 0.0
        for rival in range(MAX_PLAYERS):
            posts, threat = float(state.posts[rival, region]), mind.threat[rival]
            iron += posts * threat[IRON]
            jade += posts * threat[JADE]
            indigo += posts * threat[INDIGO]
        mind.demand[region, IRON] = _demand_left(state, mind, region, IRON, iron)
        mind.demand[region, JADE] = _demand_left(state, mind, region, JADE, jade)
        mind.demand[region, INDIGO] = _demand_left(state, mind, region, INDIGO, indigo)


@kernel
def best_outlet(state: State, mind: PlannerMind, post: int, good: int) -> tuple[float, int]:
    """(lots, region) of the best sale of a good from a post's region."""
    lots, region = mind.demand[post, good], post
    others = linked_regions(state, post, good)
    while others:
        other, others = lowest_bit(others), without_lowest(others)
        if mind.demand[other, good] > lots:
            lots, region = mind.demand[other, good], other
    return lots, region


@kernel
def _plan_next_sale(state: State, mind: PlannerMind) -> bool:
    best, best_post, best_good, best_region = 0.0, 0, 0, 0
    posts = mind.idle_regions
    while posts:
        post, posts = lowest_bit(posts), without_lowest(posts)
        for good in range(GOODS):
            lots, region = best_outlet(state, mind, post, good)
            if lots * (mind.spare[good] > 0) > best:
                best, best_post, best_good, best_region = lots, post, good, region
    if best == 0:
        return False
    sale = mind.sales
    mind.sale_post[sale], mind.sale_region[sale] = best_post, best_region
    mind.sale_good[sale], mind.sale_lots[sale] = best_good, best
    mind.sales += 1
    mind.demand[best_region, best_good] = max(best - 1, 0.0)
    mind.spare[best_good] -= 1
    mind.idle[best_post] -= 1
    mind.spare_goods -= 1
    mind.idle_posts -= 1
    if mind.idle[best_post] == 0:
        mind.idle_regions &= ~bit(best_post)
    return True


@kernel
def plan_sales(state: State, rules: Rules, mind: PlannerMind) -> None:
    """Match goods to posts, the best sale first."""
    regions, posts = EMPTY, 0
    for region in range(rules.regions):
        here = state.posts[state.seat, region]
        mind.idle[region] = here
        posts += here
        regions |= bit(region) if here else EMPTY
    for good in range(GOODS):
        mind.spare[good] = state.goods[state.seat, good]
    mind.idle_regions, mind.idle_posts = regions, posts
    mind.sales, mind.spare_goods = 0, pile_size(mind.spare)
    while mind.spare_goods and mind.idle_posts and _plan_next_sale(state, mind):
        pass
    iron = jade = indigo = 0.0
    for region in range(rules.regions):
        lots = mind.demand[region]
        iron, jade, indigo = max(iron, lots[IRON]), max(jade, lots[JADE]), max(indigo, lots[INDIGO])
    mind.best_demand[IRON], mind.best_demand[JADE], mind.best_demand[INDIGO] = iron, jade, indigo


@kernel
def expect_time(state: State, rules: Rules, bot: PlannerWeights, mind: PlannerMind) -> None:
    """From the odds of the dice, and from how near the supplies are to running out."""
    if state.trigger != NOT_TRIGGERED:
        mind.later_turns = 1.0 if state.cycle_round < SHORTEST_CYCLE else 0.0
        return
    nearest = float(NEVER)
    for field in SUPPLY_FIELDS:
        left = takings_to_end(state, rules, field)
        kinds = GOODS if rules.last_good == OF_ALL and field != CARDS else 1  # emptied together
        nearest = min(nearest, (left if left else NEVER) / kinds)
    rounds = bot.rounds_to_come[state.cycle_round]
    pace = bot.pace * rules.players
    is_last = clamp(0.5 + (pace * (rounds + 0.5) - nearest) / _END_BLUR, 0.0, 1.0)
    mind.later_turns = rounds + (1 - is_last) * bot.rounds_to_come[0]


@kernel
def price_money(state: State, rules: Rules, bot: PlannerWeights, mind: PlannerMind) -> None:
    worth = bot.thrift
    if only_money_counts(rules):
        worth = 1.0
    elif rules.eliminate_poorest:
        lead = state.money[state.seat] - mind.poorest - bot.cushion
        worth *= 1 - bot.worry * clamp(lead / (_WORRY_SALES * rules.sale_price), -1.0, 1.0)
    mind.coin = worth / rules.sale_price
