"""What is recorded of each game of Oregon."""

from collections.abc import Sequence

from balance.engine import (
    CAPPED,
    NOBODY,
    NOTHING,
    Array,
    GameRow,
    SeatRow,
    Tallies,
    fast_kernel,
    measure,
    note,
    tally,
)
from balance.games.oregon.records import (
    AFTER_LAST_FARMER,
    BUILDING_KEYS,
    BUILDINGS,
    CARD_RETIRED,
    CHURCH,
    COAL,
    EXTRA_REGAINED,
    FRESH_MARKER,
    GOLD,
    GROUPS,
    HARBOR,
    HEAD_START,
    JOKER_TWICE,
    MAX_CELLS,
    NO_BUILDING_CARD,
    NO_LEGAL_PLAY,
    ORE_RAN_OUT,
    POST,
    START_HARBOR,
    STATION,
    STORE,
    Rules,
    State,
)


class GameMeasures(GameRow):
    """Whether each case that the rules leave open arose."""

    start_harbor: bool = measure("The harbour was a start tile")
    joker_twice: bool = measure("A joker was used twice in one turn")
    fresh_marker_used: bool = measure("A marker was used in the turn that gained it")
    station_in_extra_turn: bool = measure("A station paid the player in an extra turn")
    card_retired: bool = measure("A building card left the game, its stack being gone")
    no_building_card: bool = measure("A hand needed a building card, and none was left")
    no_legal_play: bool = measure("A player had no legal play")
    ore_ran_out: bool = measure("A farmer got nothing, because coal or gold had run out")
    built_after_last_farmer: bool = measure("A player built after placing their last farmer")


class SeatMeasures(SeatRow):
    start_tile: int = measure("Start tile", labels=BUILDING_KEYS, dealt=True)
    post_points: int = measure("Post offices", "points", source=True, key=True)
    harbor_points: int = measure("Harbours", "points", source=True, key=True)
    church_points: int = measure("Churches", "points", source=True)
    coal_points: int = measure("Coal", "points", source=True)
    gold_points: int = measure("Gold", "points", source=True)
    store_points: int = measure("Stores", "points", source=True)
    station_points: int = measure("Stations", "points", source=True)
    group_points: int = measure("Groups", "points", source=True)
    start_points: int = measure("Head start", "points", source=True)
    groups: int = measure("Groups formed", "groups", key=True)
    farmers_placed: int = measure("Farmers placed", "farmers")
    buildings_placed: int = measure("Buildings placed, without the start tile", "buildings")
    coal_tiles: int = measure("Coal tiles taken", "tiles")
    gold_tiles: int = measure("Gold tiles taken", "tiles")
    jokers_used: int = measure("Jokers used", "jokers")
    extra_turns: int = measure("Extra turns taken", "turns")
    ended_game: bool = measure("Triggered the end")


class BoardTallies(Tallies):
    cell_farmer: Array = tally(MAX_CELLS, "Games in which a farmer stands on the cell", of="cells")
    cell_building: Array = tally(MAX_CELLS, "Games in which the cell is built on", of="cells")
    cell_points: Array = tally(
        MAX_CELLS, "Points that a farmer on the cell earns", of="cells", share=False
    )
    cell_win: Array = tally(
        MAX_CELLS, "Win share of the farmer's owner (a correlation)", of="cells", wins=True
    )
    building_count: Array = tally(
        BUILDINGS, "Buildings on the final board, with start tiles", of="buildings", share=False
    )
    building_yield: Array = tally(
        BUILDINGS, "Points that one building pays to all players", of="buildings", share=False
    )
    stack_emptied: Array = tally(BUILDINGS, "Games in which the stack runs out", of="buildings")


@fast_kernel
def _record_cases(state: State, game: GameMeasures) -> None:
    game.start_harbor = state.arose[START_HARBOR] != 0
    game.joker_twice = state.arose[JOKER_TWICE] != 0
    game.fresh_marker_used = state.arose[FRESH_MARKER] != 0
    game.station_in_extra_turn = state.arose[EXTRA_REGAINED] != 0
    game.card_retired = state.arose[CARD_RETIRED] != 0
    game.no_building_card = state.arose[NO_BUILDING_CARD] != 0
    game.no_legal_play = state.arose[NO_LEGAL_PLAY] != 0
    game.ore_ran_out = state.arose[ORE_RAN_OUT] != 0
    game.built_after_last_farmer = state.arose[AFTER_LAST_FARMER] != 0


@fast_kernel
def _record_seat(state: State, seat: int, row: SeatMeasures) -> None:
    points = state.points[seat]
    row.start_tile = state.start_tile[seat]
    row.post_points, row.harbor_points = points[POST], points[HARBOR]
    row.church_points = points[CHURCH]
    row.coal_points, row.gold_points = points[COAL], points[GOLD]
    row.store_points, row.station_points = points[STORE], points[STATION]
    row.group_points, row.start_points = points[GROUPS], points[HEAD_START]
    row.groups = state.groups[seat]
    row.farmers_placed, row.buildings_placed = state.settled[seat], state.buildings_placed[seat]
    row.coal_tiles, row.gold_tiles = state.tiles_held[seat, 0], state.tiles_held[seat, 1]
    row.jokers_used, row.extra_turns = state.jokers_used[seat], state.extra_turns[seat]
    row.ended_game = state.ender == seat


@fast_kernel
def _tally_buildings(state: State, rules: Rules, tallies: BoardTallies) -> None:
    for building in range(BUILDINGS):
        count = rules.stack[building] - state.stack[building]
        note(tallies.stack_emptied, building, count > 0 and state.stack[building] == 0)
        for seat in range(min(state.turns, rules.players)):
            count += state.start_tile[seat] == building
            tallies.building_yield[building, 0] += state.points[seat, building]
        tallies.building_yield[building, 1] += count  # each building is an occasion
        note(tallies.building_count, building, count)


@fast_kernel
def record(
    state: State,
    rules: Rules,
    game: GameMeasures,
    seats: Sequence[SeatMeasures],
    tallies: BoardTallies,
) -> None:
    _record_cases(state, game)
    _tally_buildings(state, rules, tallies)
    for cell in range(rules.cells):
        note(tallies.cell_farmer, cell, state.farmer[cell] != NOBODY)
    for cell in range(rules.cells):
        note(tallies.cell_building, cell, state.building[cell] != NOTHING)
    for seat in range(rules.players):
        _record_seat(state, seat, seats[seat])
        for number in range(state.settled[seat]):
            cell = state.farmer_cells[seat, number]
            note(tallies.cell_points, cell, state.earned[cell])
            if state.end != CAPPED:
                note(tallies.cell_win, cell, seats[seat].win)
