"""What the planner expects: the time it has, what rivals will sell, and the demand left to it."""

from balance.engine import Array, Stream, fast_kernel, pile_size, uniform
from balance.engine.vectors import (
    QUAD,
    Vector,
    as_doubles,
    load_quad,
    maximum,
    minimum,
    store_span,
)
from balance.games.taschkent.board import has_any_link
from balance.games.taschkent.bots.mind import HORIZONS, ILLEGAL, PlannerMind, PlannerWeights
from balance.games.taschkent.caravan import NEVER, SUPPLY_FIELDS, takings_to_end
from balance.games.taschkent.records import (
    FIELDS,
    GOODS,
    INDIGO,
    IRON,
    JADE,
    MAX_LINKS,
    MAX_PLAYERS,
    NOT_TRIGGERED,
    NOWHERE,
    SHORTEST_CYCLE,
    Rules,
    State,
)

_TRIFLE = 1e-3
_SUDDEN = 0.65  # the chance that a seat takes the very last of a supply
_MOST_SUDDEN = 0.9  # the chance that any of several does
_DELAY = 1.9  # half rounds for which the last of a supply tend to be left lying
# The least share of a demand that the planner hopes for, however many rivals there are
_LEAST_SHARE = 0.3
_TILT = 0.7  # how much likelier rivals are to sell a good for each lot that it fetches more
PER_GOOD = 1 / GOODS


@fast_kernel
def clamp(value: float, low: float, high: float) -> float:
    return min(max(value, low), high)


@fast_kernel
def coin(bot: PlannerWeights) -> float:
    """Return what a Tugrik is worth, in lots."""
    return bot.thrift * bot.lots_per_tugrik


@fast_kernel
def shortfall(costs: Vector, money: Vector | float) -> Vector:
    """Return 0 at each place where the money covers the cost, and elsewhere at least ILLEGAL."""
    return maximum(costs - money, 0.0) * ILLEGAL


@fast_kernel
def draw_taste(rules: Rules, bot: PlannerWeights, mind: PlannerMind, whim: Stream) -> None:
    """Draw the planner's random preferences for this game.

    Without them all games open alike, and a tiny change of rules can flip them all.
    """
    mind.has_taste, mind.urge = True, bot.temper * (uniform(whim) - 0.5)
    for index in range(max(rules.regions, FIELDS)):
        mind.lot[index] = (_TRIFLE + bot.whimsy) * (uniform(whim) - 0.5)
    for field in range(FIELDS):
        mind.field_lot[field] = mind.lot[field]
    for region in range(rules.regions):
        for good in range(GOODS):
            mind.taste[good, region] = 1 - _TRIFLE * uniform(whim)
        for good in range(GOODS):
            for other in range(GOODS):
                mind.rank[region, good] += mind.taste[good, region] > mind.taste[other, region]


@fast_kernel
def posts_placed(state: State, rules: Rules, seat: int) -> int:
    return rules.posts - state.posts_in_hand[seat] - state.posts_in_supply[seat]


@fast_kernel
def turns_until(state: State, rules: Rules, seat: int) -> int:
    wait = seat - state.seat
    return wait + rules.players * (wait < 0)


@fast_kernel
def nearest_end(state: State, rules: Rules) -> int:
    nearest = NEVER
    for field in SUPPLY_FIELDS:
        left = takings_to_end(state, rules, field)
        nearest = min(nearest, left if left else NEVER)
    return nearest


@fast_kernel
def horizon_for(rules: Rules, bot: PlannerWeights, takings: float) -> int:
    return int(clamp(2 * takings / (bot.pace * rules.players) + _DELAY, 1.0, HORIZONS - 1.0))


@fast_kernel
def expect_time(state: State, rules: Rules, bot: PlannerWeights, mind: PlannerMind) -> None:
    """Estimate the time left, from the odds of the dice and from the supplies that remain."""
    now, to_move = state.cycle_round, turns_until(state, rules, state.starter - 1)
    horizon, nearest, ending = 0, NEVER, 1.0 * (now >= SHORTEST_CYCLE)
    if state.trigger == NOT_TRIGGERED:
        nearest = nearest_end(state, rules)
        horizon = horizon_for(rules, bot, nearest - bot.pace * to_move)
        ending *= min(_SUDDEN * to_move / (nearest * nearest), _MOST_SUDDEN)
    mind.horizon, mind.nearest, mind.to_move = horizon, nearest, to_move
    mind.ending, mind.closing = ending, ending + (1 - ending) * bot.trade_chance[now]
    mind.later_turns = (1 - ending) * bot.turns_left[horizon, now]
    mind.later_trades = (1 - ending) * (bot.trades_left[horizon, now] - 1)


