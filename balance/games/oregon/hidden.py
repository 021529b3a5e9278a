"""What a seat cannot see, and what must always add up."""

from balance.engine import (
    NOBODY,
    NOTHING,
    Stream,
    draw,
    fast_kernel,
    pile_size,
)
from balance.engine.bits import has_member
from balance.games.oregon.records import (
    BUILDINGS,
    COAL,
    GOLD,
    MAX_VALUES,
    NEIGHBORS,
    ORES,
    PLAYING,
    Rules,
    State,
)

INVARIANTS = (
    "a turn starts with a full hand that has a landscape card",
    "every building is in its stack or on a site that suits it",
    "every coal and gold tile is in its pile or with a player",
    "each player's farmers are on the board or in supply",
    "a cell holds one piece at most, and water none",
    "the score track shows all points but those of coal and gold",
)
(
    BAD_HAND,
    BUILDINGS_LOST,
    TILES_LOST,
    FARMERS_LOST,
    BAD_CELL,
    BAD_SCORE,
) = range(1, len(INVARIANTS) + 1)


@fast_kernel
def _redeal_tiles(state: State, rules: Rules, ore: int, seat: int, stream: Stream) -> None:
    for tile in range(state.mined[ore]):
        owner, kind = state.farmer[state.tile_cell[ore, tile]], state.tile_kind[ore, tile]
        if owner != seat:
            state.ore_pile[ore, kind] += 1
            state.points[owner, COAL + ore] -= rules.ore_values[ore, kind]
    for tile in range(state.mined[ore]):
        owner = state.farmer[state.tile_cell[ore, tile]]
        if owner != seat:
            state.tile_kind[ore, tile] = draw(state.ore_pile[ore], stream)
            state.points[owner, COAL + ore] += rules.ore_values[ore, state.tile_kind[ore, tile]]


@fast_kernel
def redeal(state: State, rules: Rules, seat: int, stream: Stream) -> None:
    """Deal the others' coal and gold afresh. The cards lie in declared piles."""
    for ore in range(ORES):
        _redeal_tiles(state, rules, ore, seat, stream)


@fast_kernel
def _hand_is_ready(state: State, rules: Rules) -> bool:
    if state.stage != PLAYING or state.in_extra_turn or state.over:
        return True
    landscapes = pile_size(state.landscape_hand[state.seat])
    cards = landscapes + pile_size(state.building_hand[state.seat])
    return landscapes > 0 and cards == rules.hand_size


@fast_kernel
def _buildings_add_up(state: State, rules: Rules) -> bool:
    for building in range(BUILDINGS):
        count = state.stack[building]
        for cell in range(rules.cells):
            if state.building[cell] == building:
                count += 1
                if not has_member(rules.sites[building], cell):
                    return False
        for seat in range(min(state.turns, rules.players)):
            count -= state.start_tile[seat] == building
        if count != rules.stack[building] or state.stack[building] < 0:
            return False
    return True


@fast_kernel
def _tiles_add_up(state: State, rules: Rules, ore: int) -> bool:
    for kind in range(MAX_VALUES):
        count = state.ore_pile[ore, kind]
        for tile in range(state.mined[ore]):
            count += state.tile_kind[ore, tile] == kind
        if count != rules.ore_tiles[ore, kind]:
            return False
    for seat in range(rules.players):
        held = points = 0
        for tile in range(state.mined[ore]):
            if state.farmer[state.tile_cell[ore, tile]] == seat:
                held += 1
                points += rules.ore_values[ore, state.tile_kind[ore, tile]]
        if held != state.tiles_held[seat, ore] or points != state.points[seat, COAL + ore]:
            return False
    return True


@fast_kernel
def _farmers_add_up(state: State, rules: Rules, seat: int) -> bool:
    count = 0
    for cell in range(rules.cells):
        count += state.farmer[cell] == seat
        near = 0
        for index in range(NEIGHBORS):
            near += state.farmer[rules.neighbors[cell, index]] == seat
        if near != state.farmers_near[seat, cell]:
            return False
    return count == state.settled[seat] and count <= rules.farmers


@fast_kernel
def audit(state: State, rules: Rules) -> int:
    if not _hand_is_ready(state, rules):
        return BAD_HAND
    if not _buildings_add_up(state, rules):
        return BUILDINGS_LOST
    for ore in range(ORES):
        if not _tiles_add_up(state, rules, ore):
            return TILES_LOST
    for seat in range(rules.players):
        if not _farmers_add_up(state, rules, seat):
            return FARMERS_LOST
        points = state.points[seat]
        if state.score[seat] != pile_size(points) - points[COAL] - points[GOLD]:
            return BAD_SCORE
    for cell in range(rules.cells):
        if state.crowd[cell] != pile_size(state.farmers_near[:, cell]):
            return FARMERS_LOST
        pieces = int(state.farmer[cell] != NOBODY) + int(state.building[cell] != NOTHING)
        if pieces + int(has_member(state.free, cell)) != int(has_member(rules.land, cell)):
            return BAD_CELL
    return 0
