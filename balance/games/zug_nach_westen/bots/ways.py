"""The cheapest ways to Kansas City, found by one search from each end.

Together the two give the price of the best way through any tile, however it were turned. A search
makes ways one tile longer, a span of cells at a time, wherever one has just got cheaper.
"""

from balance.engine import fast_kernel, may
from balance.engine.bits import Word, bit, highest_bit, lowest_bit
from balance.engine.vectors import load_span, minimum, places_below, repeated, store_span
from balance.games.zug_nach_westen.bots.lanes import (
    across,
    by_edge,
    fill,
    first_lane,
    lanes_across,
    least,
    least_sum,
    put_across,
    spans_around,
    spans_of,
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
    opposite,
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
    """Return how the planner's own locomotive can set out.

    A shared tile cannot be turned until the other leaves.
    """
    waiting = waiting_price(state, bot) if mind.occupied[cell] else 0
    return start_at(state, rules, bot, cell, track, waiting)


@fast_kernel
def _price_to_leave(start: Start, edge: int) -> int:
    track, turned, turn = start
    return 0 if has(track, edge) else turn if has(turned, edge) else FAR


@fast_kernel
def price_from(mind: PlannerMind, lane: int, start: Start) -> int:
    """Return the price from a stop to Kansas City."""
    best = FAR
    for edge in range(EDGES):
        best = min(best, _price_to_leave(start, edge) + mind.beyond[edge, lane])
    return best


@fast_kernel
def _margin(state: State, rules: Rules, bot: PlannerWeights) -> int:
    """Return how much dearer than the best a way may be and still count.

    With a bridge to swap in, even the ways through open water count.
    """
    bridge_at_hand = state.reserve[STRAIGHT_BRIDGE] + state.reserve[PENINSULA] > 0
    swapping = state.roll == rules.swap_roll and bridge_at_hand and may(bot, SWAP)
    return in_prices(bot.breadth) + in_prices(bot.swap_price) * swapping


@fast_kernel
def _step_back(rules: Rules, mind: PlannerMind, span: int) -> int:
    """Extend ways back through a span. Returns the spans where one in the limit got cheaper."""
    lane = first_lane(span)
    beyond, toll = by_edge(mind.beyond, lane), load_span(mind.toll, lane)
    too_dear, fell = repeated(mind.limit + 1), 0
    for entry in range(EDGES):
        old = across(rules, mind.beyond, entry, lane)
        new = least_sum(beyond, mind.price[:, entry], lane) + toll
        put_across(rules, mind.beyond, entry, lane, minimum(old, new))
        fell |= lanes_across(rules, entry, places_below(new, minimum(old, too_dear)))
    return spans_of(fell, span)


@fast_kernel
def search_from_goal(state: State, rules: Rules, bot: PlannerWeights, mind: PlannerMind) -> None:
    """Fill `beyond`, `after` and `limit`. Prices above the limit may be too high."""
    fill(rules, mind.beyond, FAR)
    goal, cell = rules.lane[rules.kansas_city], state.locomotive[state.seat]
    for edge in range(EDGES):
        if has(rules.ends[state.face[rules.kansas_city]], edge):
            mind.beyond[opposite(edge), goal + rules.lanes_over[edge]] = 0
    start = own_start(state, rules, bot, mind, cell, state.track[state.seat])
    margin, mind.limit = _margin(state, rules, bot), FAR - 1
    due, on_board = spans_around(goal), (1 << rules.spans) - 1
    while due & on_board:
        sweep = Word(due & on_board)
        while sweep:  # from the west
            span = lowest_bit(sweep)
            due = due & ~(1 << span) | _step_back(rules, mind, span)
            sweep ^= bit(span)
        mind.limit = min(price_from(mind, rules.lane[cell], start) + margin, FAR - 1)
    for span in range(rules.spans):
        store_span(mind.after, first_lane(span), least(by_edge(mind.beyond, first_lane(span))))


@fast_kernel
def _step_on(rules: Rules, mind: PlannerMind, ways: Ways, span: int) -> int:
    """Extend ways through a span. Return the spans where one within the limit got cheaper."""
    lane = first_lane(span)
    so_far, toll = by_edge(ways.so_far, lane), load_span(mind.toll, lane)
    too_dear, fell = repeated(ways.limit + 1), 0
    for edge in range(EDGES):
        old = across(rules, ways.so_far, edge, lane)
        new = least_sum(so_far, mind.price[edge], lane) + toll
        put_across(rules, ways.so_far, edge, lane, minimum(old, new))
        to_beat = minimum(old, too_dear - load_span(mind.beyond[edge], lane))
        fell |= lanes_across(rules, edge, places_below(new, to_beat))
    return spans_of(fell, span)


@fast_kernel
def _search_on(rules: Rules, mind: PlannerMind, ways: Ways, due: int) -> None:
    """Search onward from the spans that are due.

    Prices are right along the ways within the limit. Elsewhere they may be too high.
    """
    on_board = (1 << rules.spans) - 1
    while due & on_board:
        sweep = Word(due & on_board)
        while sweep:  # from the east
            span = highest_bit(sweep)
            due = due & ~(1 << span) | _step_on(rules, mind, ways, span)
            sweep ^= bit(span)
    for span in range(rules.spans):
        lane, through = first_lane(span), repeated(2 * FAR)
        for edge in range(EDGES):
            passed = across(rules, ways.so_far, edge, lane)
            through = minimum(through, passed + load_span(mind.beyond[edge], lane))
        store_span(ways.through, lane, through)
        store_span(ways.before, lane, least(by_edge(ways.so_far, lane)))


@fast_kernel
def _clear(rules: Rules, ways: Ways) -> None:
    ways.best, ways.around_lane = FAR, 0
    fill(rules, ways.so_far, FAR)


@fast_kernel
def _set_out(rules: Rules, mind: PlannerMind, ways: Ways, lane: int, start: Start) -> None:
    ways.best = min(ways.best, price_from(mind, lane, start))
    for edge in range(EDGES):
        port = opposite(edge), lane + rules.lanes_over[edge]
        ways.so_far[port] = min(ways.so_far[port], _price_to_leave(start, edge))


@fast_kernel
def search_from_locomotive(
    state: State, rules: Rules, bot: PlannerWeights, mind: PlannerMind
) -> None:
    cell, track = state.locomotive[state.seat], state.track[state.seat]
    lane = rules.lane[cell]
    _clear(rules, mind.own)
    _set_out(rules, mind, mind.own, lane, own_start(state, rules, bot, mind, cell, track))
    mind.own.limit = mind.limit
    _search_on(rules, mind, mind.own, spans_around(lane))
    mind.own.before[lane] = 0


@fast_kernel
def search_from_rivals(state: State, rules: Rules, bot: PlannerWeights, mind: PlannerMind) -> None:
    """Search from all rivals at once, at the seat's own prices, to find the best placed one."""
    _clear(rules, mind.rivals)
    due = 0
    for other in range(rules.players):
        cell = state.locomotive[other]
        if other != state.seat and cell != rules.kansas_city:
            start = start_at(state, rules, bot, cell, state.track[other], 0)
            _set_out(rules, mind, mind.rivals, rules.lane[cell], start)
            due |= spans_around(rules.lane[cell])
    mind.watching = mind.rivals.best <= mind.limit
    if mind.watching:
        mind.rivals.limit = min(mind.limit, mind.rivals.best + mind.limit - mind.own.best)
        _search_on(rules, mind, mind.rivals, due)


@fast_kernel
def is_on_way(ways: Ways, lane: int) -> bool:
    return ways.through[lane] <= ways.best + _AS_CHEAP


@fast_kernel
def lanes_on_way(ways: Ways, first: int) -> int:
    """Return a bit for each lane of a span that lies on one of the cheapest ways."""
    return places_below(load_span(ways.through, first), repeated(ways.best + _AS_CHEAP + 1))


@fast_kernel
def is_on_rivals_way(mind: PlannerMind, lane: int) -> bool:
    return mind.watching and is_on_way(mind.rivals, lane)
