"""How tiles may be revealed, turned and swapped."""

from balance.engine import Array, add_move, fast_kernel
from balance.games.zug_nach_westen.records import (
    ALL_EDGES,
    EDGES,
    FERRY,
    FIRST_LAND,
    HIDDEN,
    OPENING,
    OUTSIDE,
    PENINSULA,
    REVEALED,
    RIVER,
    SWAP,
    TURN,
    WATER,
    Rules,
    State,
    cell_of,
    edge_of,
    face_of,
    has,
    neighbour,
    pattern_of,
    port_of,
    rotated,
    rotation_of,
)

_ALL_ROTATIONS = ALL_EDGES


@fast_kernel
def _with_edge(edges: int, edge: int, is_member: bool) -> int:
    return edges & ~(1 << edge) | is_member << edge


@fast_kernel
def place(state: State, rules: Rules, cell: int, face: int) -> None:
    state.face[cell], ends = face, rules.ends[face]
    for edge in range(EDGES):
        port = rules.across[port_of(cell, edge)]
        beyond, its_edge = cell_of(port), edge_of(port)
        state.lines_in[beyond] = _with_edge(state.lines_in[beyond], its_edge, has(ends, edge))
        state.tracks_beside[beyond] = _with_edge(state.tracks_beside[beyond], its_edge, ends != 0)


@fast_kernel
def touches_track(state: State, cell: int) -> bool:
    """Return whether a neighbour lies face up and is not plain water."""
    return state.tracks_beside[cell] != 0


@fast_kernel
def is_isolated(state: State, rules: Rules, cell: int) -> bool:
    """Return whether the tile is hidden, and a crew cannot reveal it."""
    if state.face[cell] != HIDDEN or rules.isolated_tile == REVEALED:
        return False
    return not touches_track(state, cell)


@fast_kernel
def edges_on_bank(state: State, rules: Rules, cell: int, bank: int) -> int:
    edges = 0
    for edge in range(EDGES):
        beyond = neighbour(rules, cell, edge)
        edges |= (beyond != OUTSIDE and state.bank[beyond] == bank) << edge
    return edges


@fast_kernel
def land_edges(state: State, rules: Rules, cell: int) -> int:
    edges = 0
    for edge in range(EDGES):
        beyond = neighbour(rules, cell, edge)
        edges |= (beyond != OUTSIDE and state.bank[beyond] != RIVER) << edge
    return edges


@fast_kernel
def legal_rotations(state: State, rules: Rules, cell: int, pattern: int) -> int:
    """Return the set of rotations in which the pattern may lie on the cell.

    On the river, track ends must face land. A line must be continued if any rotation can do so.
    """
    fitting = _ALL_ROTATIONS
    if state.bank[cell] == RIVER:
        fitting &= ~rules.meeting[pattern, ALL_EDGES & ~land_edges(state, rules, cell)]
    continuing = fitting & rules.meeting[pattern, state.lines_in[cell]]
    return continuing if continuing and pattern != PENINSULA else fitting


@fast_kernel
def add_layings(
    state: State, rules: Rules, cell: int, pattern: int, kind: int, moves: Array, count: int
) -> int:
    """Add a move for each different face that a new tile may show."""
    legal = legal_rotations(state, rules, cell, pattern)
    for rotation in range(rules.period[pattern]):
        if has(legal, rotation):
            count = add_move(moves, count, kind, face_of(pattern, rotation))
    return count


@fast_kernel
def add_turns(state: State, rules: Rules, cell: int, moves: Array, count: int) -> int:
    """Add a move for each rotation that changes the tracks, or the track under the locomotive."""
    pattern, kind = pattern_of(state.face[cell]), TURN
    period = rules.period[pattern]
    if state.locomotive[state.seat] == cell:
        kind = FERRY if pattern == PENINSULA else TURN
        while rotated(state.track[state.seat], period) != state.track[state.seat]:
            period += rules.period[pattern]
    legal = legal_rotations(state, rules, cell, pattern)
    as_it_lies = rotation_of(state.face[cell]) % period
    for rotation in range(period):
        if has(legal, rotation) and rotation != as_it_lies:
            count = add_move(moves, count, kind, face_of(pattern, rotation))
    return count


@fast_kernel
def track_after_turn(state: State, cell: int, face: int) -> int:
    """Return the locomotive's track once its tile shows `face`.

    The locomotive turns with the tile.
    """
    sixths = (rotation_of(face) - rotation_of(state.face[cell]) + EDGES) % EDGES
    return rotated(state.track[state.seat], sixths)


@fast_kernel
def may_swap(state: State, rules: Rules, cell: int) -> bool:
    rolled = state.phase != OPENING and state.roll == rules.swap_roll
    return rolled and state.locomotive[state.seat] != cell


@fast_kernel
def add_swaps(state: State, rules: Rules, cell: int, old: int, moves: Array, count: int) -> int:
    """Add the swaps, river for river and land for land. The same pattern would only be a turn."""
    if may_swap(state, rules, cell):
        on_river = state.bank[cell] == RIVER
        first, stop = (WATER, FIRST_LAND) if on_river else (FIRST_LAND, rules.patterns)
        for pattern in range(first, stop):
            if state.reserve[pattern] and pattern != old:
                count = add_layings(state, rules, cell, pattern, SWAP, moves, count)
    return count
