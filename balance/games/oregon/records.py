"""Oregon's limits, vocabulary and records."""

from balance.engine import (
    Array,
    BaseRules,
    BaseState,
    Components,
    bookkeeping,
    field,
    hidden,
    ints,
    per_seat,
    pile,
    seat_number,
)
from balance.engine.bits import bit_set

MAX_PLAYERS = 4
MAX_SIDE = 25
MAX_CELLS = 320
MAX_FARMERS = 50  # a set of a seat's farmers must fit a word
MAX_STACK = 20  # tiles of one building
MAX_TILES = 120  # the most tiles of coal, and of gold
MAX_VALUES = 8  # the most different values on those tiles

# Cells are numbered row by row. This further one stands in for every neighbour beyond the edge.
OFF_BOARD = MAX_CELLS
NEIGHBORS = 8
SIDES = 4  # the first four neighbours share a side with the cell
APART, AT_CORNER, AT_SIDE, SAME_CELL = range(4)  # how close two cells are
BLOCK = 32  # maps cover whole blocks of this many cells, so that vector loops have no remainder
SCORED = 64  # stands for the size of a group that has scored, and is above any real size

TERRAIN_LETTERS = ".MRW"
TERRAINS = ("green", "mountain", "rail", "water")
GREEN, MOUNTAIN, RAIL, WATER = range(len(TERRAINS))

SYMBOL_NAMES = ("wagon", "buffalo", "settler", "eagle", "campfire")
SYMBOLS = len(SYMBOL_NAMES)
SYMBOL_SETS = 1 << SYMBOLS  # a set of symbols has a bit for each
ALL_SYMBOLS = SYMBOL_SETS - 1

BUILDING_KEYS = ("post", "harbor", "church", "coal", "gold", "store", "station")
BUILDING_NAMES = ("post office", "harbour", "church", "coal mine", "gold mine", "store", "station")
BUILDINGS = len(BUILDING_KEYS)
POST, HARBOR, CHURCH, COAL, GOLD, STORE, STATION = range(BUILDINGS)
GROUND = (GREEN, GREEN, GREEN, MOUNTAIN, MOUNTAIN, GREEN, RAIL)
PIECES = 1 + BUILDINGS  # a set of pieces has a bit for the farmer, then one for each building
ORES = 2  # an ore is its mine's number less COAL

# Points come from the buildings, and from these two sources.
GROUPS, HEAD_START = BUILDINGS, BUILDINGS + 1
SOURCES = BUILDINGS + 2

# The detail of `farmer` is the set of symbols played, and that of `building` is such a set plus
# SYMBOL_SETS times the building. The detail of `place` is a cell.
MOVE_KINDS = (
    "farmer",
    "building",
    "joker",
    "place",
    "extra-turn",
    "no-extra-turn",
    "draw-landscape",
    "draw-building",
    "new-hand",
)
(
    FARMER,
    BUILDING,
    JOKER,
    PLACE,
    EXTRA_TURN,
    NO_EXTRA_TURN,
    DRAW_LANDSCAPE,
    DRAW_BUILDING,
    NEW_HAND,
) = range(len(MOVE_KINDS))

ENDINGS = ("farmers", "buildings")
OUT_OF_FARMERS, OUT_OF_BUILDINGS = range(len(ENDINGS))

STARTING, PLAYING, PLACING, OFFERED_EXTRA, DRAWING = range(5)  # what the seat has to decide

# Cases that the rules leave open
CASES = 9
(
    START_HARBOR,
    JOKER_TWICE,
    FRESH_MARKER,
    EXTRA_REGAINED,
    CARD_RETIRED,
    NO_BUILDING_CARD,
    NO_LEGAL_PLAY,
    ORE_RAN_OUT,
    AFTER_LAST_FARMER,
) = range(CASES)


class Landscapes(Components, names=SYMBOL_NAMES):
    pass


class Buildings(Components, names=BUILDING_KEYS):
    """The kinds of building. In a pile, they stand for the building cards."""


class Rules(BaseRules):
    farmers: int
    hand_size: int
    landscape_cards: int  # the cards of each symbol
    building_cards: Array = ints(BUILDINGS)
    stack: Array = ints(BUILDINGS)
    start_tiles: Array = ints(BUILDINGS)  # the pile that they are dealt from
    points: Array = ints(BUILDINGS)  # 0 for the church and the mines
    church_cap: int
    group_points: int
    group_size: int
    ore_tiles: Array = ints(ORES, MAX_VALUES)  # a pile for each ore
    ore_values: Array = ints(ORES, MAX_VALUES)
    ore_total: Array = ints(ORES)
    flip_after: bool  # the extra-turn marker flips after the extra turn, and not before
    end_stacks: int
    max_rounds: int
    start_points: Array = ints(MAX_PLAYERS)

    cells: int
    words: int  # the words in use in a set of cells
    blocks: int  # the blocks that cover the cells
    width: int
    neighbors: Array = field("u2", MAX_CELLS, NEIGHBORS)
    has_left: Array = field("i2", MAX_CELLS)  # a mask: all bits if it has that neighbour, else 0
    has_right: Array = field("i2", MAX_CELLS)
    symbols: Array = field("u1", MAX_CELLS)  # the set of the symbols of the cell's row and column
    # Like `symbols`, but SYMBOLS bits higher if the two are alike
    pair: Array = field("i2", MAX_CELLS)
    row_symbol: Array = field("i1", MAX_CELLS)
    column_symbol: Array = field("i1", MAX_CELLS)
    closeness: Array = field("u1", MAX_CELLS, MAX_CELLS)
    suits: Array = field("u1", MAX_CELLS)  # the set of pieces that may stand there
    land: Array = bit_set(MAX_CELLS)
    sites: Array = bit_set(BUILDINGS, MAX_CELLS)
    # For each set of symbols, these are the cells whose row and column show:
    lines: Array = bit_set(SYMBOL_SETS, MAX_CELLS)  # at least one symbol of the set
    crossings: Array = bit_set(SYMBOL_SETS, MAX_CELLS)  # two different symbols of the set
    diagonals: Array = bit_set(SYMBOL_SETS, MAX_CELLS)  # one symbol of the set, twice


