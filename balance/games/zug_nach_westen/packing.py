"""Packs the parameters, a board and a tile mix into the rules record."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

from balance.engine import Setup
from balance.engine.vectors import SPAN
from balance.games.zug_nach_westen.boards import Board, Place, distance, same_box, same_width, step
from balance.games.zug_nach_westen.parameters import ZugNachWesten
from balance.games.zug_nach_westen.records import (
    ALL_EDGES,
    DIE,
    EDGES,
    ISOLATED_TILE,
    MARGIN,
    OUTSIDE,
    STRAIGHT_BRIDGE,
    WATER,
    Rules,
    face_of,
    opposite,
    port_of,
)
from balance.games.zug_nach_westen.tiles import (
    ALL_TRACKS,
    FIXED_PATTERNS,
    Pattern,
    notices_on,
    read_mix,
    scaled_mix,
    written,
)
from balance.tables import DataFile
from balance.words import counted


def pack(parameters: ZugNachWesten, players: int) -> Setup:
    if parameters.board == "same-box":
        board = same_box(parameters.river_length, parameters.land_tiles)
    else:
        board = same_width(parameters.river_length, parameters.columns)
    tiles = board.land_tiles + parameters.land_reserve
    mix = scaled_mix(parameters.tiles, dict(parameters.tile_groups), tiles)
    land = {pattern: count for group in mix.values() for pattern, count in group.items()}
    patterns = [*FIXED_PATTERNS, *land]

    rules = _board_rules(board).copy()
    parameters.copy_into(rules, players)
    rules.isolated_tile = ISOLATED_TILE.index(parameters.isolated_tile)
    _pack_patterns(patterns, rules)
    bridges = parameters.straight_bridges, parameters.curved_bridges, parameters.peninsulas
    rules.box[WATER : len(patterns)] = parameters.water, *bridges, *land.values()

    # Names hold the board's size, so that tracks of different boards are never compared.
    size = f"{board.rows}×{board.race}"
    return Setup(
        rules,
        members={
            "patterns": [pattern.name for pattern in patterns[STRAIGHT_BRIDGE:]],
            "tracks": [
                f"{size} cell {cell} track {written([ALL_TRACKS[number]])}"
                for cell, number in inner_tracks(board.places)
            ],
        },
        facts={
            "places": [list(place) for place in board.places],
            "stations": [rules.chicago, rules.kansas_city],
            "race": board.race,
            "courses": board.course_count,
            "groups": {group: sum(counts.values()) for group, counts in mix.items()},
            "patterns": [
                {"name": pattern.name, "count": rules.box[number]}
                | {"tracks": [list(track) for track in pattern.tracks]}
                for number, pattern in enumerate(patterns)
            ],
        },
        notices=[*_notices(parameters, board), *notices_on(parameters.tiles)],
        contents=_contents(parameters.tiles, tiles),
    )


def _contents(file: DataFile, needed: int) -> list[str]:
    counts = [count for group in read_mix(file).values() for count in group.values()]
    text = f"{counted(sum(counts), 'tile')} of {counted(len(counts), 'pattern')}"
    if sum(counts) != needed:
        text += f", scaled to the {needed} that are needed"
    return file.read_as("tiles", text)


def inner_tracks(places: Sequence[Sequence[int]]) -> Iterator[tuple[int, int]]:
    """Return the cell and number of each track that a locomotive could run through."""
    on_board = {(row, along): cell for cell, (row, along) in enumerate(places)}
    for place, cell in on_board.items():
        for number, track in enumerate(ALL_TRACKS):
            if all(step(place, edge) in on_board for edge in track):
                yield cell, number


def _mask(members: Iterable[int]) -> int:
    return sum(1 << member for member in members)


@lru_cache(maxsize=32)
def _board_rules(board: Board) -> Rules:
    rules = Rules()
    rules.cells, rules.rows = len(board.places), board.rows
    rules.chicago, rules.kansas_city = board.cell[board.chicago], board.cell[board.kansas_city]
    rules.across[:] = port_of(OUTSIDE, 0)
    rules.to_goal[OUTSIDE] = 2 * board.race
    for place, cell in board.cell.items():
        rules.row[cell], rules.row_start[place[0] + 1] = place[0], cell + 1
        rules.from_start[cell] = distance(place, board.chicago)
        rules.to_goal[cell] = distance(place, board.kansas_city)
        rules.courses[cell] = board.courses[place]
        for edge in range(EDGES):
            beyond = board.cell.get(step(place, edge), OUTSIDE)
            rules.across[port_of(cell, edge)] = port_of(beyond, opposite(edge))
        for roll in range(1, DIE + 1):
            landings = board.landings(place, roll)
            rules.landing_count[cell, roll] = len(landings)
            rules.landings[cell, roll, : len(landings)] = landings
            rules.rolls_between[cell, landings] |= 1 << (roll - 1)
    _pack_lanes(board, rules)
    for number, track in enumerate(ALL_TRACKS):
        rules.track_number[_mask(track)] = number
    rules.track_member[:] = -1
    for member, (cell, number) in enumerate(inner_tracks(board.places)):
        rules.track_member[cell, number] = member
    return rules


def _pack_lanes(board: Board, rules: Rules) -> None:
    height = (board.rows + 1) | 1  # with a gap; it is odd, so that neighbours are a fixed way apart

    def lane(place: Place) -> int:
        return (place[1] * height + place[0]) // 2

    first, lanes = board.places[0], [lane(place) for place in board.places]
    rules.spans = max(lanes) // SPAN + 1
    rules.lane[: rules.cells] = [MARGIN + lane for lane in lanes]
    rules.cell_in[rules.lane[: rules.cells]] = range(rules.cells)
    rules.lanes_over[:] = [lane(step(first, edge)) - lane(first) for edge in range(EDGES)]


def _pack_patterns(patterns: Sequence[Pattern], rules: Rules) -> None:
    rules.patterns = len(patterns)
    for number, pattern in enumerate(patterns):
        rules.is_one_stop[number] = bool(pattern.junction)
        rules.period[number] = next(
            sixths for sixths in range(1, EDGES + 1) if pattern.turned(sixths) == pattern.tracks
        )
        ends = [_mask(pattern.ends(rotation)) for rotation in range(EDGES)]
        rules.meeting[number] = [
            _mask(rotation for rotation in range(EDGES) if ends[rotation] & edges)
            for edges in range(ALL_EDGES + 1)
        ]
        for rotation in range(EDGES):
            face = face_of(number, rotation)
            rules.ends[face] = ends[rotation]
            for first, second in pattern.turned(rotation):
                rules.exits[face, first] |= 1 << second
                rules.exits[face, second] |= 1 << first


def _notices(parameters: ZugNachWesten, board: Board) -> Iterator[str]:
    if parameters.tiles.built_in:
        yield (
            "The tiles are our reconstruction, not the published ones. Unless you enter the real "
            "tiles, these results describe our version of Zug nach Westen."
        )
    if not parameters.straight_bridges and not parameters.peninsulas:
        yield (
            "With no straight bridge and no peninsula the game is unwinnable: nothing spans the "
            "river, so every such game is capped."
        )
    elif not parameters.straight_bridges:
        yield (
            "With no straight bridge only a peninsula crosses the river, and only where each bank "
            "offers it two adjacent edges. The bots never move one to a better place by way of "
            "the reserve, so many such games are capped."
        )
    elif not parameters.swap_roll and parameters.straight_bridges <= parameters.river_reserve:
        yield "Without the swap, a deal whose bridges all start in reserve may be unwinnable."
    if not board.has_all_rays:
        yield (
            "On a board of few rows, Chicago cannot have three land tiles in each westerly "
            "direction as the rules ask. It has as many as fit."
        )
    unused = "columns" if parameters.board == "same-box" else "land_tiles"
    if getattr(parameters, unused) != ZugNachWesten.model_fields[unused].default:
        yield f"On a {parameters.board} board, {unused} has no effect."
