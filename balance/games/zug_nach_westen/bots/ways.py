"""The cheapest ways to Kansas City, found by one search from each end.

Together the two give the price of the best way through any tile, however it were turned. A search
makes all ways one tile longer at a time, on the whole board at once, until none gets cheaper.
"""

from typing import Any

import numpy as np

from balance.engine import fast_kernel, may
from balance.games.zug_nach_westen.bots.lanes import (
    Price,
    cross_edges,
    lane_of,
    least,
    least_sum,
    side_by_side,
)
from balance.games.zug_nach_westen.bots.mind import FAR, PlannerMind, PlannerWeights, Ways
from balance.games.zug_nach_westen.bots.prices import (
    in_prices,
    price_if_allowed,
    waiting_price,
    with_a_neighbour,
)
from balance.games.zug_nach_westen.laying import land_edges
from balance.games.zug_nach_westen.records import (
    ALL_EDGES,
    EDGES,
    FERRY,
    PENINSULA,
    RIVER,
    STRAIGHT_BRIDGE,
    SWAP,
    TURN,
    Rules,
    State,
    has,
    is_station,
    pattern_of,
    rotated,
)

_AS_CHEAP = 2  # a way dearer by this much is as good as the cheapest

# How a locomotive can set out: its track, the edges to which it can be turned, and that price
Start = tuple[int, int, int]


