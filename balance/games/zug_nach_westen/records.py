"""Zug nach Westen's limits, vocabulary and records.

A cell's edges are 0 east, 1 north-east, and so on round to 5 south-east. A set of edges or of
rotations is a mask of six bits. A *port* is one edge of one cell. A *face* is a tile's pattern in
one rotation.
"""

from balance.engine import (
    Array,
    BaseRules,
    BaseState,
    Components,
    Record,
    bookkeeping,
    column,
    fast_kernel,
    field,
    hidden,
    ints,
    per_seat,
)

MAX_PLAYERS = 4
MAX_ROWS = 14
MAX_CELLS = 256
OUTSIDE = MAX_CELLS - 1  # the cell beyond the board's rim, which is never revealed
MAX_PATTERNS = 72
MAX_COPIES = 10_000  # the most copies of a pattern, before the mix is scaled to the board
DIE = 6
MAX_LANDINGS = 66  # the landings of a crew that rolls a six

EDGES = 6
ALL_EDGES = (1 << EDGES) - 1
EAST, NORTH_EAST, NORTH_WEST, WEST, SOUTH_WEST, SOUTH_EAST = range(EDGES)
TRACKS = 15  # pairs of edges
SLOTS = 8  # room for a cell's six ports or a pattern's six faces, padded to a power of two
MAX_PORTS = MAX_CELLS * SLOTS
MAX_FACES = MAX_PATTERNS * SLOTS

MARGIN = 16  # empty lanes before the first cell and after the last, for their neighbours
MAX_LANES = MARGIN + 24 * 16 + MARGIN

# The patterns that every mix has. Those of the land tiles follow.
HIDDEN, CHICAGO, KANSAS_CITY, WATER, STRAIGHT_BRIDGE, CURVED_BRIDGE, PENINSULA = range(7)
FIRST_LAND = PENINSULA + 1

EAST_BANK, RIVER, WEST_BANK = range(3)

# The groups of land tiles
GROUPS = ("single", "switch", "double", "triple", "crossing", "turntable")

ISOLATED_TILE = ("stays-hidden", "illegal", "revealed")
STAYS_HIDDEN, ILLEGAL, REVEALED = range(len(ISOLATED_TILE))

MOVE_KINDS = (
    "reveal",  # a cell, in the opening
    "lay",  # the face of the tile just revealed
    "move-crew",  # a cell
    "crew-stays",
    "turn",  # a face
    "ferry",  # a face of the peninsula under the seat's locomotive
    "swap",  # the face of a reserve tile
    "leave-tile",
    "drive",  # a stop
    "wait",
)
REVEAL, LAY, MOVE_CREW, CREW_STAYS, TURN, FERRY, SWAP, LEAVE_TILE, DRIVE, WAIT = range(
    len(MOVE_KINDS)
)

ENDINGS = ("arrival",)
ARRIVAL = 0

CROSSINGS = ("none", "bridge", "swapped-in bridge", "ferry")
NOT_CROSSED, BY_BRIDGE, BY_SWAPPED_BRIDGE, BY_FERRY = range(len(CROSSINGS))

OPENING, HEAD_START, RACE = range(3)  # phases
PICKING, WALKING, WORKING, DRIVING = range(4)  # what the seat has to decide


class Tiles(Components, room=MAX_PATTERNS, members="patterns"):
    """The tile patterns as components, counted from STRAIGHT_BRIDGE.

    The table has those of the land.
    """

    count: Array = column("Tiles, before scaling to the board", low=0, high=MAX_COPIES)
    group: Array = column("The group in which it is scaled", choices=GROUPS)


class Rules(BaseRules):
    swap_roll: int
    isolated_tile: int
    opening_radius: int
    land_reserve: int
    river_reserve: int
    finish_round: bool
    max_rounds: int
    head_start: Array = ints(MAX_PLAYERS)
    late_start: Array = ints(MAX_PLAYERS)

    cells: int  # numbered row by row from the north-west
    chicago: int
    kansas_city: int
    rows: int
    row_start: Array = ints(MAX_ROWS + 1)
    row: Array = field("i1", MAX_CELLS)
    across: Array = field("i2", MAX_PORTS)  # the port that a port meets
    from_start: Array = field("i1", MAX_CELLS)  # steps from Chicago
    to_goal: Array = field("i1", MAX_CELLS)  # steps to Kansas City
    spans: int  # the spans of lanes, from the first cell's to the last's
    lane: Array = field("i2", MAX_CELLS)
    cell_in: Array = field("i2", MAX_LANES)
    lanes_over: Array = ints(EDGES)  # the lanes from a cell to its neighbour over each edge
    courses: Array = ints(MAX_CELLS)  # legal courses of the river from here to the southern rim
    landing_count: Array = field("i1", MAX_CELLS, DIE + 1)
    landings: Array = field("i2", MAX_CELLS, DIE + 1, MAX_LANDINGS)  # [crew's cell, roll]
    rolls_between: Array = field("i1", MAX_CELLS, MAX_CELLS)  # a bit for each roll that lands there
    track_number: Array = field("i1", ALL_EDGES + 1)  # by a track's two edges
    track_member: Array = field("i2", MAX_CELLS, TRACKS)  # in the traffic tally; -1 leads outside

    patterns: int
    box: Array = ints(MAX_PATTERNS)  # tiles of each pattern
    is_one_stop: Array = field("u1", MAX_PATTERNS)  # stations, crossing and turntable
    period: Array = field("i1", MAX_PATTERNS)  # sixths of a turn after which it looks the same
    meeting: Array = field("i1", MAX_PATTERNS, ALL_EDGES + 1)  # rotations with an end among edges
    ends: Array = field("i1", MAX_FACES)  # edges at which a track ends
    exits: Array = field("i1", MAX_FACES, SLOTS)  # [face, edge of entry]


