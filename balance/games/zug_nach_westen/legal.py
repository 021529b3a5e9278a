"""The legal moves of each decision."""

from balance.engine import (
    NOTHING,
    Array,
    Bot,
    add_move,
    detail_of,
    fast_kernel,
    kind_of,
    may,
    may_take,
)
from balance.games.zug_nach_westen.driving import add_drives
from balance.games.zug_nach_westen.laying import (
    add_layings,
    add_swaps,
    add_turns,
    is_isolated,
    touches_track,
)
from balance.games.zug_nach_westen.records import (
    CREW_STAYS,
    HIDDEN,
    ILLEGAL,
    LAY,
    LEAVE_TILE,
    MAX_CELLS,
    MAX_PLAYERS,
    MOVE_CREW,
    PICKING,
    REVEAL,
    RIVER,
    STRAIGHT_BRIDGE,
    SWAP,
    TRACKS,
    WAIT,
    WALKING,
    WORKING,
    Rules,
    State,
    is_station,
    pattern_of,
)

MOST_LEGAL_MOVES = MAX_CELLS * TRACKS


@fast_kernel
def is_due_in_opening(state: State, rules: Rules, cell: int) -> bool:
    if rules.from_start[cell] > rules.opening_radius or state.face[cell] != HIDDEN:
        return False
    return state.bank[cell] != RIVER and touches_track(state, cell)


@fast_kernel
def may_land(state: State, rules: Rules, cell: int) -> bool:
    taken = False
    for other in range(MAX_PLAYERS):  # a fixed count lets the compiler unroll the loop
        here = (state.crew[other] == cell) | (state.locomotive[other] == cell)
        taken |= here & (other != state.seat) & (other < rules.players)
    if taken:
        return is_station(rules, cell)
    return not (rules.isolated_tile == ILLEGAL and is_isolated(state, rules, cell))


@fast_kernel
def list_reveals(state: State, rules: Rules, moves: Array) -> int:
    count = 0
    for cell in range(rules.cells):
        if is_due_in_opening(state, rules, cell):
            count = add_move(moves, count, REVEAL, cell)
    return count


@fast_kernel
def list_landings(state: State, rules: Rules, moves: Array) -> int:
    crew, count = state.crew[state.seat], 0
    for index in range(rules.landing_count[crew, state.roll]):
        cell = rules.landings[crew, state.roll, index]
        if may_land(state, rules, cell):
            count = add_move(moves, count, MOVE_CREW, cell)
    return count if count else add_move(moves, 0, CREW_STAYS, 0)


@fast_kernel
def add_work(state: State, rules: Rules, cell: int, moves: Array, count: int) -> int:
    """Add what a crew can do with the tile in hand, or else with the face-up tile on `cell`."""
    pattern = state.in_hand
    if pattern != HIDDEN:
        count = add_layings(state, rules, cell, pattern, LAY, moves, count)
    else:
        pattern = pattern_of(state.face[cell])
        count = add_turns(state, rules, cell, moves, add_move(moves, count, LEAVE_TILE, 0))
    return add_swaps(state, rules, cell, pattern, moves, count)


@fast_kernel
def legal_moves(state: State, rules: Rules, moves: Array) -> int:
    if state.stage == PICKING:
        return list_reveals(state, rules, moves)
    if state.stage == WALKING:
        return list_landings(state, rules, moves)
    if state.stage == WORKING:
        return add_work(state, rules, state.site, moves, 0)
    return add_drives(state, rules, moves, add_move(moves, 0, WAIT, 0))


@fast_kernel
def tile_swapped_in(state: State, rules: Rules, move: int, index: int) -> int:
    """Return the tile that a swap brings in, as a component.

    Water comes just before the straight bridge, and so counts as NOTHING.
    """
    return pattern_of(detail_of(move)) - STRAIGHT_BRIDGE if index == 0 else NOTHING


@fast_kernel
def may_swap_in(bot: Bot, pattern: int) -> bool:
    return may_take(bot, SWAP, pattern - STRAIGHT_BRIDGE)


@fast_kernel
def may_make(bot: Bot, move: int) -> bool:
    if bot.component_bans and kind_of(move) == SWAP:
        return may_swap_in(bot, pattern_of(detail_of(move)))
    return may(bot, kind_of(move))
