"""What farmers earn: from buildings in both directions, from groups, and at the end."""

from balance.engine import NOTHING, Luck, draw, kernel, next_seat, pile_size
from balance.games.oregon.cards import ORE_LUCK
from balance.games.oregon.records import (
    CHURCH,
    COAL,
    EXTRA_REGAINED,
    GOLD,
    GROUPS,
    NEIGHBORS,
    ORE_RAN_OUT,
    ORES,
    SIDES,
    STATION,
    STORE,
    Rules,
    State,
)


@kernel
def is_mine(building: int) -> bool:
    return (building == COAL) | (building == GOLD)


@kernel
def _award(state: State, seat: int, cell: int, source: int, points: int) -> None:
    state.score[seat] += points
    state.points[seat, source] += points
    state.earned[cell] += points


@kernel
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


@kernel
def _pay(state: State, rules: Rules, site: int, cell: int, luck: Luck) -> None:
    """The building on `site` pays the farmer on `cell`."""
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


@kernel
def score_farmer(state: State, rules: Rules, cell: int, luck: Luck) -> None:
    for index in range(NEIGHBORS):
        site = rules.neighbors[cell, index]
        if state.building[site] != NOTHING:
            _pay(state, rules, site, cell, luck)


@kernel
def score_building(state: State, rules: Rules, site: int, luck: Luck) -> None:
    """Clockwise from the builder, which matters when coal or gold runs short."""
    seat = state.seat
    for _ in range(rules.players):
        for index in range(NEIGHBORS if state.farmers_near[site, seat] else 0):
            cell = rules.neighbors[site, index]
            if state.farmer[cell] == seat:
                _pay(state, rules, site, cell, luck)
        seat = next_seat(seat, rules)


@kernel
def joined_size(state: State, rules: Rules, cell: int) -> int:
    """How many farmers one more on `cell` would connect, or 0 if some have scored as a group."""
    seat, size, largest, labels = state.seat, 1, 0, 0
    for index in range(SIDES):  # without branches, for bots ask this of many cells
        other = rules.neighbors[cell, index]
        label = state.group[other]
        is_new = (state.farmer[other] == seat) & ~(labels >> label) & 1
        labels |= is_new << label
        size += is_new * state.group_size[seat, label]
        largest = max(largest, is_new * state.group_size[seat, label])
    return size if largest < rules.group_size else 0


@kernel
def join_group(state: State, rules: Rules, cell: int) -> None:
    """For the active seat's newest farmer, whose number becomes the label of all that it joins."""
    seat = state.seat
    if joined_size(state, rules, cell) >= rules.group_size:
        _award(state, seat, cell, GROUPS, rules.group_points)
        state.groups[seat] += 1
    label, joined, size = state.settled[seat] - 1, 0, 1
    for index in range(SIDES):
        other = rules.neighbors[cell, index]
        joined |= int(state.farmer[other] == seat) << state.group[other]
    for number in range(label if joined else 0):
        other = state.farmer_cells[seat, number]
        if joined >> state.group[other] & 1:
            state.group[other] = label
            size += 1
    state.group[cell], state.group_size[seat, label] = label, size


@kernel
def standing(state: State, rules: Rules, seat: int) -> int:
    """The score if the game ended now."""
    return pile_size(state.points[seat])


@kernel
def score(state: State, rules: Rules) -> None:
    for seat in range(rules.players):
        state.score[seat] += state.points[seat, COAL] + state.points[seat, GOLD]
        state.tie_break[seat] = state.settled[seat]
    for ore in range(ORES):
        for tile in range(state.mined[ore]):
            value = rules.ore_values[ore, state.tile_kind[ore, tile]]
            state.earned[state.tile_cell[ore, tile]] += value
