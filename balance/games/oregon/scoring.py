"""What farmers earn: from buildings in both directions, from groups, and at the end."""

import numpy as np

from balance.engine import NOBODY, NOTHING, Array, Luck, draw, fast_kernel, pile_size
from balance.engine.bits import EMPTY, Word, lowest_bit, without_lowest
from balance.games.oregon.cards import ORE_LUCK
from balance.games.oregon.records import (
    CHURCH,
    COAL,
    EXTRA_REGAINED,
    GOLD,
    GROUPS,
    MAX_PLAYERS,
    NEIGHBORS,
    ORE_RAN_OUT,
    ORES,
    SCORED,
    STATION,
    STORE,
    Rules,
    State,
)


@fast_kernel
def is_mine(building: int) -> bool:
    return (building == COAL) | (building == GOLD)


@fast_kernel
def _award(state: State, seat: int, cell: int, source: int, points: int) -> None:
    state.score[seat] += points
    state.points[seat, source] += points
    state.earned[cell] += points


@fast_kernel
def _take_tile(state: State, rules: Rules, seat: int, cell: int, ore: int, luck: Luck) -> None:
    kind = draw(state.ore_pile[ore], luck[ORE_LUCK + ore])
    if kind == NOTHING:
        state.arose[ORE_RAN_OUT] = True
        return
    state.tile_kind[ore, state.mined[ore]] = kind
    state.tile_cell[ore, state.mined[ore]] = cell
    state.mined[ore] += 1
    state.tiles_held[seat, ore] += 1
    state.points[seat, COAL + ore] += rules.ore_values[ore, kind]


@fast_kernel
def _pay(state: State, rules: Rules, site: int, cell: int, luck: Luck) -> None:
    """Make the building on `site` pay the farmer on `cell`."""
    building, seat = state.building[site], state.farmer[cell]
    if is_mine(building):
        _take_tile(state, rules, seat, cell, building - COAL, luck)
        return
    congregation = min(state.crowd[site], rules.church_cap)
    points = congregation if building == CHURCH else rules.points[building]
    _award(state, seat, cell, building, points)
    state.has_joker[seat] |= building == STORE
    state.has_extra[seat] |= building == STATION
    if state.in_extra_turn and building == STATION and seat == state.seat:
        state.arose[EXTRA_REGAINED] = True


@fast_kernel
def _lowest_neighbor(neighbors: Array, listed: Word) -> int:
    """The first listed neighbour, as an int64 like any other cell, so `_pay` is compiled once."""
    return int(np.int64(neighbors[lowest_bit(listed) % NEIGHBORS]))


@fast_kernel
def score_farmer(state: State, rules: Rules, cell: int, luck: Luck) -> None:
    neighbors, built = rules.neighbors[cell], EMPTY
    for index in range(NEIGHBORS):  # collect them first: a branch for each predicts badly
        built |= Word(state.building[neighbors[index]] != NOTHING) << Word(index)
    while built:
        _pay(state, rules, _lowest_neighbor(neighbors, built), cell, luck)
        built = without_lowest(built)


@fast_kernel
def score_building(state: State, rules: Rules, site: int, luck: Luck) -> None:
    """Pay the farmers around, clockwise from the builder, as coal or gold may run short."""
    neighbors, due = rules.neighbors[site], EMPTY  # a bit for each place in turn and neighbour
    for index in range(NEIGHBORS):
        owner = state.farmer[neighbors[index]]
        place = (owner - state.seat) % MAX_PLAYERS
        due |= Word(owner != NOBODY) << Word(place * NEIGHBORS + index)
    while due:
        _pay(state, rules, site, _lowest_neighbor(neighbors, due), luck)
        due = without_lowest(due)


@fast_kernel
def score_group(state: State, rules: Rules, cell: int) -> None:
    """Score a new group, if the farmer that the active seat is about to place makes one."""
    seat, links = state.seat, state.links[state.seat, cell]
    is_new_group = (links + 1 >= rules.group_size) & (links != SCORED)
    _award(state, seat, cell, GROUPS, rules.group_points * is_new_group)
    state.groups[seat] += is_new_group


@fast_kernel
def standing(state: State, rules: Rules, seat: int) -> int:
    """Return the score if the game ended now."""
    return pile_size(state.points[seat])


@fast_kernel
def score(state: State, rules: Rules) -> None:
    for seat in range(rules.players):
        state.score[seat] += state.points[seat, COAL] + state.points[seat, GOLD]
        state.tie_break[seat] = state.settled[seat]
    for ore in range(ORES):
        for tile in range(state.mined[ore]):
            value = rules.ore_values[ore, state.tile_kind[ore, tile]]
            state.earned[state.tile_cell[ore, tile]] += value
