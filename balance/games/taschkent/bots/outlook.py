"""What the planner expects: the demand left to it, the sales it can make, and the time it has."""

from balance.engine import Stream, kernel, next_seat, pile_size, uniform
from balance.engine.bits import EMPTY, bit, lowest_bit, without_lowest
from balance.games.taschkent.board import linked_regions
from balance.games.taschkent.bots.mind import PlannerMind, PlannerWeights
from balance.games.taschkent.caravan import NEVER, takings_to_end
from balance.games.taschkent.records import (
    CARDS,
    FIRST_INDIGO,
    GOODS,
    INDIGO,
    IRON,
    IRON_CAMEL,
    JADE,
    JADE_CAMEL,
    NOT_TRIGGERED,
    NOWHERE,
    OF_ALL,
    SECOND_INDIGO,
    SELLING,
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
def draw_taste(rules: Rules, mind: PlannerMind, whim: Stream) -> None:
    mind.has_taste = True
    for region in range(rules.regions):
        for good in range(GOODS):
            mind.taste[region, good] = 1 - _TRIFLE * uniform(whim)


@kernel
def sale_share(state: State, seat: int) -> float:
    """The chance that a given good of the seat is sold at a given post of it."""
    return 1 / max(pile_size(state.goods[seat]), pile_size(state.posts[seat]), 1)


@kernel
def expect_demand(state: State, rules: Rules, bot: PlannerWeights, mind: PlannerMind) -> None:
    demand = mind.demand
    for region in range(rules.regions):
        for good in range(GOODS):
            demand[region, good] = state.demand[region, good]
    rival, contest = state.next_starter, bot.contest
    now = state.market if state.stage == SELLING else NOWHERE  # nobody comes before it there
    for _ in range(rules.players):
        if rival == state.seat:
            contest = bot.late_contest
        else:
            share, goods = contest * sale_share(state, rival), state.goods[rival]
            iron, jade, indigo = share * goods[IRON], share * goods[JADE], share * goods[INDIGO]
            for region in range(rules.regions):
                posts = state.posts[rival, region] * (region != now)
                demand[region, IRON] -= posts * iron
                demand[region, JADE] -= posts * jade
                demand[region, INDIGO] -= posts * indigo
        rival = next_seat(rival, rules)
    for region in range(rules.regions):
        for good in range(GOODS):
            least = _LEAST_SHARE * state.demand[region, good]
            demand[region, good] = max(demand[region, good], least) * mind.taste[region, good]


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
    for good in range(GOODS):
        best = 0.0
        for region in range(rules.regions):
            best = max(best, mind.demand[region, good])
        mind.best_demand[good] = best


@kernel
def expect_time(state: State, rules: Rules, bot: PlannerWeights, mind: PlannerMind) -> None:
    """From the odds of the dice, and from how near the supplies are to running out."""
    if state.trigger != NOT_TRIGGERED:
        mind.later_turns = 1.0 if state.cycle_round < SHORTEST_CYCLE else 0.0
        return
    nearest = NEVER
    for field in (CARDS, IRON_CAMEL, FIRST_INDIGO, JADE_CAMEL, SECOND_INDIGO):
        left = takings_to_end(state, rules, field)
        nearest = min(nearest, left if left else NEVER)
    rounds = bot.rounds_to_come[state.cycle_round] if state.stage < SELLING else 0.0
    pace = bot.pace * rules.players * (GOODS if rules.last_good == OF_ALL else 1)
    is_last = clamp(0.5 + (pace * (rounds + 0.5) - nearest) / _END_BLUR, 0.0, 1.0)
    next_cycle = (1 - is_last) * bot.rounds_to_come[0]
    mind.later_turns = rounds + (next_cycle if state.stage < SELLING else bot.rounds_to_come[0])


@kernel
def price_money(state: State, rules: Rules, bot: PlannerWeights, mind: PlannerMind) -> None:
    worth = bot.thrift
    if only_money_counts(rules):
        worth = 1.0
    elif rules.eliminate_poorest:
        lead = money_lead(state, rules, state.seat) - bot.cushion
        worth *= 1 - bot.worry * clamp(lead / (_WORRY_SALES * rules.sale_price), -1.0, 1.0)
    mind.coin = worth / rules.sale_price
