"""The cheapest ways to Kansas City, found by one search from each end.

Together the two give the price of the best way through any tile, however it were turned.
"""

from balance.engine import Stream, below, kernel, may
from balance.engine.bits import Word, lowest_bit
from balance.games.zug_nach_westen.bots.mind import (
    BUCKETS,
    FAR,
    MOST_JOBS,
    MOST_QUEUED,
    PlannerMind,
    PlannerWeights,
)
from balance.games.zug_nach_westen.bots.prices import (
    in_prices,
    turn_price,
    waiting_price,
    with_a_neighbour,
)
from balance.games.zug_nach_westen.laying import land_edges
from balance.games.zug_nach_westen.records import (
    ALL_EDGES,
    EDGES,
    FERRY,
    OUTSIDE,
    PENINSULA,
    RIVER,
    SLOTS,
    STRAIGHT_BRIDGE,
    SWAP,
    TURN,
    Rules,
    State,
    cell_of,
    edge_of,
    has,
    is_station,
    pattern_of,
    port_of,
    rotated,
)

_PORT_BITS = 11


@kernel
def _dequeue(mind: PlannerMind, entry: int) -> tuple[int, int]:
    """An entry's port, and the entry after it."""
    both = mind.queued[Word(entry)]
    return both & ((1 << _PORT_BITS) - 1), both >> _PORT_BITS


@kernel
def _enqueue(mind: PlannerMind, entries: int, port: int, price: int) -> int:
    """Returns the new number of entries."""
    entry, bucket = entries + 1, price & (BUCKETS - 1)
    if entry == MOST_QUEUED:
        return entries
    mind.queued[Word(entry)] = port | mind.head[bucket] << _PORT_BITS
    mind.head[bucket] = entry
    return entry


@kernel
def beyond(rules: Rules, mind: PlannerMind, cell: int, edge: int) -> int:
    """The price from leaving a cell by an edge to Kansas City."""
    return mind.onward[Word(rules.across[port_of(cell, edge)])]


