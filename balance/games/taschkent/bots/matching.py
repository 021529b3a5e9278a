"""What the planner's goods and posts are worth together, on the board as it is.

The tables of `economy.py` value only how many there are. `mind.matched` adds how well the goods
suit the posts. It covers every basket, so trying one more good or post takes only a few look-ups.
"""

import numpy as np

from balance.engine import fast_kernel, pile_size
from balance.engine.bits import EMPTY, bit, lowest_bit, without_lowest
from balance.engine.vectors import (
    QUAD,
    SPAN,
    Vector,
    load_quad,
    load_span,
    maximum,
    store_span,
)
from balance.games.taschkent.bots.economy import table_worth
from balance.games.taschkent.bots.mind import (
    BASKETS,
    MARGIN,
    MOST_ALIKE,
    ONE_OF,
    UNTHINKABLE,
    PlannerMind,
    PlannerWeights,
)
from balance.games.taschkent.bots.outlook import (
    PER_GOOD,
    best_offer,
    counts,
    expect_offers,
    posts_placed,
    total_demand,
)
from balance.games.taschkent.records import GOODS, IRON, Rules, State

_HOLDING = 0.6  # lots that a good and a post keep for a later trade round
_TRADES_FORESEEN = 1.5
_LATER_HARM = 1.5  # the harm done to a rival in each later trade round, against that in the next
_HELD = np.array([np.arange(BASKETS) // one % (MOST_ALIKE + 1) for one in ONE_OF], float)
BASKET_SIZE = _HELD.sum(axis=0).astype("u1")
SEVERAL = (_HELD > 1).astype(float)  # [good, basket]
_NOT_HELD = np.where(_HELD == 0, UNTHINKABLE, 0.0)
# The loss on selling a good, by [has another post in the region, good, basket]. With another post
# there, a second good of a kind fetches one lot less.
SHORTAGE = np.array([_NOT_HELD, _NOT_HELD + SEVERAL])


@fast_kernel
def basket_of(state: State) -> int:
    basket = 0
    for good in range(GOODS):
        basket += ONE_OF[good] * min(state.goods[state.seat, good], MOST_ALIKE)
    return basket


@fast_kernel
def _expect_terms(
    state: State, rules: Rules, bot: PlannerWeights, mind: PlannerMind, start: int, own: Vector
) -> Vector:
    """Do as `expect_offers` does, and fill `mind.terms` for the same regions."""
    behind, unsure = (
        expect_offers(state, rules, mind, start, own),
        (1 - mind.closing) * bot.foresight,
    )
    trust, most = mind.closing + unsure, load_quad(mind.offer[IRON], start)
    sold = mind.unsold_loss - trust * mind.typical
    for good in range(GOODS):
        offer = load_quad(mind.offer[good], start)
        store_span(mind.terms[good], start, offer * trust + sold)
        most = maximum(most, offer)
    store_span(mind.terms[GOODS], start, (most - mind.typical) * unsure)
    return behind


@fast_kernel
def with_post(mind: PlannerMind, basket: int, region: int, is_twin: int) -> float:
    """Return `mind.matched` for one basket, with one more post in the region."""
    cell = MARGIN + basket
    best = mind.matched[cell] + mind.terms[GOODS, region]
    for good in range(GOODS):
        sale = mind.terms[good, region] - SHORTAGE[is_twin, good, basket]
        best = max(best, mind.matched[cell - ONE_OF[good]] + sale)
    return best


@fast_kernel
def _add_post(mind: PlannerMind, region: int, is_twin: int) -> None:
    """Do `with_post` for all baskets. It works downwards, since each needs only smaller ones."""
    for basket in range(BASKETS - SPAN, -1, -SPAN):
        cell = MARGIN + basket
        best = load_span(mind.matched, cell) + mind.terms[GOODS, region]
        for good in range(GOODS):
            sold = load_span(mind.matched, cell - ONE_OF[good]) + mind.terms[good, region]
            best = maximum(best, sold - load_span(SHORTAGE[is_twin, good], basket))
        store_span(mind.matched, cell, best)


@fast_kernel
def _survey_board(state: State, rules: Rules, bot: PlannerWeights, mind: PlannerMind) -> None:
    """Note the demand that is left. As sales use it up, goods and posts are worth less."""
    squares = total = most = 0
    regions = EMPTY
    for region in range(rules.regions):
        for good in range(GOODS):
            lacking = state.demand[region, good]
            mind.demand[good, region] = lacking
            squares, total, most = squares + lacking * lacking, total + lacking, max(most, lacking)
        regions |= bit(region) if state.posts[state.seat, region] else EMPTY
    huts = squares / max(total, 1) + pile_size(state.huts_in_hand) / rules.regions
    mind.most_demand, mind.own_regions = most, regions
    mind.richness = 1 + bot.adapt * (huts / bot.huts - 1)
    mind.typical = mind.richness * bot.hope * bot.huts
    mind.unsold_loss = mind.closing * mind.typical - (mind.closing - mind.ending) * _HOLDING
    mind.table_share = (1 - mind.ending) * mind.richness
    mind.per_sale = mind.ending * mind.typical - mind.unsold_loss


@fast_kernel
def match_goods(state: State, rules: Rules, bot: PlannerWeights, mind: PlannerMind) -> None:
    """Fill `mind.matched`, one post after another."""
    _survey_board(state, rules, bot, mind)
    regions, zeros = mind.own_regions, counts(state.huts, 0) * 0.0
    for basket in range(BASKETS):
        mind.matched[MARGIN + basket] = 0.0
    while regions:
        region, regions = lowest_bit(regions), without_lowest(regions)
        for own in range(state.posts[state.seat, region]):
            _expect_terms(state, rules, bot, mind, region // QUAD * QUAD, zeros + float(own))
            _add_post(mind, region, min(own, 1))
        mind.own_offer[region] = best_offer(state, mind, region)


@fast_kernel
def hut_costs(state: State, start: int) -> Vector:
    """Return `hut_cost` for the four regions from `start` on."""
    return counts(state.huts, start) - counts(state.own_huts[state.seat], start)


@fast_kernel
def price_sites(state: State, rules: Rules, bot: PlannerWeights, mind: PlannerMind) -> None:
    """Fill `mind.site`. A new post can be kept for later cycles, and lowers what rivals get."""
    trades = min(mind.later_trades, _TRADES_FORESEEN)
    lasting, harm = bot.lasting * trades, bot.harm * bot.rivalry * (1 + _LATER_HARM * trades)
    urge = mind.urge * (state.rounds == 1)
    for start in range(0, rules.regions, QUAD):
        behind = _expect_terms(
            state, rules, bot, mind, start, counts(state.posts[state.seat], start)
        )
        huts, posts = counts(state.huts, start), counts(state.all_posts, start)
        demand = huts if rules.clear_huts else total_demand(mind, start) * PER_GOOD
        later = demand - posts * bot.crowd + (1 - mind.typical)  # as in `later_demand`
        site = later * lasting + behind * harm + urge + load_quad(mind.lot, start)
        store_span(mind.site, start, site)
        store_span(mind.post_cost, start, posts + hut_costs(state, start))


@fast_kernel
def stock_worth(
    state: State, bot: PlannerWeights, mind: PlannerMind, goods: int, placed: int, hand: int
) -> float:
    """Return the worth of these numbers of goods and posts, without what `mind.matched` counts."""
    going_on = table_worth(bot, mind.horizon, state.cycle_round, goods, placed, hand)
    return mind.table_share * going_on + mind.per_sale * min(goods, placed)


@fast_kernel
def worth_with(
    state: State, rules: Rules, bot: PlannerWeights, mind: PlannerMind, basket: int, more_posts: int
) -> float:
    """Return the worth of holding this basket, after taking `more_posts` posts from the supply."""
    seat = state.seat
    hand = state.posts_in_hand[seat] + min(more_posts, state.posts_in_supply[seat])
    goods, placed = BASKET_SIZE[basket], posts_placed(state, rules, seat)
    return stock_worth(state, bot, mind, goods, placed, hand) + mind.matched[MARGIN + basket]
