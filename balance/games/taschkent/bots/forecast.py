"""The rest of a trade round, walked through sale by sale from what lies open on the table."""

import numpy as np

from balance.engine import Array, fast_kernel, next_seat
from balance.engine.bits import lowest_bit, without_lowest
from balance.games.taschkent.board import has_links, linked_regions
from balance.games.taschkent.bots.mind import PlannerMind, PlannerWeights
from balance.games.taschkent.records import (
    GOODS,
    INDIGO,
    IRON,
    JADE,
    MAX_PLAYERS,
    MAX_REGIONS,
    NO_GOOD,
    NOT_TRIGGERED,
    Rules,
    State,
)

_PARTS = 100  # the parts of a lot. Whole numbers need no branches, which could not be predicted
_PLACES = 4  # room for a good's rank, or its number, in a key
# The reluctance to sell the last good of a kind, in per cent of what it fetches further on
_RELUCTANCE = 45
_SHORT_RELUCTANCE = 90  # the reluctance of a seat that has later posts for all its goods


@fast_kernel
def survey_market(state: State, rules: Rules, bot: PlannerWeights, mind: PlannerMind) -> None:
    """Note what does not depend on this sale: the later markets, and unsold goods' worth."""
    for seat in range(MAX_PLAYERS):
        iron = jade = indigo = later = 0
        for region in range(rules.regions - 1, state.market - 1, -1):
            row, lots, posts = (
                mind.later[region, seat],
                state.demand[region],
                state.posts[seat, region],
            )
            row[IRON], row[JADE], row[INDIGO], row[GOODS] = iron, jade, indigo, later
            has_post, later = min(posts, 1), later + posts
            iron, jade = max(iron, lots[IRON] * has_post), max(jade, lots[JADE] * has_post)
            indigo = max(indigo, lots[INDIGO] * has_post)
    iron = jade = indigo = 0
    for region in range(rules.regions if state.trigger == NOT_TRIGGERED else 0):
        lots = state.demand[region]
        iron, jade, indigo = max(iron, lots[IRON]), max(jade, lots[JADE]), max(indigo, lots[INDIGO])
    unsold, patience = mind.unsold, bot.patience
    unsold[IRON], unsold[JADE], unsold[INDIGO] = patience * iron, patience * jade, patience * indigo
    for good in range(GOODS):
        mind.least[good] = int(_PARTS * unsold[good])


@fast_kernel
def outlet(state: State, demand: Array, market: int, good: int) -> int:
    """Return the region in reach of the market where most huts lack the good."""
    region, others = market, linked_regions(state, market, good)
    while others:
        other, others = lowest_bit(others), without_lowest(others)
        if demand[other, good] > demand[region, good]:
            region = other
    return region


@fast_kernel
def _likely_good(state: State, mind: PlannerMind, seat: int, market: int) -> int:
    """The good that a seat will likely sell: the most wanted here, unless it is needed later."""
    ahead, later = mind.ahead, mind.later[market, seat]
    goods, is_linked, best = ahead.goods[seat], has_links(state, market), 0
    has_surplus = goods[IRON] + goods[JADE] + goods[INDIGO] > later[GOODS]
    for good in range(GOODS):
        reluctance = _RELUCTANCE * (goods[good] == 1) if has_surplus else _SHORT_RELUCTANCE
        region = outlet(state, ahead.demand, market, good) if is_linked else market
        gain = _PARTS * ahead.demand[region, good] - max(reluctance * later[good], mind.least[good])
        key = (gain * _PLACES + mind.rank[market, good]) * _PLACES + good
        best = max(best, key * (goods[good] > 0))
    return best % _PLACES if best >= _PLACES * _PLACES else NO_GOOD


@fast_kernel
def _book_sale(state: State, mind: PlannerMind, seat: int, market: int, good: int) -> None:
    """Enter a sale into the forecast. NO_GOOD is a pass."""
    ahead = mind.ahead
    if good <= NO_GOOD:
        ahead.posts[seat] = 0
        return
    region = outlet(state, ahead.demand, market, good)
    lots = ahead.demand[region, good]
    ahead.lots[seat] += lots
    ahead.demand[region, good] -= 1
    ahead.goods[seat, good] -= 1
    ahead.posts[seat] -= 1
    ahead.seller[ahead.sales], ahead.lacking[ahead.sales] = seat, lots
    ahead.sales += 1


@fast_kernel
def _first_waiting(waiting: int, seat: int) -> int:
    """Return the first seat in the set `waiting`, going round the table from `seat`."""
    twice = waiting | waiting << MAX_PLAYERS
    return (seat + lowest_bit(np.uint64(twice >> seat))) & (MAX_PLAYERS - 1)


@fast_kernel
def forecast(state: State, rules: Rules, mind: PlannerMind, good: int) -> None:
    """Fill `mind.ahead` with the rest of the trade round, starting with its own sale of `good`."""
    ahead, seat, now = mind.ahead, state.seat, max(state.market, 0)
    for region in range(MAX_REGIONS):
        for kind in range(GOODS):
            ahead.demand[region, kind] = state.demand[region, kind]
    for other in range(MAX_PLAYERS):
        ahead.lots[other], ahead.posts[other] = 0, state.posts[other, now]
        for kind in range(GOODS):
            ahead.goods[other, kind] = state.goods[other, kind]
    ahead.sales = 0
    _book_sale(state, mind, seat, now, good)
    seat = next_seat(seat, rules)
    for market in range(now, rules.regions):
        waiting = 0  # a bit for each seat with a post
        for other in range(MAX_PLAYERS):
            if market > now:
                ahead.posts[other] = state.posts[other, market]
            waiting |= (ahead.posts[other] > 0) << other
        while waiting:
            seat = _first_waiting(waiting, seat)
            _book_sale(state, mind, seat, market, _likely_good(state, mind, seat, market))
            waiting ^= (ahead.posts[seat] == 0) << seat
            seat += 1
        seat = state.starter
