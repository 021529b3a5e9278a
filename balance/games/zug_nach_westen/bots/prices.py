"""What it costs a locomotive to get through each tile, from any edge to any other."""

import numpy as np

from balance.engine import Array, Stream, below, fast_kernel, may
from balance.engine.bits import Word, lowest_bit, without_lowest
from balance.engine.vectors import SPAN, load_span, minimum, places_below, repeated, store_span
from balance.games.zug_nach_westen.bots.lanes import first_lane
from balance.games.zug_nach_westen.bots.mind import (
    DEAREST,
    IMPASSABLE,
    JOB,
    PlannerMind,
    PlannerWeights,
    passage,
)
from balance.games.zug_nach_westen.laying import edges_on_bank
from balance.games.zug_nach_westen.legal import may_swap_in
from balance.games.zug_nach_westen.records import (
    CURVED_BRIDGE,
    EAST_BANK,
    EDGES,
    FERRY,
    FIRST_LAND,
    HIDDEN,
    MAX_PATTERNS,
    PENINSULA,
    RIVER,
    SLOTS,
    STRAIGHT_BRIDGE,
    TURN,
    WATER,
    WEST_BANK,
    Rules,
    State,
    has,
    is_station,
    pattern_of,
    rotated,
)

_STALE = -1  # marks a cell in `priced_face` that must be priced again
_HALF_TURN = EDGES // 2
# Dearer than any detour, but finite, so that it still heads west where nothing spans the river
_HOPELESS = 50 * JOB


@fast_kernel
def in_prices(jobs: float) -> int:
    return min(int(JOB * jobs + 0.5), DEAREST)


@fast_kernel
def price_if_allowed(bot: PlannerWeights, kind: int, jobs: float) -> int:
    return in_prices(jobs) if may(bot, kind) else _HOPELESS


def prepare(rules: Rules, bot: PlannerWeights) -> None:
    _price_faces(rules, bot)
    bot.walls[:] = IMPASSABLE
    for cell in range(rules.cells):
        bot.walls[rules.lane[cell]] = IMPASSABLE if is_station(rules, cell) else 0
    jobs_to_spare = np.arange(DEAREST + 1) / JOB - bot.alarm
    nearly = bot.wariness * np.exp(-jobs_to_spare.clip(min=0))
    bot.threat[:] = bot.defence * np.where(jobs_to_spare < 0, 1, nearly)


def _price_faces(rules: Rules, bot: PlannerWeights) -> None:
    """Price each face of the land tiles. A hidden tile is priced by the odds of the whole mix."""
    turn = price_if_allowed(bot, TURN, bot.turn_price)
    riding = price_if_allowed(bot, TURN, bot.turn_price + bot.boarding_price)
    exits = np.asarray(rules.exits)[:, :EDGES].reshape(MAX_PATTERNS, SLOTS, 1, EDGES)
    laid = (exits >> np.arange(EDGES)[:, None]) & 1 == 1  # [pattern, rotation, exit, entry]
    has_entry = exits != 0
    # The tile is turned before the locomotive comes, or under it, or both.
    fits = laid.any(axis=1, keepdims=True)
    price = 1 + np.select([laid, fits, has_entry], [0, turn, riding], turn + riding)
    counts = np.asarray(rules.box)[FIRST_LAND:]
    odds = np.tensordot(counts / counts.sum(), fits[FIRST_LAND:, 0], 1)
    price[HIDDEN] = 1 + JOB + np.rint((1 - odds) * riding)
    reversing = np.where(has_entry, in_prices(bot.reverse_price), IMPASSABLE)
    price = np.where(np.eye(EDGES, dtype=bool), reversing, price.clip(max=DEAREST))
    bot.land_tiles.raw["price"] = IMPASSABLE
    bot.land_tiles.raw["price"][:, : EDGES * EDGES] = price.reshape(-1, EDGES * EDGES)