class Reach(Record):
    """Where a locomotive can go in one move."""

    count: int
    # The ports by which the locomotive can enter a tile, nearest first
    ports: Array = field("i2", MAX_CELLS * EDGES)
    entered: Array = field("i1", MAX_CELLS)  # the same ports, as a set of edges for each cell
    blocked: Array = field("i1", MAX_CELLS)  # the edges that other seats' pieces close to it
    nearest: int  # the fewest steps from Kansas City at which it can stop


class State(BaseState):
    phase: int
    stage: int
    roll: int
    rolls: int = bookkeeping()  # the rolls of all seats so far
    site: int  # the cell being worked on
    in_hand: int  # its tile's pattern between revealing and laying, and otherwise HIDDEN
    head_starts: Array = per_seat(ints(MAX_PLAYERS))  # the head starts taken so far

    face: Array = field("i2", MAX_CELLS)  # HIDDEN while the tile lies face down
    # A face-down tile's pattern, which no seat can see
    face_down: Array = hidden(field("i1", MAX_CELLS))
    unseen: Array = ints(MAX_PATTERNS)  # the face-down tiles, as anyone can count them
    reserve: Array = ints(MAX_PATTERNS)
    bank: Array = field("i1", MAX_CELLS)
    river: Array = ints(MAX_ROWS)  # the river's cell in each row
    lines_in: Array = bookkeeping(field("i1", MAX_CELLS))  # edges at which a neighbour's track ends
    # The edges at which a neighbour shows any track
    tracks_beside: Array = bookkeeping(field("i1", MAX_CELLS))

    crew: Array = per_seat(ints(MAX_PLAYERS))
    locomotive: Array = per_seat(ints(MAX_PLAYERS))
    track: Array = per_seat(
        ints(MAX_PLAYERS)
    )  # the edges by which the locomotive can leave its tile
    reach: Reach = bookkeeping()  # the reach of the seat that is DRIVING

    # The fewest steps that a locomotive has been from Kansas City
    closest: Array = per_seat(ints(MAX_PLAYERS))
    stalled: Array = per_seat(ints(MAX_PLAYERS))  # the turns since it last got nearer
    swaps: Array = bookkeeping(ints(MAX_PLAYERS))
    tiles_turned: Array = bookkeeping(ints(MAX_PLAYERS))
    blocked_turns: Array = bookkeeping(ints(MAX_PLAYERS))
    crossing: Array = bookkeeping(ints(MAX_PLAYERS))
    crossing_round: Array = bookkeeping(ints(MAX_PLAYERS))
    river_swapped: Array = bookkeeping(field("u1", MAX_ROWS))
    came_by: Array = bookkeeping(
        ints(MAX_PLAYERS)
    )  # the edge by which the locomotive entered its tile
    way_tracks: Array = bookkeeping(
        field("i2", MAX_PLAYERS, MAX_CELLS)
    )  # a bit for each passage made
    # What lay on a cell when the locomotive passed it
    way_pattern: Array = bookkeeping(field("i1", MAX_PLAYERS, MAX_CELLS))


@fast_kernel
def has(mask: int, member: int) -> bool:
    return (mask >> member) & 1 == 1


@fast_kernel
def rotated(edges: int, sixths: int) -> int:
    """Rotate a set of edges anticlockwise, by 0 to 6 sixths of a turn."""
    return (edges << sixths | edges >> (EDGES - sixths)) & ALL_EDGES


@fast_kernel
def opposite(edge: int) -> int:
    return (edge + EDGES // 2) % EDGES


@fast_kernel
def port_of(cell: int, edge: int) -> int:
    return cell * SLOTS + edge


@fast_kernel
def cell_of(port: int) -> int:
    return port >> 3


@fast_kernel
def edge_of(port: int) -> int:
    return port & (SLOTS - 1)


@fast_kernel
def neighbour(rules: Rules, cell: int, edge: int) -> int:
    return cell_of(rules.across[port_of(cell, edge)])


@fast_kernel
def face_of(pattern: int, rotation: int) -> int:
    return pattern * SLOTS + rotation


@fast_kernel
def pattern_of(face: int) -> int:
    return face >> 3


@fast_kernel
def rotation_of(face: int) -> int:
    return face & (SLOTS - 1)


@fast_kernel
def stop_of(cell: int, track: int) -> int:
    """Pack a place for a locomotive into the detail of a move."""
    return cell << EDGES | track


@fast_kernel
def stop_cell(stop: int) -> int:
    return stop >> EDGES


@fast_kernel
def stop_track(stop: int) -> int:
    return stop & ALL_EDGES


@fast_kernel
def is_station(rules: Rules, cell: int) -> bool:
    return (cell == rules.chicago) | (cell == rules.kansas_city)