@fast_kernel
def start_at(
    state: State, rules: Rules, bot: PlannerWeights, cell: int, track: int, waiting: int
) -> Start:
    edges, kind = ALL_EDGES * (not is_station(rules, cell)), TURN
    if state.bank[cell] == RIVER:
        land = land_edges(state, rules, cell)
        if pattern_of(state.face[cell]) == PENINSULA:
            edges, kind = with_a_neighbour(land), FERRY
        else:
            edges = land & rotated(land, EDGES // 2)
    return int(track), edges, price_if_allowed(bot, kind, bot.turn_price) + waiting


@fast_kernel
def own_start(
    state: State, rules: Rules, bot: PlannerWeights, mind: PlannerMind, cell: int, track: int
) -> Start:
    """How its own locomotive can set out. A shared tile cannot be turned until the other leaves."""
    waiting = waiting_price(state, bot) if mind.occupied[cell] else 0
    return start_at(state, rules, bot, cell, track, waiting)


@fast_kernel
def _price_to_leave(start: Start, edge: int) -> int:
    track, turned, turn = start
    return 0 if has(track, edge) else turn if has(turned, edge) else FAR


@fast_kernel
def price_from(mind: PlannerMind, lane: int, start: Start) -> int:
    """The price from a stop to Kansas City."""
    best = FAR
    for edge in range(EDGES):
        best = min(best, _price_to_leave(start, edge) + mind.beyond[edge, lane])
    return best


@fast_kernel
def _margin(state: State, rules: Rules, bot: PlannerWeights) -> int:
    """How much dearer than the best a way may be and still count.

    With a bridge to swap in, even the ways through open water count.
    """
    bridge_at_hand = state.reserve[STRAIGHT_BRIDGE] + state.reserve[PENINSULA] > 0
    swapping = state.roll == rules.swap_roll and bridge_at_hand and may(bot, SWAP)
    return in_prices(bot.breadth) + in_prices(bot.swap_price) * swapping


@fast_kernel
def _back(mind: PlannerMind, entry: int, lane: Any, too_dear: Price) -> Any:
    old = mind.onward[entry, lane]
    new = Price(least_sum(mind.price[:, entry], mind.beyond, lane) + mind.toll[lane])
    mind.onward[entry, lane] = np.minimum(old, new)
    return new < np.minimum(old, too_dear)


@fast_kernel
def _step_back(rules: Rules, mind: PlannerMind) -> bool:
    """Extend all ways one tile back from the goal. Returns whether any in the limit got cheaper.

    The edges are written out, because a loop over them does not vectorise.
    """
    fell, dear = False, Price(mind.limit + 1)
    for index in side_by_side(rules.lanes):
        lane = lane_of(index)
        fell |= _back(mind, 0, lane, dear) | _back(mind, 3, lane, dear)
        fell |= _back(mind, 1, lane, dear) | _back(mind, 4, lane, dear)
        fell |= _back(mind, 2, lane, dear) | _back(mind, 5, lane, dear)
    cross_edges(rules, mind.onward, mind.beyond)
    return bool(np.any(fell))


@fast_kernel
def search_from_goal(state: State, rules: Rules, bot: PlannerWeights, mind: PlannerMind) -> None:
    """Fill `onward`, `beyond`, `after` and `limit`. Prices above the limit may be too high."""
    mind.onward[:] = FAR
    for edge in range(EDGES):
        if has(rules.ends[state.face[rules.kansas_city]], edge):
            mind.onward[edge, rules.lane[rules.kansas_city]] = 0
    cross_edges(rules, mind.onward, mind.beyond)
    cell = state.locomotive[state.seat]
    start = own_start(state, rules, bot, mind, cell, state.track[state.seat])
    margin, mind.limit = _margin(state, rules, bot), FAR - 1
    while _step_back(rules, mind):
        mind.limit = min(price_from(mind, rules.lane[cell], start) + margin, FAR - 1)
    for index in side_by_side(rules.lanes):
        mind.after[lane_of(index)] = least(mind.beyond, lane_of(index))


@fast_kernel
def _on(mind: PlannerMind, ways: Ways, edge: int, lane: Any, too_dear: Price) -> Any:
    old = ways.passed[edge, lane]
    new = Price(least_sum(mind.price[edge], ways.so_far, lane) + mind.toll[lane])
    ways.passed[edge, lane] = np.minimum(old, new)
    return new < np.minimum(old, Price(too_dear - mind.beyond[edge, lane]))


@fast_kernel
def _step_on(rules: Rules, mind: PlannerMind, ways: Ways) -> bool:
    """Returns whether a way that can end within the limit got cheaper."""
    fell, dear = False, Price(mind.limit + 1)
    for index in side_by_side(rules.lanes):
        lane = lane_of(index)
        fell |= _on(mind, ways, 0, lane, dear) | _on(mind, ways, 3, lane, dear)
        fell |= _on(mind, ways, 1, lane, dear) | _on(mind, ways, 4, lane, dear)
        fell |= _on(mind, ways, 2, lane, dear) | _on(mind, ways, 5, lane, dear)
    cross_edges(rules, ways.passed, ways.so_far)
    return bool(np.any(fell))


@fast_kernel
def _search_on(rules: Rules, mind: PlannerMind, ways: Ways) -> None:
    """Prices are right along the ways within the limit. Elsewhere they may be too high."""
    cross_edges(rules, ways.passed, ways.so_far)
    while _step_on(rules, mind, ways):
        pass
    for index in side_by_side(rules.lanes):
        lane = lane_of(index)
        ways.through[lane] = least_sum(ways.passed, mind.beyond, lane)
        ways.before[lane] = least(ways.so_far, lane)


@fast_kernel
def _clear(ways: Ways) -> None:
    ways.best = FAR
    ways.passed[:] = FAR


@fast_kernel
def _set_out(mind: PlannerMind, ways: Ways, lane: int, start: Start) -> None:
    ways.best = min(ways.best, price_from(mind, lane, start))
    for edge in range(EDGES):
        ways.passed[edge, lane] = min(ways.passed[edge, lane], _price_to_leave(start, edge))


@fast_kernel
def search_from_locomotive(
    state: State, rules: Rules, bot: PlannerWeights, mind: PlannerMind
) -> None:
    cell, track = state.locomotive[state.seat], state.track[state.seat]
    _clear(mind.own)
    _set_out(mind, mind.own, rules.lane[cell], own_start(state, rules, bot, mind, cell, track))
    _search_on(rules, mind, mind.own)
    mind.own.before[rules.lane[cell]] = 0


@fast_kernel
def search_from_rivals(state: State, rules: Rules, bot: PlannerWeights, mind: PlannerMind) -> None:
    """Search from all rivals at once, at the seat's own prices, to find the best placed one."""
    _clear(mind.rivals)
    for other in range(rules.players):
        cell = state.locomotive[other]
        if other != state.seat and cell != rules.kansas_city:
            start = start_at(state, rules, bot, cell, state.track[other], 0)
            _set_out(mind, mind.rivals, rules.lane[cell], start)
    mind.watching = mind.rivals.best <= mind.limit
    if mind.watching:
        _search_on(rules, mind, mind.rivals)


@fast_kernel
def is_on_way(ways: Ways, lane: int) -> bool:
    return ways.through[lane] <= ways.best + _AS_CHEAP


@fast_kernel
def is_on_rivals_way(mind: PlannerMind, lane: int) -> bool:
    return mind.watching and is_on_way(mind.rivals, lane)