class State(BaseState):
    stage: int
    ender: int = seat_number()  # who triggered the end, or NOBODY
    ending: int  # how the end was triggered

    # The turn in progress
    in_extra_turn: bool
    joker_played: bool  # whether the joker was played for this placement
    joker_in_first: bool = bookkeeping()  # whether it was played for the turn's first placement
    began_with_joker: bool = bookkeeping()
    began_with_extra: bool = bookkeeping()
    played_symbols: int
    played_building: int  # NOTHING for a farmer

    landscape_deck: Array = pile(Landscapes, seen_by="nobody")
    landscape_discards: Array = pile(Landscapes)
    landscape_hand: Array = pile(Landscapes, per_seat=True, seen_by="owner", seats=MAX_PLAYERS)
    building_deck: Array = pile(Buildings, seen_by="nobody")
    building_discards: Array = pile(Buildings)
    building_hand: Array = pile(Buildings, per_seat=True, seen_by="owner", seats=MAX_PLAYERS)
    retired: Array = pile(Buildings)  # cards that have left the game
    start_tile: Array = per_seat(ints(MAX_PLAYERS))
    has_joker: Array = per_seat(field("u1", MAX_PLAYERS))
    has_extra: Array = per_seat(field("u1", MAX_PLAYERS))

    stack: Array = ints(BUILDINGS)
    empty_stacks: int
    ore_pile: Array = hidden(ints(ORES, MAX_VALUES))
    mined: Array = ints(ORES)
    # The tiles mined, in order: an index into the ore's values, and the farmer who earned it
    tile_kind: Array = hidden(field("i1", ORES, MAX_TILES))
    tile_cell: Array = bookkeeping(field("u2", ORES, MAX_TILES))
    tiles_held: Array = per_seat(ints(MAX_PLAYERS, ORES))

    free: Array = bookkeeping(bit_set(MAX_CELLS))  # land with nothing on it
    building: Array = field("i1", MAX_CELLS + 1)  # or NOTHING
    farmer: Array = seat_number(field("i1", MAX_CELLS + 1))  # a seat, or NOBODY
    settled: Array = per_seat(ints(MAX_PLAYERS))
    farmer_cells: Array = bookkeeping(field("u2", MAX_PLAYERS, MAX_FARMERS))

    # What a piece would find on each cell, kept up to date so that nobody has to look around
    open_to: Array = bookkeeping(field("u1", MAX_CELLS + 1))  # a set of pieces
    farmers_near: Array = bookkeeping(field("u1", MAX_PLAYERS, MAX_CELLS + 1))
    # The farmers around a cell, of all seats together
    crowd: Array = bookkeeping(field("u1", MAX_CELLS + 1))
    buildings_near: Array = bookkeeping(field("u1", BUILDINGS, MAX_CELLS + 1))
    # The points that the buildings around would pay on the track
    offer: Array = bookkeeping(field("i2", MAX_CELLS + 1))
    # The farmers that a new farmer would join, by number
    linked: Array = bookkeeping(field("u8", MAX_PLAYERS, MAX_CELLS + 1))
    # How many farmers a new one would join, or SCORED
    links: Array = bookkeeping(field("u1", MAX_PLAYERS, MAX_CELLS + 1))
    # The last of the farmers that a new one would join, from 1
    newest_link: Array = bookkeeping(field("u1", MAX_PLAYERS, MAX_CELLS + 1))
    grouped: Array = bookkeeping(field("u8", MAX_PLAYERS))  # the farmers whose group has scored

    # `score` is the public track. Coal and gold are in here at once, and join it at the end.
    points: Array = per_seat(ints(MAX_PLAYERS, SOURCES), seen_by="owner")
    # The points earned by the farmer on each cell; coal and gold only at the end
    earned: Array = bookkeeping(ints(MAX_CELLS))
    groups: Array = bookkeeping(ints(MAX_PLAYERS))
    buildings_placed: Array = bookkeeping(ints(MAX_PLAYERS))  # without the start tile
    jokers_used: Array = bookkeeping(ints(MAX_PLAYERS))
    extra_turns: Array = bookkeeping(ints(MAX_PLAYERS))
    arose: Array = bookkeeping(field("u1", CASES))
