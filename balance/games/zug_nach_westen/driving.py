"""Where a locomotive can go, and the way that it takes."""

from balance.engine import Array, add_move, fast_kernel
from balance.engine.bits import Word, lowest_bit
from balance.games.zug_nach_westen.records import (
    ALL_EDGES,
    BY_BRIDGE,
    BY_FERRY,
    BY_SWAPPED_BRIDGE,
    CURVED_BRIDGE,
    DRIVE,
    EAST_BANK,
    EDGES,
    NOT_CROSSED,
    PENINSULA,
    RIVER,
    WEST_BANK,
    Reach,
    Rules,
    State,
    cell_of,
    edge_of,
    has,
    is_station,
    pattern_of,
    port_of,
    stop_of,
)


@fast_kernel
def _note_blocks(state: State, rules: Rules, reach: Reach) -> None:
    """Note the blocked edges.

    A foreign crew blocks a whole tile, and a foreign locomotive the ends of its track.
    """
    for other in range(rules.players):
        if other != state.seat:
            reach.blocked[state.crew[other]] = ALL_EDGES
            reach.blocked[state.locomotive[other]] |= state.track[other]
    reach.blocked[rules.chicago] = reach.blocked[rules.kansas_city] = 0


@fast_kernel
def _open_exits(state: State, rules: Rules, reach: Reach, port: int) -> int:
    """Return the edges by which a locomotive can leave the tile that it enters by `port`."""
    cell, entry = cell_of(port), edge_of(port)
    blocked = reach.blocked[cell]
    return 0 if has(blocked, entry) else rules.exits[state.face[cell], entry] & ~blocked


@fast_kernel
def _leave(state: State, rules: Rules, reach: Reach, cell: int, exits: int) -> None:
    exits &= state.lines_in[cell]
    while exits:
        port = rules.across[port_of(cell, lowest_bit(Word(exits)))]
        exits &= exits - 1
        beyond = cell_of(port)
        if not has(reach.entered[beyond], edge_of(port)) and (
            _open_exits(state, rules, reach, port) or is_station(rules, beyond)
        ):
            reach.entered[beyond] |= 1 << edge_of(port)
            reach.ports[reach.count] = port
            reach.count += 1
            if pattern_of(state.face[beyond]) != CURVED_BRIDGE:
                reach.nearest = min(reach.nearest, rules.to_goal[beyond])


@fast_kernel
def explore(state: State, rules: Rules, reach: Reach, heeding: bool) -> None:
    """Fill `reach` for the seat's locomotive. Other seats' pieces block it only if `heeding`."""
    cell, exits = state.locomotive[state.seat], state.track[state.seat]
    reach.entered[:] = 0
    reach.blocked[:] = 0
    if heeding:
        _note_blocks(state, rules, reach)
    reach.count, reach.nearest = 0, rules.to_goal[cell]
    done = 0
    while True:
        _leave(state, rules, reach, cell, exits)
        if done == reach.count:
            return
        port = reach.ports[done]
        cell, exits = cell_of(port), _open_exits(state, rules, reach, port)
        done += 1


@fast_kernel
def meets_a_piece(state: State, rules: Rules, reach: Reach) -> bool:
    """Return whether the reach has a tile, other than a station, with another seat's piece."""
    meets = False
    for other in range(rules.players):
        for cell in (state.crew[other], state.locomotive[other]):
            is_entered = (reach.entered[cell] != 0) & (not is_station(rules, cell))
            meets |= is_entered & (other != state.seat)
    return meets


@fast_kernel
def _add_stop(state: State, cell: int, track: int, moves: Array, count: int) -> int:
    if cell == state.locomotive[state.seat] and track == state.track[state.seat]:
        return count
    return add_move(moves, count, DRIVE, stop_of(cell, track))


@fast_kernel
def add_drives(state: State, rules: Rules, moves: Array, count: int) -> int:
    """Add a move for each stop. A stop with several entrances is listed once, from the lowest."""
    for index in range(state.reach.count):
        port = state.reach.ports[index]
        cell, entry = cell_of(port), edge_of(port)
        face = state.face[cell]
        lower_entries = state.reach.entered[cell] & ((1 << entry) - 1)
        if rules.is_one_stop[pattern_of(face)]:
            if not lower_entries:
                count = _add_stop(state, cell, rules.ends[face], moves, count)
        elif pattern_of(face) != CURVED_BRIDGE:
            exits = _open_exits(state, rules, state.reach, port) & ~lower_entries
            for edge in range(EDGES):
                if has(exits, edge):
                    count = _add_stop(state, cell, 1 << entry | 1 << edge, moves, count)
    return count


@fast_kernel
def _last_port(state: State, cell: int, track: int) -> int:
    """Return the port by which the shortest way enters a stop."""
    index = 0
    while True:
        port = state.reach.ports[index]
        if cell_of(port) == cell and has(track, edge_of(port)):
            return port
        index += 1


@fast_kernel
def _port_before(state: State, rules: Rules, leaving: int) -> int:
    """Return the port by which the shortest way enters the tile that it leaves by `leaving`."""
    cell = cell_of(leaving)
    entries = rules.exits[state.face[cell], edge_of(leaving)] & ~state.reach.blocked[cell]
    return _last_port(state, cell, entries)


@fast_kernel
def _note_passage(state: State, rules: Rules, cell: int, entry: int, leaving: int) -> None:
    if entry != leaving and cell != rules.chicago:
        state.way_tracks[state.seat, cell] |= 1 << rules.track_number[1 << entry | 1 << leaving]


@fast_kernel
def _means_of_crossing(state: State, rules: Rules, cell: int) -> int:
    if pattern_of(state.face[cell]) == PENINSULA:
        return BY_FERRY
    return BY_SWAPPED_BRIDGE if state.river_swapped[rules.row[cell]] else BY_BRIDGE


@fast_kernel
def _note_way(state: State, rules: Rules, stop: int, track: int) -> int:
    """Walk the way back from its stop. Returns the means by which it reached the west bank."""
    seat, start = state.seat, state.locomotive[state.seat]
    port, means, beyond_river = _last_port(state, stop, track), NOT_CROSSED, True
    in_the_west = state.bank[stop] == WEST_BANK
    state.way_pattern[seat, stop] = pattern_of(state.face[stop])
    while True:
        leaving = rules.across[port]
        cell, edge = cell_of(leaving), edge_of(leaving)
        state.way_pattern[seat, cell] = pattern_of(state.face[cell])
        in_the_west |= state.bank[cell] == WEST_BANK  # also if it parks on a peninsula after that
        beyond_river &= state.bank[cell] != EAST_BANK
        if beyond_river and state.bank[cell] == RIVER:
            means = _means_of_crossing(state, rules, cell)
        if cell == start and has(state.track[seat], edge):
            _note_passage(state, rules, cell, state.came_by[seat], edge)
            state.came_by[seat] = edge_of(_last_port(state, stop, track))
            return means if in_the_west else NOT_CROSSED
        port = _port_before(state, rules, leaving)
        _note_passage(state, rules, cell, edge_of(port), edge)


@fast_kernel
def drive(state: State, rules: Rules, cell: int, track: int) -> None:
    seat, means = state.seat, _note_way(state, rules, cell, track)
    state.locomotive[seat], state.track[seat] = cell, track
    if cell == rules.chicago:  # its way begins afresh
        state.way_tracks[seat, :] = 0
        state.way_pattern[seat, :] = 0
    if means != NOT_CROSSED and state.crossing[seat] == NOT_CROSSED:
        state.crossing[seat], state.crossing_round[seat] = means, state.rounds