@fast_kernel
def with_a_neighbour(edges: int) -> int:
    """Return the edges that have an adjacent one in the set, so that a tight curve fits."""
    return edges & (rotated(edges, 1) | rotated(edges, EDGES - 1))


@fast_kernel
def _price_river(
    state: State, rules: Rules, bot: PlannerWeights, mind: PlannerMind, cell: int, face: int
) -> None:
    east = edges_on_bank(state, rules, cell, EAST_BANK)
    land = east | edges_on_bank(state, rules, cell, WEST_BANK)
    straight, curved = land & rotated(land, _HALF_TURN), with_a_neighbour(land)
    pattern, ends = pattern_of(face), rules.ends[face]
    turn = price_if_allowed(bot, TURN, bot.turn_price)
    ferry = price_if_allowed(bot, FERRY, bot.turn_price + bot.boarding_price)
    new_bridge = mind.bridge_search if pattern == HIDDEN else mind.bridge_swap
    new_ferry = (mind.ferry_search if pattern == HIDDEN else mind.ferry_swap) + ferry
    mind.tile.price[:] = IMPASSABLE
    for leaving in range(EDGES):
        if not has(land, leaving):
            continue
        for entry in range(EDGES):
            both = 1 << leaving | 1 << entry
            if both & ~land:
                continue
            spans, price = has(east, leaving) != has(east, entry), IMPASSABLE
            if leaving == entry:
                if has(ends, entry) and pattern != CURVED_BRIDGE:
                    price = in_prices(bot.reverse_price)
            elif both == ends:
                price = 1
            elif both & straight == both and pattern == STRAIGHT_BRIDGE:
                lined_up = has(ends, entry) or abs(leaving - entry) == _HALF_TURN
                price = min(turn if lined_up else 2 * turn, DEAREST)
            elif both & curved == both and pattern == PENINSULA:
                price = min(ferry if has(ends, entry) else ferry + turn, DEAREST)
            elif both & curved == both and pattern == CURVED_BRIDGE and not spans:
                price = turn if with_a_neighbour(both) else IMPASSABLE
            elif spans:
                if both & straight == both and abs(leaving - entry) == _HALF_TURN:
                    price = min(new_bridge, DEAREST)
                elif both & curved == both:
                    price = min(new_ferry, DEAREST)
            mind.tile.price[passage(leaving, entry)] = price


@fast_kernel
def price_tile(
    state: State, rules: Rules, bot: PlannerWeights, mind: PlannerMind, cell: int, face: int
) -> None:
    """Fill `tile` as if the cell showed `face`, with no piece on it."""
    if state.bank[cell] == RIVER:
        _price_river(state, rules, bot, mind, cell, face)
    else:
        mind.tile = bot.land_tiles[face]


@fast_kernel
def _put_tile(mind: PlannerMind, lane: int, blocked: int, waiting: int) -> None:
    """Copy the prices of `mind.tile` to a lane.

    Under a foreign locomotive nothing can be turned, so all but the free tracks cost `waiting`
    more.
    """
    if blocked:
        for leaving in range(EDGES):
            for entry in range(EDGES):
                price = mind.tile.price[passage(leaving, entry)]
                hindered = (price > 1) | has(blocked, leaving) | has(blocked, entry)
                mind.price[leaving, entry, lane] = min(price + waiting * hindered, IMPASSABLE)
        return
    for leaving in range(EDGES):
        for entry in range(EDGES):
            mind.price[leaving, entry, lane] = mind.tile.price[passage(leaving, entry)]


@fast_kernel
def waiting_price(state: State, bot: PlannerWeights) -> int:
    return in_prices(bot.locomotive_price + bot.impatience * state.stalled[state.seat])


