"""The rest of a trade round, walked through sale by sale from what lies open on the table."""

from balance.engine import kernel, next_seat
from balance.engine.bits import EMPTY, bit, lowest_bit, without_lowest
from balance.games.taschkent.board import linked_regions
from balance.games.taschkent.bots.mind import Forecast, PlannerMind, PlannerWeights
from balance.games.taschkent.records import (
    GOODS,
    MAX_PLAYERS,
    MAX_REGIONS,
    NO_GOOD,
    NOT_TRIGGERED,
    Rules,
    State,
)

_RELUCTANCE = 0.5  # to sell the last good of a kind, as a share of what it fetches further on
_SHORT_RELUCTANCE = 0.9  # the same for a seat that has later posts for all its goods


@kernel
def survey_market(state: State, rules: Rules, bot: PlannerWeights, mind: PlannerMind) -> None:
    """What holds whichever good it sells now."""
    for seat in range(rules.players):
        regions = EMPTY
        for region in range(state.market, rules.regions):
            regions |= bit(region) if state.posts[seat, region] else EMPTY
        mind.markets[seat] = regions
    goes_on = state.trigger == NOT_TRIGGERED
    for good in range(GOODS):
        most = 0
        for region in range(rules.regions):
            most = max(most, state.demand[region, good])
        mind.best_demand[good] = most
        mind.unsold[good] = goes_on * (bot.patience * most + bot.post_patience)


@kernel
def begin_forecast(state: State, ahead: Forecast) -> None:
    for region in range(MAX_REGIONS):
        for good in range(GOODS):
            ahead.demand[region, good] = state.demand[region, good]
    for seat in range(MAX_PLAYERS):
        ahead.lots[seat] = 0
        ahead.posts[seat] = state.posts[seat, state.market]
        for good in range(GOODS):
            ahead.goods[seat, good] = state.goods[seat, good]
    ahead.gain = 0.0


@kernel
def outlet(state: State, ahead: Forecast, market: int, good: int) -> int:
    """The region in reach of the market where most huts lack the good."""
    region, others = market, linked_regions(state, market, good)
    while others:
        other, others = lowest_bit(others), without_lowest(others)
        if ahead.demand[other, good] > ahead.demand[region, good]:
            region = other
    return region


@kernel
def book_sale(state: State, mind: PlannerMind, seat: int, market: int, good: int) -> None:
    """NO_GOOD is a pass."""
    ahead = mind.ahead
    if good == NO_GOOD:
        ahead.posts[seat] = 0
        return
    region = outlet(state, ahead, market, good)
    lots = ahead.demand[region, good]
    ahead.lots[seat] += lots
    ahead.gain += (lots - mind.unsold[good]) * (seat == state.seat)
    ahead.demand[region, good] -= 1
    ahead.goods[seat, good] -= 1
    ahead.posts[seat] -= 1


@kernel
def _likely_good(state: State, mind: PlannerMind, seat: int, market: int) -> int:
    """The one most wanted here, unless the seat needs it further on."""
    ahead, later = mind.ahead, mind.markets[seat] & ~(bit(market + 1) - bit(0))
    goods = ahead.goods[seat]
    surplus = goods[0] + goods[1] + goods[2]
    iron = jade = indigo = 0
    while later:
        region, later = lowest_bit(later), without_lowest(later)
        surplus -= state.posts[seat, region]
        lots = ahead.demand[region]
        iron, jade, indigo = max(iron, lots[0]), max(jade, lots[1]), max(indigo, lots[2])
    best, choice = 0.0, NO_GOOD
    for good, further in enumerate((iron, jade, indigo)):
        reluctance = _RELUCTANCE * (goods[good] == 1) if surplus > 0 else _SHORT_RELUCTANCE
        lots_here = (
            ahead.demand[outlet(state, ahead, market, good), good] * mind.taste[market, good]
        )
        gain = (lots_here - max(reluctance * further, mind.unsold[good])) * (goods[good] > 0)
        choice, best = good if gain > best else choice, max(gain, best)
    return choice


@kernel
def finish_forecast(state: State, rules: Rules, mind: PlannerMind) -> None:
    """From the next seat on."""
    ahead, seat = mind.ahead, next_seat(state.seat, rules)
    for market in range(state.market, rules.regions):
        waiting = 0
        for other in range(MAX_PLAYERS):
            if market > state.market:
                ahead.posts[other] = state.posts[other, market]
            waiting += ahead.posts[other]
        while waiting:
            before = ahead.posts[seat]
            if before:
                book_sale(state, mind, seat, market, _likely_good(state, mind, seat, market))
                waiting -= before - ahead.posts[seat]
            seat = next_seat(seat, rules)
        seat = state.starter
