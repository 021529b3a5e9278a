"""The greedy bot looks one tile ahead, and knows only which way is west."""

from balance.engine import (
    NO_BEST,
    Array,
    Bot,
    Mind,
    Stream,
    better,
    detail_of,
    fast_kernel,
    kind_of,
)
from balance.games.zug_nach_westen.driving import explore
from balance.games.zug_nach_westen.laying import is_isolated, track_after_turn
from balance.games.zug_nach_westen.legal import add_work, legal_moves, may_make
from balance.games.zug_nach_westen.records import (
    DRIVE,
    DRIVING,
    EDGES,
    HIDDEN,
    LEAVE_TILE,
    MOVE_CREW,
    REVEAL,
    SWAP,
    WAIT,
    WORKING,
    Reach,
    Rules,
    State,
    cell_of,
    edge_of,
    has,
    is_station,
    neighbour,
    port_of,
    stop_cell,
)

_NO_LINE = 100.0  # steps from Kansas City, for a tile that the locomotive cannot get through
_JOIN = 0.1  # steps that each joined line is worth
_SLIGHTLY = 0.01
_BANNED = 1e6  # taken off a move's worth, so that any other move is better


class GreedyMind(Mind):
    reach: Reach


@fast_kernel
def joined_lines(state: State, rules: Rules, cell: int, face: int) -> int:
    joined = 0
    for edge in range(EDGES):
        joined += has(rules.ends[face] & state.lines_in[cell], edge)
    return joined


@fast_kernel
def _approaches(state: State, rules: Rules, reach: Reach, cell: int) -> int:
    """Return the edges of a cell up to which the locomotive can drive."""
    edges = 0
    for edge in range(EDGES):
        if has(state.lines_in[cell], edge):
            port = rules.across[port_of(cell, edge)]
            beyond = cell_of(port)
            entries = rules.exits[state.face[beyond], edge_of(port)] & reach.entered[beyond]
            stands_there = beyond == state.locomotive[state.seat]
            if entries or (stands_there and has(state.track[state.seat], edge_of(port))):
                edges |= 1 << edge
    return edges


@fast_kernel
def _steps_left(state: State, rules: Rules, cell: int, face: int, approaches: int) -> float:
    """The steps to Kansas City from the best cell that the locomotive's line would point at."""
    exits = track_after_turn(state, cell, face) if cell == state.locomotive[state.seat] else 0
    for edge in range(EDGES):
        exits |= rules.exits[face, edge] * has(approaches, edge)
    steps = _NO_LINE
    for edge in range(EDGES):
        if has(exits, edge):
            joins = has(state.lines_in[cell], edge)
            steps = min(steps, rules.to_goal[neighbour(rules, cell, edge)] - 0.5 * joins)
    return steps


@fast_kernel
def _work_worth(state: State, rules: Rules, cell: int, move: int, approaches: int) -> float:
    kind = kind_of(move)
    face = state.face[cell] if kind == LEAVE_TILE else detail_of(move)
    worth = _SLIGHTLY * ((kind == LEAVE_TILE) - (kind == SWAP))
    worth += _JOIN * joined_lines(state, rules, cell, face)
    return worth - _steps_left(state, rules, cell, face, approaches)


@fast_kernel
def _site_worth(
    state: State, rules: Rules, bot: Bot, reach: Reach, cell: int, moves: Array, count: int
) -> float:
    """Return a landing's worth, by how near to Kansas City work there can bring its line.

    Where work does not help, it prefers to stay near the end of its line.
    """
    idle = -_NO_LINE - abs(rules.to_goal[cell] - reach.nearest + 1)
    approaches = _approaches(state, rules, reach, cell)
    if is_station(rules, cell) or not (approaches or cell == state.locomotive[state.seat]):
        return idle + (state.face[cell] == HIDDEN and not is_isolated(state, rules, cell))
    if state.face[cell] == HIDDEN:
        return 0.5 - rules.to_goal[cell]
    steps = as_it_lies = _steps_left(state, rules, cell, state.face[cell], approaches)
    for index in range(count + 1, add_work(state, rules, cell, moves, count)):
        if may_make(bot, moves[index]):
            face = detail_of(moves[index])
            steps = min(steps, _steps_left(state, rules, cell, face, approaches))
    return -steps if steps < as_it_lies else idle


@fast_kernel
def price_of_ban(bot: Bot, moves: Array, count: int) -> float:
    """Return what to take off a banned move's worth.

    A ban that leaves no move must change nothing.
    """
    for index in range(count):
        if may_make(bot, moves[index]):
            return _BANNED
    return 0.0


@fast_kernel
def greedy(
    state: State, rules: Rules, bot: Bot, mind: GreedyMind, whim: Stream, moves: Array
) -> int:
    count, best, approaches = legal_moves(state, rules, moves), NO_BEST, 0
    ban = price_of_ban(bot, moves, count)
    if state.stage != DRIVING:
        explore(state, rules, mind.reach, True)
    if state.stage == WORKING:
        approaches = _approaches(state, rules, mind.reach, state.site)
    for index in range(count):
        move = moves[index]
        kind, worth = kind_of(move), 0.0
        if state.stage == WORKING:
            worth = _work_worth(state, rules, state.site, move, approaches)
        elif kind in (REVEAL, MOVE_CREW):
            worth = _site_worth(state, rules, bot, mind.reach, detail_of(move), moves, count)
        elif kind == DRIVE:
            worth = -float(rules.to_goal[stop_cell(detail_of(move))])
        elif kind == WAIT:
            worth = -float(rules.to_goal[state.locomotive[state.seat]])
        best = better(best, move, worth - ban * (not may_make(bot, move)), whim)
    return best[0]