@fast_kernel
def watch_rivals(state: State, rules: Rules, mind: PlannerMind) -> None:
    """Estimate the demand that each rival's posts will take.

    A rival is assumed to fetch a good in each turn left, and to spread its goods over its posts.
    """
    first = turns_until(state, rules, state.next_starter)
    for rival in range(rules.players):
        wait = turns_until(state, rules, rival)
        fetched = (wait <= mind.to_move) + 1 - mind.closing
        goods = pile_size(state.goods[rival]) + fetched
        share = (wait > 0) / max(goods, posts_placed(state, rules, rival), 1)
        for good in range(GOODS):
            mind.threat[rival, good] = share * (state.goods[rival, good] + fetched * PER_GOOD)
        mind.is_ahead[rival] = (first > 0) & (wait >= first)


@fast_kernel
def rival_posts(state: State, region: int) -> int:
    return state.all_posts[region] - state.posts[state.seat, region]


@fast_kernel
def later_demand(state: State, rules: Rules, bot: PlannerWeights, region: int) -> float:
    """Return the region's expected demand for any one good, in the trade rounds after the next."""
    lacking = GOODS * state.huts[region] if rules.clear_huts else pile_size(state.demand[region])
    return lacking * PER_GOOD - bot.crowd * state.all_posts[region]


@fast_kernel
def counts(row: Array, start: int) -> Vector:
    """Return a count for each of the four regions from `start` on, as floats."""
    return as_doubles(load_quad(row, start))


@fast_kernel
def total_demand(mind: PlannerMind, start: int) -> Vector:
    iron, jade = load_quad(mind.demand[IRON], start), load_quad(mind.demand[JADE], start)
    return iron + jade + load_quad(mind.demand[INDIGO], start)


@fast_kernel
def _offer_across_links(state: State, rules: Rules, mind: PlannerMind, start: int) -> None:
    for link in range(GOODS * MAX_LINKS):
        border, good = state.link_border[link], link // MAX_LINKS
        for end in range(0 if border == NOWHERE else 2):
            region, other = rules.border_ends[border, end], rules.border_ends[border, 1 - end]
            if not start <= region < start + QUAD:
                continue
            lots = demand_across(state, region, other, good)
            lots -= 2 * mind.lost[good, region]  # rivals use the link too
            mind.offer[good, region] = max(
                mind.offer[good, region], lots * mind.taste[good, region]
            )


@fast_kernel
def expect_offers(state: State, rules: Rules, mind: PlannerMind, start: int, own: Vector) -> Vector:
    """Note what a post would fetch in the four regions from `start` on, after `own` of its posts
    have sold there.

    Returns how many other posts there would sell after it.
    """
    iron = jade = indigo = own * 0.0
    behind = counts(state.all_posts, start)
    for rival in range(MAX_PLAYERS):
        ahead = minimum(counts(state.posts[rival], start), own + mind.is_ahead[rival])
        iron = iron + ahead * mind.threat[rival, IRON]
        jade = jade + ahead * mind.threat[rival, JADE]
        indigo = indigo + ahead * mind.threat[rival, INDIGO]
        behind = behind - ahead
    store_span(mind.lost[IRON], start, iron)
    store_span(mind.lost[JADE], start, jade)
    store_span(mind.lost[INDIGO], start, indigo)
    usual = total_demand(mind, start) * (-_TILT * PER_GOOD) + 1.0
    for good in range(GOODS):
        lacking = load_quad(mind.demand[good], start)
        sold = load_quad(mind.lost[good], start) * maximum(usual + lacking * _TILT, 0.0)
        left_over = maximum(lacking - sold, lacking * _LEAST_SHARE)
        store_span(mind.offer[good], start, left_over * load_quad(mind.taste[good], start))
    if has_any_link(state):
        _offer_across_links(state, rules, mind, start)
    return behind


@fast_kernel
def demand_across(state: State, region: int, other: int, good: int) -> float:
    """Return the demand that is left in the neighbour `other` when the region's turn comes."""
    return state.demand[other, good] - (other < region) * state.all_posts[other] * PER_GOOD


@fast_kernel
def best_offer(state: State, mind: PlannerMind, region: int) -> float:
    """The most that a post in the region would fetch, for a good that it has or may yet get."""
    best = 0.0
    for good in range(GOODS):
        chance = 1 - mind.closing * max(1 - state.goods[state.seat, good], 0)
        best = max(best, chance * mind.offer[good, region])
    return best