@fast_kernel
def _supply(state: State, rules: Rules, bot: PlannerWeights, pattern: int) -> tuple[int, int]:
    """The prices of getting a river tile onto a hidden cell, and onto one that lies face up."""
    in_reserve = state.reserve[pattern] > 0 and rules.swap_roll > 0 and may_swap_in(bot, pattern)
    swap = in_prices(bot.swap_price) if in_reserve else _HOPELESS
    if state.unseen[pattern] == 0:
        return swap, swap
    hidden = 0
    for other in range(WATER, FIRST_LAND):
        hidden += state.unseen[other]
    tries = (hidden + 1) / (state.unseen[pattern] + 1)
    return min(in_prices(bot.scouting * tries), swap), swap


@fast_kernel
def _note_hindrances(
    state: State, rules: Rules, bot: PlannerWeights, mind: PlannerMind, whim: Stream
) -> None:
    mind.toll[: first_lane(rules.spans)] = 0
    mind.occupied[:] = 0
    if state.stalled[state.seat] > bot.patience:
        # The planner is stuck, so its prices have missed something. Random tolls make it try other
        # ways.
        for cell in range(rules.cells):
            mind.toll[rules.lane[cell]] = below(whim, JOB)
    for other in range(rules.players):
        if other != state.seat:
            mind.toll[rules.lane[state.crew[other]]] += in_prices(bot.crew_price)
            mind.occupied[state.locomotive[other]] |= state.track[other]
    for station in (rules.chicago, rules.kansas_city):
        mind.toll[rules.lane[station]] = mind.occupied[station] = 0


@fast_kernel
def _price_hidden_land(rules: Rules, bot: PlannerWeights, mind: PlannerMind) -> None:
    """Price every cell as a face-down land tile, which is what a blank mind takes them for."""
    for leaving in range(EDGES):
        for entry in range(EDGES):
            price = repeated(bot.land_tiles[HIDDEN].price[passage(leaving, entry)])
            for span in range(rules.spans):
                walled = price + load_span(bot.walls, first_lane(span))
                prices = minimum(walled, repeated(IMPASSABLE))
                store_span(mind.price[leaving, entry], first_lane(span), prices)


@fast_kernel
def _differing(one: Array, other: Array, start: int) -> int:
    first, second = load_span(one, start), load_span(other, start)
    return places_below(first, second) | places_below(second, first)


@fast_kernel
def price_board(
    state: State, rules: Rules, bot: PlannerWeights, mind: PlannerMind, whim: Stream
) -> None:
    """Bring the prices up to date. Only cells on which something changed are priced again."""
    if not mind.planned_at:
        _price_hidden_land(rules, bot, mind)
    bridge = _supply(state, rules, bot, STRAIGHT_BRIDGE)
    ferry = _supply(state, rules, bot, PENINSULA)
    as_priced = (mind.bridge_search, mind.bridge_swap), (mind.ferry_search, mind.ferry_swap)
    if (bridge, ferry) != as_priced:
        are_swaps_the_same = (bridge[1], ferry[1]) == (mind.bridge_swap, mind.ferry_swap)
        mind.bridge_search, mind.bridge_swap = bridge
        mind.ferry_search, mind.ferry_swap = ferry
        for cell in state.river[: rules.rows]:
            if state.face[cell] == HIDDEN or not are_swaps_the_same:
                mind.priced_face[cell] = _STALE
    _note_hindrances(state, rules, bot, mind, whim)
    waiting = waiting_price(state, bot)
    if waiting != mind.priced_waiting:
        mind.priced_waiting = waiting
        for other in range(rules.players):
            if other != state.seat:
                mind.priced_face[state.locomotive[other]] = _STALE
    for start in range(0, rules.cells, SPAN):
        changed = Word(
            _differing(state.face, mind.priced_face, start)
            | _differing(mind.occupied, mind.priced_occupied, start)
        )
        while changed:
            cell, changed = start + lowest_bit(changed), without_lowest(changed)
            face, blocked = state.face[cell], mind.occupied[cell]
            mind.priced_face[cell], mind.priced_occupied[cell] = face, blocked
            if not is_station(rules, cell):
                price_tile(state, rules, bot, mind, cell, face)
                _put_tile(mind, rules.lane[cell], blocked, waiting)
