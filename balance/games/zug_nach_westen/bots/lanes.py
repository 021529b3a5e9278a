"""The board as one row of *lanes*, so that a vector instruction handles a span of cells at once.

Each cell has a lane, and its neighbour over a given edge always lies the same number of lanes away,
at most a span. The lanes run down each column, from west to east, with empty ones between the
columns and at both ends. A *table* holds a price for each [edge, lane].
"""

from balance.engine import Array, fast_kernel
from balance.engine.vectors import SPAN, Vector, load_span, minimum, repeated, store_span
from balance.games.zug_nach_westen.records import EDGES, MARGIN, Rules, opposite

ByEdge = tuple[Vector, ...]  # a span of a table


@fast_kernel
def first_lane(span: int) -> int:
    return MARGIN + span * SPAN


@fast_kernel
def spans_around(lane: int) -> int:
    """Return a bit for the lane's span, and for the two in which its neighbours may lie."""
    return 0b111 << (lane - MARGIN) // SPAN >> 1


@fast_kernel
def lanes_across(rules: Rules, edge: int, lanes: int) -> int:
    """The neighbours of some of a span's lanes, as bits that count from the span before it."""
    return lanes << SPAN + rules.lanes_over[edge]


@fast_kernel
def spans_of(lanes: int, span: int) -> int:
    """Return a bit for each span that holds any of the `lanes_across` from this one."""
    whole = (1 << SPAN) - 1
    before, same, after = lanes & whole, lanes >> SPAN & whole, lanes >> 2 * SPAN
    return ((before != 0) | (same != 0) << 1 | (after != 0) << 2) << span >> 1


@fast_kernel
def fill(rules: Rules, table: Array, price: int) -> None:
    for lane in range(0, first_lane(rules.spans) + MARGIN, SPAN):
        for edge in range(EDGES):
            store_span(table[edge], lane, repeated(price))


@fast_kernel
def by_edge(table: Array, lane: int) -> ByEdge:
    return (
        load_span(table[0], lane),
        load_span(table[1], lane),
        load_span(table[2], lane),
        load_span(table[3], lane),
        load_span(table[4], lane),
        load_span(table[5], lane),
    )


@fast_kernel
def least(prices: ByEdge) -> Vector:
    lowest = prices[0]
    for edge in range(1, EDGES):
        lowest = minimum(lowest, prices[edge])
    return lowest


@fast_kernel
def least_sum(prices: ByEdge, table: Array, lane: int) -> Vector:
    lowest = prices[0] + load_span(table[0], lane)
    for edge in range(1, EDGES):
        lowest = minimum(lowest, prices[edge] + load_span(table[edge], lane))
    return lowest


@fast_kernel
def across(rules: Rules, table: Array, edge: int, lane: int) -> Vector:
    """Return the prices on the other side of an edge."""
    return load_span(table[opposite(edge)], lane + rules.lanes_over[edge])


@fast_kernel
def put_across(rules: Rules, table: Array, edge: int, lane: int, prices: Vector) -> None:
    store_span(table[opposite(edge)], lane + rules.lanes_over[edge], prices)
