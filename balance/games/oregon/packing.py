"""Packs the parameters and a board into the rules record."""

from collections import Counter
from collections.abc import Iterator

from balance.engine import NOTHING, Setup
from balance.engine.bits import add_member, words_for
from balance.errors import InputError
from balance.games.oregon.board import Board, read_board
from balance.games.oregon.parameters import Oregon
from balance.games.oregon.pieces import piece_bit
from balance.games.oregon.records import (
    AT_CORNER,
    AT_SIDE,
    BLOCK,
    BUILDING_KEYS,
    BUILDING_NAMES,
    GROUND,
    HARBOR,
    OFF_BOARD,
    SAME_CELL,
    SIDES,
    SYMBOL_NAMES,
    SYMBOL_SETS,
    SYMBOLS,
    TERRAINS,
    WATER,
    Rules,
)
from balance.words import amounts, counted, listed

_ALL_BITS = -1  # as a mask, it keeps any value


def pack(parameters: Oregon, players: int) -> Setup:
    board, rules = read_board(parameters.board), Rules()
    parameters.copy_into(rules, players)
    for building, key in enumerate(BUILDING_KEYS):
        rules.stack[building] = getattr(parameters.buildings, key)
        rules.building_cards[building] = parameters.building_cards if rules.stack[building] else 0
        rules.start_tiles[building] = parameters.start_tiles.count(key)
        rules.points[building] = getattr(parameters.points, key, 0)
    for ore, values in enumerate((parameters.coal, parameters.gold)):
        for kind, (value, times) in enumerate(sorted(Counter(values).items())):
            rules.ore_values[ore, kind] = value
            rules.ore_tiles[ore, kind] = times * parameters.tiles_per_value
        rules.ore_total[ore] = len(values) * parameters.tiles_per_value
    rules.flip_after = parameters.extra_turn_flip == "after"
    rules.end_stacks = parameters.end_stacks or players
    _check_supplies(parameters, players)
    _check_start_sites(parameters, board, players)
    _pack_board(board, rules)
    return Setup(
        rules,
        members={"cells": [board.name(cell) for cell in board.cells], "buildings": BUILDING_KEYS},
        facts={"board": list(board.rows), "symbols": list(SYMBOL_NAMES)},
        notices=[*board.notices, *_notices(board, rules, players, parameters.board.built_in)],
        contents=parameters.board.read_as("board", _in_words(board)),
    )


def _in_words(board: Board) -> str:
    cells = Counter(board.terrain(cell) for cell in board.cells)
    terrains = amounts((cells[terrain] for terrain in range(len(TERRAINS))), TERRAINS)
    return f"{board.width} columns and {len(board.rows)} rows, with {terrains} cells"


def _pack_board(board: Board, rules: Rules) -> None:
    rules.cells, rules.width = len(board.cells), board.width
    rules.words, rules.blocks = words_for(rules.cells), -(-rules.cells // BLOCK)
    for cell in board.cells:
        if board.terrain(cell) != WATER:
            add_member(rules.land, cell)
            rules.suits[cell] = piece_bit(NOTHING)
    for building in range(len(BUILDING_KEYS)):
        for cell in board.sites(building):
            add_member(rules.sites[building], cell)
            rules.suits[cell] |= piece_bit(building)
    for cell in board.cells:
        rules.neighbors[cell] = neighbors = board.neighbors(cell)
        for index, neighbor in enumerate(neighbors):
            if neighbor != OFF_BOARD:
                rules.closeness[cell, neighbor] = AT_SIDE if index < SIDES else AT_CORNER
        rules.closeness[cell, cell] = SAME_CELL
        row, column = rules.row_symbol[cell], rules.column_symbol[cell] = board.symbols(cell)
        both = rules.symbols[cell] = 1 << row | 1 << column
        rules.pair[cell] = both << SYMBOLS if row == column else both
        rules.has_left[cell] = _ALL_BITS if cell % board.width > 0 else 0
        rules.has_right[cell] = _ALL_BITS if (cell + 1) % board.width > 0 else 0
        for symbols in range(SYMBOL_SETS):
            if symbols & both:
                add_member(rules.lines[symbols], cell)
            if symbols & both == both:
                add_member((rules.diagonals if row == column else rules.crossings)[symbols], cell)


def _check_supplies(parameters: Oregon, players: int) -> None:
    cards, needed = SYMBOLS * parameters.landscape_cards, players * parameters.hand_size
    if cards < needed:
        raise InputError(
            f"{players} hands may need {needed} landscape cards, but there are {cards}; "
            "raise landscape_cards or lower hand_size"
        )
    if len(parameters.start_tiles) < players:
        raise InputError(
            f"start_tiles has {counted(len(parameters.start_tiles), 'tile')} for {players} players"
        )


def _check_start_sites(parameters: Oregon, board: Board, players: int) -> None:
    """Check that every start tile finds a site, whichever were placed before it and wherever."""
    tiles = [BUILDING_KEYS.index(key) for key in parameters.start_tiles]
    for tile in dict.fromkeys(tiles):
        needed = min(players, sum(GROUND[other] == GROUND[tile] for other in tiles))
        sites = len(board.sites(tile))
        if sites < needed:
            ground = TERRAINS[GROUND[tile]] + (" cells" if needed > 1 else " cell")
            if tile == HARBOR:
                ground += " by water"
            raise InputError(
                f"{parameters.board.name}: lines {board.lines[0]} to {board.lines[1]}: there "
                f"{'may be' if sites else 'is'} no site for the start {BUILDING_NAMES[tile]}. With "
                f"{players} players it needs {needed} {ground}, "
                f"and the board has {sites}. Change the board or start_tiles"
            )


def _notices(board: Board, rules: Rules, players: int, is_built_in: bool) -> Iterator[str]:
    if is_built_in:
        yield (
            "The board is our reconstruction, not the published one. Unless you enter the real "
            "board, these results describe our version of Oregon."
        )
    stacks = dict(enumerate(rules.stack))
    if absent := [BUILDING_NAMES[building] for building, size in stacks.items() if not size]:
        yield (
            f"There is no {listed(absent, 'or')} to build. Such a building has no cards, and does "
            "not count as an empty stack. It can still be a start tile."
        )
    crowded = [building for building, size in stacks.items() if len(board.sites(building)) < size]
    if crowded:
        names = listed([f"the {BUILDING_NAMES[building]}" for building in crowded])
        yield f"The board has fewer sites than tiles for {names}, so cards may be stuck in hands."
    if len(stacks) - len(absent) - len(crowded) < rules.end_stacks:
        yield f"With {players} players too few stacks can run out to end the game."
    land = sum(board.terrain(cell) != WATER for cell in board.cells)
    if land < (pieces := players * (rules.farmers + 1) + sum(stacks.values())):
        yield (
            f"With {players} players there are {pieces} farmers and buildings for {land} cells of "
            "land, so games may stall."
        )
