"""The network's weights, and the way through them.

    the position's rows, summed → wide ─┬→ middle → query, and values
    the advised move's look ────────────┘
    a move's rows, summed → its look;     its score = look · query

Each thing that it knows, such as "my money is 7", is a row of whole numbers. So a sum of rows can
be kept up to date exactly, by adding and taking away only what has changed.
"""

from balance.engine.authoring.base import MAX_SEATS
from balance.engine.authoring.features import Notes
from balance.engine.authoring.records import Array, Record, field
from balance.engine.bits import EMPTY, lowest_bit, without_lowest
from balance.engine.compiler.vectors import (
    Vector,
    as_floats,
    load,
    load_row,
    positive_places,
    store,
    where_positive,
)
from balance.engine.kernel import fast_kernel

WIDE, MIDDLE, LOOK = 64, 32, 32
MAX_ROWS = 8192  # the most rows of each table
ROW_UNIT = 512  # a weight of 1, in a row

# The values: each seat's share of the win, from the seat that decides onwards, and its own margin
VALUES, MARGIN = 2 * MAX_SEATS, MAX_SEATS

# The first rows of both tables. Those of the game's features follow.
BLANK_ROW = 0  # all zeros
KIND_ROWS = 1  # a move's kind. For a position, that of the advised move
ADVISED_ROW = ALWAYS_ROW = 32


class Net(Record):
    """The network's weights.

    The last row of `to_middle`, `to_query` and `to_values` is the layer's bias.
    """

    position: Array = field("i2", MAX_ROWS, WIDE)
    moves: Array = field("i2", MAX_ROWS, LOOK)
    to_middle: Array = field("f4", WIDE + 1, MIDDLE)
    from_advice: Array = field("f4", LOOK, MIDDLE)
    to_query: Array = field("f4", MIDDLE + 1, LOOK)
    to_values: Array = field("f4", MIDDLE + 1, VALUES)


ROW_TABLES = ("position", "moves")
DENSE_LAYERS = tuple(name for name in Net.fields if name not in ROW_TABLES)


class Thought(Record):
    """What each layer made of one decision."""

    wide: Array = field("f4", WIDE)
    advice: Array = field("f4", LOOK)
    middle: Array = field("f4", MIDDLE)
    query: Array = field("f4", LOOK)
    position_notes: Notes  # the rows that hold for this decision alone
    advice_notes: Notes


@fast_kernel
def plus_rows(start: Vector, table: Array, notes: Notes) -> Vector:
    for index in range(notes.count):
        start = start + load_row(table, notes.rows[index])
    return start


@fast_kernel
def activated(rows: Vector) -> Vector:
    return as_floats(where_positive(rows, rows)) * (1 / ROW_UNIT)


@fast_kernel
def look_of(net: Net, notes: Notes) -> Vector:
    return activated(plus_rows(load_row(net.moves, BLANK_ROW), net.moves, notes))


@fast_kernel
def _plus_weighted(start: Vector, weights: Array, inputs: Array) -> Vector:
    """Add the weighted rows of the active inputs. About half are 0, and none is negative."""
    active = positive_places(load(inputs))
    while active != EMPTY:
        index, active = lowest_bit(active), without_lowest(active)
        start = start + load_row(weights, index) * inputs[index]
    return start


@fast_kernel
def through(layer: Array, inputs: Array) -> Vector:
    return _plus_weighted(load_row(layer, len(inputs)), layer, inputs)


@fast_kernel
def think(net: Net, seen: Vector, thought: Thought) -> None:
    """Run the network from the sum of what the seat sees, and the thought's notes, to its query."""
    store(thought.wide, activated(plus_rows(seen, net.position, thought.position_notes)))
    store(thought.advice, look_of(net, thought.advice_notes))
    middle = through(net.to_middle, thought.wide)
    middle = _plus_weighted(middle, net.from_advice, thought.advice)
    store(thought.middle, where_positive(middle, middle))
    store(thought.query, through(net.to_query, thought.middle))
