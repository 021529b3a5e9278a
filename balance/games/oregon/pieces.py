"""Putting farmers and buildings on the board, and what that changes for the cells around."""

from balance.engine import fast_kernel
from balance.engine.bits import EMPTY, bit, count_bits, lowest_bit, remove_member, without_lowest
from balance.games.oregon.records import CHURCH, NEIGHBORS, SCORED, SIDES, Rules, State


@fast_kernel
def piece_bit(piece: int) -> int:
    """Return a piece's bit in a set of pieces. `piece` is a building, or NOTHING for a farmer."""
    return 1 << piece + 1


@fast_kernel
def _occupy(state: State, cell: int) -> None:
    remove_member(state.free, cell)
    state.open_to[cell] = 0


@fast_kernel
def _raise_offers(state: State, rules: Rules, site: int, points: int) -> None:
    for index in range(NEIGHBORS):
        state.offer[rules.neighbors[site, index]] += points


@fast_kernel
def _link(state: State, rules: Rules, cell: int) -> None:
    """Join the active seat's newest farmer to those beside it. Groups only ever grow."""
    seat, newest = state.seat, state.settled[state.seat]
    group = members = state.linked[seat, cell] | bit(newest - 1)
    state.grouped[seat] |= group if count_bits(group) >= rules.group_size else EMPTY
    grouped = state.grouped[seat]
    while members:
        member = state.farmer_cells[seat, lowest_bit(members)]
        for index in range(SIDES):
            side = rules.neighbors[member, index]
            linked = state.linked[seat, side] = state.linked[seat, side] | group
            state.links[seat, side] = SCORED if linked & grouped else count_bits(linked)
            state.newest_link[seat, side] = newest
        members = without_lowest(members)


@fast_kernel
def put_farmer(state: State, rules: Rules, cell: int) -> None:
    seat = state.seat
    _occupy(state, cell)
    state.farmer[cell] = seat
    state.farmer_cells[seat, state.settled[seat]] = cell
    state.settled[seat] += 1
    for index in range(NEIGHBORS):
        neighbor = rules.neighbors[cell, index]
        state.farmers_near[seat, neighbor] += 1
        state.crowd[neighbor] += 1
    for index in range(NEIGHBORS if state.buildings_near[CHURCH, cell] else 0):
        site = rules.neighbors[cell, index]
        if state.building[site] == CHURCH and state.crowd[site] < rules.church_cap:
            _raise_offers(state, rules, site, 1)
    _link(state, rules, cell)


@fast_kernel
def put_building(state: State, rules: Rules, building: int, site: int) -> None:
    _occupy(state, site)
    state.building[site] = building
    for index in range(NEIGHBORS):
        state.buildings_near[building, rules.neighbors[site, index]] += 1
    congregation = min(state.crowd[site] + 1, rules.church_cap)
    _raise_offers(
        state, rules, site, congregation if building == CHURCH else rules.points[building]
    )