@kernel
def turning_exits(
    state: State, rules: Rules, bot: PlannerWeights, mind: PlannerMind, cell: int
) -> tuple[int, int]:
    """The edges to which a locomotive standing here can be turned, and the price of that."""
    if is_station(rules, cell):
        return 0, 0
    edges, kind = ALL_EDGES, TURN
    if state.bank[cell] == RIVER:
        land = land_edges(state, rules, cell)
        if pattern_of(state.face[cell]) == PENINSULA:
            edges, kind = with_a_neighbour(land), FERRY
        else:
            edges = land & rotated(land, EDGES // 2)
    shared = mind.hindrance[cell] & ALL_EDGES != 0
    return edges, turn_price(bot, kind) + waiting_price(state, bot) * shared


@kernel
def best_exit(
    state: State, rules: Rules, bot: PlannerWeights, mind: PlannerMind, cell: int, track: int
) -> tuple[int, int]:
    """The price from a stop to Kansas City, and the edge by which that way leaves."""
    turned, turn = turning_exits(state, rules, bot, mind, cell)
    best, way_out = FAR, 0
    for edge in range(EDGES):
        price = beyond(rules, mind, cell, edge) + (0 if has(track, edge) else turn)
        if has(track | turned, edge) and price < best:
            best, way_out = price, edge
    return best, way_out


@kernel
def _margin(state: State, rules: Rules, bot: PlannerWeights) -> int:
    """With a bridge to swap in, even the ways through open water count."""
    bridge_at_hand = state.reserve[STRAIGHT_BRIDGE] + state.reserve[PENINSULA] > 0
    swapping = state.roll == rules.swap_roll and bridge_at_hand and may(bot, SWAP)
    return in_prices(bot.breadth) + in_prices(bot.swap_price) * swapping


@kernel
def _spread_back(mind: PlannerMind, entries: int, cell: int, leaving: int, price: int) -> int:
    """Price the cell's entries by way of one exit, and queue those that got cheaper."""
    cheaper = 0
    for edge in range(EDGES):  # no branch here: it would be a coin toss
        through = price + mind.price[cell, leaving, edge]
        cheaper |= (through < mind.onward[port_of(cell, edge)]) << edge
    while cheaper:
        edge = lowest_bit(Word(cheaper)) & (SLOTS - 1)
        cheaper &= cheaper - 1
        port, through = port_of(cell, edge), price + mind.price[cell, leaving, edge]
        mind.onward[port] = through
        entries = _enqueue(mind, entries, port, through)
    return entries


@kernel
def search_from_goal(state: State, rules: Rules, bot: PlannerWeights, mind: PlannerMind) -> None:
    """Fill `onward`, `best` and `limit`. Prices above the limit may be too high."""
    start, track = state.locomotive[state.seat], state.track[state.seat]
    turned, turn = turning_exits(state, rules, bot, mind, start)
    mind.onward[: rules.cells * SLOTS] = FAR
    mind.onward[OUTSIDE * SLOTS :] = FAR
    mind.head[:] = 0
    entries = 0
    for edge in range(EDGES):
        if has(rules.ends[state.face[rules.kansas_city]], edge):
            mind.onward[port_of(rules.kansas_city, edge)] = 0
            entries = _enqueue(mind, entries, port_of(rules.kansas_city, edge), 0)
    margin = _margin(state, rules, bot)
    best, price, done = FAR - BUCKETS - margin, 0, 0
    while done < entries and price <= best + margin:
        entry = mind.head[price & (BUCKETS - 1)]
        mind.head[price & (BUCKETS - 1)] = 0
        while entry:
            port, entry = _dequeue(mind, entry)
            done += 1
            cell, leaving = cell_of(rules.across[port]), edge_of(rules.across[port])
            if mind.onward[port] != price or cell == OUTSIDE:
                continue
            if cell == start and has(track | turned, leaving):
                best = min(best, price + (0 if has(track, leaving) else turn))
            if is_station(rules, cell):
                continue
            entries = _spread_back(mind, entries, cell, leaving, price)
        price += 1
    mind.best, mind.limit = best, best + margin


@kernel
def _arrive(mind: PlannerMind, entries: int, port: int, price: int) -> int:
    """Note a way to a port, and follow it if it can end within the limit."""
    if price < mind.so_far[port]:
        mind.so_far[port] = price
        if price + mind.onward[port] <= mind.limit:
            return _enqueue(mind, entries, port, price)
    return entries


@kernel
def search_from_locomotive(
    state: State, rules: Rules, bot: PlannerWeights, mind: PlannerMind
) -> None:
    """Fill `so_far` along the ways within the limit, and one tile to their sides."""
    start, track = state.locomotive[state.seat], state.track[state.seat]
    turned, turn = turning_exits(state, rules, bot, mind, start)
    mind.so_far[: rules.cells * SLOTS] = FAR
    mind.so_far[OUTSIDE * SLOTS :] = 0  # so that no way leads there
    mind.head[:] = 0
    entries = price = done = 0
    for edge in range(EDGES):
        if has(track | turned, edge):
            first = 0 if has(track, edge) else min(turn, BUCKETS - 1)
            entries = _arrive(mind, entries, rules.across[port_of(start, edge)], first)
    while done < entries:
        entry = mind.head[price & (BUCKETS - 1)]
        mind.head[price & (BUCKETS - 1)] = 0
        while entry:
            port, entry = _dequeue(mind, entry)
            done += 1
            cell = cell_of(port)
            if mind.so_far[port] != price or is_station(rules, cell):
                continue
            for edge in range(EDGES):
                through = price + mind.price[cell, edge, edge_of(port)]
                entries = _arrive(mind, entries, rules.across[port_of(cell, edge)], through)
        price += 1


@kernel
def next_edge(rules: Rules, mind: PlannerMind, port: int, whim: Stream) -> int:
    """The edge by which a cheapest way leaves the tile that it enters by `port`."""
    cell, way_out, ties = cell_of(port), 0, 0
    for edge in range(EDGES):
        step = mind.price[cell, edge, edge_of(port)]
        if step + beyond(rules, mind, cell, edge) == mind.onward[port]:
            ties += 1
            if ties == 1 or below(whim, ties) == 0:
                way_out = edge
    return way_out


@kernel
def list_jobs(
    state: State, rules: Rules, bot: PlannerWeights, mind: PlannerMind, whim: Stream
) -> None:
    cell, track = state.locomotive[state.seat], state.track[state.seat]
    price, edge = best_exit(state, rules, bot, mind, cell, track)
    mind.job_count = 0
    if price > mind.limit:
        return
    needs_work = not has(track, edge)
    while cell != rules.kansas_city and mind.job_count < MOST_JOBS:
        mind.jobs[mind.job_count] = cell
        mind.job_count += needs_work
        port = rules.across[port_of(cell, edge)]
        cell, edge = cell_of(port), next_edge(rules, mind, port, whim)
        laid = has(rules.exits[state.face[cell], edge_of(port)], edge)
        needs_work = not laid and edge != edge_of(port)


@kernel
def watch_leader(
    state: State, rules: Rules, bot: PlannerWeights, mind: PlannerMind, whim: Stream
) -> None:
    """Mark the way of the rival with the least left to do, as far as its own prices tell."""
    least, first_port, ties = mind.limit + 1, 0, 0
    for other in range(rules.players):
        cell = state.locomotive[other]
        if other == state.seat or cell == rules.kansas_city:
            continue
        for edge in range(EDGES):
            price = beyond(rules, mind, cell, edge)
            if not has(state.track[other], edge):
                price += FAR if is_station(rules, cell) else in_prices(bot.turn_price)
            if price <= least:
                ties = ties + 1 if price == least else 1
                if ties == 1 or below(whim, ties) == 0:
                    least, first_port = price, rules.across[port_of(cell, edge)]
    mind.spite = 0.0
    if least <= mind.limit:
        mind.spite = bot.sabotage + bot.defence * (least < in_prices(bot.alarm))
    if mind.spite > 0:
        mind.leader_track[:] = 0
        port = first_port
        while cell_of(port) != rules.kansas_city:
            edge = next_edge(rules, mind, port, whim)
            mind.leader_track[cell_of(port)] = 1 << edge | 1 << edge_of(port)
            port = rules.across[port_of(cell_of(port), edge)]
