"""What no seat can see, and what must always add up."""

from balance.engine import Stream, draw, fast_kernel
from balance.games.zug_nach_westen.records import (
    EDGES,
    FIRST_LAND,
    HIDDEN,
    OUTSIDE,
    RIVER,
    WATER,
    WORKING,
    Rules,
    State,
    cell_of,
    edge_of,
    has,
    is_station,
    neighbour,
    pattern_of,
    port_of,
)

INVARIANTS = (
    "every tile is on the board, in hand or in the reserve",
    "river tiles lie on the river, with their track ends on land, and land tiles on land",
    "the lines that lead into each cell are those of its neighbours",
    "each locomotive stands on a track",
    "no crew shares a tile with a foreign piece, and no two locomotives share an edge",
)
TILES_LOST, MISPLACED, LINES_WRONG, DERAILED, COLLISION = range(1, len(INVARIANTS) + 1)


@fast_kernel
def draw_tile(state: State, rules: Rules, for_river: bool, stream: Stream) -> int:
    first, stop = (WATER, FIRST_LAND) if for_river else (FIRST_LAND, rules.patterns)
    return first + draw(state.unseen[first:stop], stream)


@fast_kernel
def _is_in_hand(state: State, cell: int) -> bool:
    return state.stage == WORKING and cell == state.site and state.in_hand != HIDDEN


@fast_kernel
def deal_face_down(state: State, rules: Rules, river_luck: Stream, land_luck: Stream) -> None:
    for cell in range(rules.cells):
        if state.face[cell] == HIDDEN and not _is_in_hand(state, cell):
            on_river = state.bank[cell] == RIVER
            stream = river_luck if on_river else land_luck
            state.face_down[cell] = draw_tile(state, rules, on_river, stream)
    for cell in range(rules.cells):
        state.unseen[state.face_down[cell]] += state.face_down[cell] != HIDDEN


@fast_kernel
def redeal(state: State, rules: Rules, seat: int, stream: Stream) -> None:
    """Shuffle the face-down tiles, river and land apart."""
    deal_face_down(state, rules, stream, stream)


@fast_kernel
def _tiles_add_up(state: State, rules: Rules) -> bool:
    for pattern in range(WATER, rules.patterns):
        face_down = face_up = 0
        for cell in range(rules.cells):
            face_down += state.face_down[cell] == pattern
            face_up += pattern_of(state.face[cell]) == pattern
        elsewhere = state.reserve[pattern] + (state.in_hand == pattern)
        if face_down + face_up + elsewhere != rules.box[pattern]:
            return False
        if face_down != state.unseen[pattern] or state.reserve[pattern] < 0:
            return False
    return True


@fast_kernel
def _audit_cell(state: State, rules: Rules, cell: int) -> int:
    pattern = pattern_of(state.face[cell]) + state.face_down[cell]
    pattern += state.in_hand * _is_in_hand(state, cell)
    on_river = state.bank[cell] == RIVER
    if on_river != (WATER <= pattern < FIRST_LAND):
        return MISPLACED
    for edge in range(EDGES):
        port, beyond = rules.across[port_of(cell, edge)], neighbour(rules, cell, edge)
        adrift = beyond == OUTSIDE or state.bank[beyond] == RIVER
        if on_river and adrift and has(rules.ends[state.face[cell]], edge):
            return MISPLACED
        its_ends = rules.ends[state.face[cell_of(port)]]
        if has(its_ends, edge_of(port)) != has(state.lines_in[cell], edge):
            return LINES_WRONG
        if (its_ends != 0) != has(state.tracks_beside[cell], edge):
            return LINES_WRONG
    return 0


@fast_kernel
def _is_on_track(state: State, rules: Rules, seat: int) -> bool:
    face, track = state.face[state.locomotive[seat]], state.track[seat]
    if rules.is_one_stop[pattern_of(face)]:
        return track == rules.ends[face]
    for edge in range(EDGES):
        if has(track, edge):
            return rules.exits[face, edge] & track != 0
    return False


@fast_kernel
def _collides(state: State, rules: Rules, seat: int, other: int) -> bool:
    crew, cell = state.crew[seat], state.locomotive[seat]
    meets = crew == state.crew[other] or crew == state.locomotive[other]
    if meets and not is_station(rules, crew):
        return True
    shares = cell == state.locomotive[other] and state.track[seat] & state.track[other] != 0
    return shares and not is_station(rules, cell)


@fast_kernel
def audit(state: State, rules: Rules) -> int:
    if not _tiles_add_up(state, rules):
        return TILES_LOST
    for cell in range(rules.cells):
        broken = _audit_cell(state, rules, cell)
        if broken:
            return broken
    for seat in range(rules.players):
        if not _is_on_track(state, rules, seat):
            return DERAILED
        for other in range(rules.players):
            if other != seat and _collides(state, rules, seat, other):
                return COLLISION
    return 0
