"""What the planner's goods and posts are worth together, on the board as it is.

The tables of `economy.py` value only how many there are. `mind.matched` adds how well the goods
suit the posts. It covers every basket, so trying one more good or post takes only a few look-ups.
"""

import numpy as np

from balance.engine import Array, fast_kernel, pile_size
from balance.engine.bits import EMPTY, bit, lowest_bit, without_lowest
from balance.games.taschkent.bots.economy import table_worth
from balance.games.taschkent.bots.mind import (
    BASKETS,
    MARGIN,
    MOST_ALIKE,
    ONE_INDIGO,
    ONE_IRON,
    ONE_JADE,
    ONE_OF,
    UNTHINKABLE,
    PlannerMind,
    PlannerWeights,
)
from balance.games.taschkent.bots.outlook import (
    best_offer,
    expect_offers,
    later_demand,
    posts_placed,
)
from balance.games.taschkent.records import GOODS, INDIGO, IRON, JADE, Rules, State

Terms = tuple[float, float, float, float]

_HOLDING = 0.6  # lots that a good and a post keep for a later trade round
_TRADES_FORESEEN = 1.5
_LATER_HARM = 1.5  # the harm done to a rival in each later trade round, against that in the next
_HELD = np.array([np.arange(BASKETS) // one % (MOST_ALIKE + 1) for one in ONE_OF], float)
BASKET_SIZE = _HELD.sum(axis=0).astype("u1")
SEVERAL = (_HELD > 1).astype("u1")  # [good, basket]
_NOT_HELD = np.where(_HELD == 0, UNTHINKABLE, 0.0)
# The loss on selling a good, by [has another post in the region, good, basket]. With another post
# there, a second good of a kind fetches one lot less.
_SHORTAGE = np.array([_NOT_HELD, _NOT_HELD + SEVERAL])


@fast_kernel
def basket_of(state: State) -> int:
    basket = 0
    for good in range(GOODS):
        basket += ONE_OF[good] * min(state.goods[state.seat, good], MOST_ALIKE)
    return basket


@fast_kernel
def post_terms(bot: PlannerWeights, mind: PlannerMind, region: int) -> Terms:
    """Return what a post adds to the tables' worth if it sells iron, jade, indigo or nothing."""
    offer, unsure = mind.offer[region], (1 - mind.closing) * bot.foresight
    iron, jade, indigo, trust = offer[IRON], offer[JADE], offer[INDIGO], mind.closing + unsure
    sold = mind.unsold_loss - trust * mind.typical
    idle = unsure * (max(iron, jade, indigo) - mind.typical)
    return sold + trust * iron, sold + trust * jade, sold + trust * indigo, idle


@fast_kernel
def with_post(matched: Array, basket: int, terms: Terms, is_twin: int) -> float:
    iron, jade, indigo, idle = terms
    cell, shortage = MARGIN + basket, _SHORTAGE[is_twin]
    return max(
        matched[cell] + idle,
        matched[cell - ONE_IRON] + iron - shortage[IRON, basket],
        matched[cell - ONE_JADE] + jade - shortage[JADE, basket],
        matched[cell - ONE_INDIGO] + indigo - shortage[INDIGO, basket],
    )


@fast_kernel
def _add_post(bot: PlannerWeights, mind: PlannerMind, region: int, is_twin: int) -> None:
    terms = post_terms(bot, mind, region)
    for basket in range(BASKETS):
        mind.unmatched[MARGIN + basket] = mind.matched[MARGIN + basket]
    for basket in range(BASKETS):
        mind.matched[MARGIN + basket] = with_post(mind.unmatched, basket, terms, is_twin)


@fast_kernel
def _survey_board(state: State, rules: Rules, bot: PlannerWeights, mind: PlannerMind) -> None:
    """Note the demand that is left. As sales use it up, goods and posts are worth less."""
    squares = total = most = 0
    regions = EMPTY
    for region in range(rules.regions):
        for good in range(GOODS):
            lacking = state.demand[region, good]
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
    regions = mind.own_regions
    for basket in range(BASKETS):
        mind.matched[MARGIN + basket] = 0.0
    while regions:
        region, regions = lowest_bit(regions), without_lowest(regions)
        for own in range(state.posts[state.seat, region]):
            expect_offers(state, mind, region, own)
            _add_post(bot, mind, region, min(own, 1))
        mind.own_offer[region] = best_offer(state, mind, region)


@fast_kernel
def price_sites(state: State, rules: Rules, bot: PlannerWeights, mind: PlannerMind) -> None:
    """Fill `mind.site`. A new post can be kept for later cycles, and lowers what rivals get."""
    trades = min(mind.later_trades, _TRADES_FORESEEN)
    lasting, harm = bot.lasting * trades, bot.harm * bot.rivalry * (1 + _LATER_HARM * trades)
    urge = mind.urge * (state.rounds == 1)
    for region in range(rules.regions):
        behind = expect_offers(state, mind, region, state.posts[state.seat, region])
        later = later_demand(state, rules, bot, region) + 1 - mind.typical
        mind.site[region] = lasting * later + harm * behind + urge + mind.lot[region]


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
