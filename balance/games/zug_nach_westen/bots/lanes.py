"""The board as one row of *lanes*, so that a vector instruction handles many cells at once.

Each cell has a lane, and its neighbour over a given edge always lies the same number of lanes away.
Empty lanes lie between the rows and at both ends. A *table* holds a price for each [edge, lane].
"""

from collections.abc import Iterable
from typing import Any

import numpy as np

from balance.engine import Array, compiled_as, fast_kernel
from balance.engine.bits import Word
from balance.games.zug_nach_westen.records import EDGES, MARGIN, Rules, opposite

Price = np.int16  # sums are narrowed to this; at 64 bits a vector would hold a quarter as many


def _one_by_one(count: int) -> range:
    return range(count)


@compiled_as(_one_by_one)
def side_by_side(count: int) -> Iterable[Any]:
    """`range(count)`, for a loop whose rounds do not depend on each other.

    Compiled, it is a plain range. Interpreted, it yields one array of all indices, which is faster.
    """
    return [np.arange(count)]


@fast_kernel
def lane_of(index: Any) -> Any:
    return Word(MARGIN + index)


@fast_kernel
def _sum(first: Array, second: Array, edge: int, lane: Any) -> Any:
    return Price(first[edge, lane] + second[edge, lane])


@fast_kernel
def least_sum(first: Array, second: Array, lane: Any) -> Any:
    """The least sum of two tables over the six edges. A loop would stop callers vectorising."""
    level = np.minimum(_sum(first, second, 0, lane), _sum(first, second, 3, lane))
    north = np.minimum(_sum(first, second, 1, lane), _sum(first, second, 2, lane))
    south = np.minimum(_sum(first, second, 4, lane), _sum(first, second, 5, lane))
    return np.minimum(level, np.minimum(north, south))


@fast_kernel
def least(table: Array, lane: Any) -> Any:
    return least_sum(table, table, lane) >> 1


@fast_kernel
def cross_edges(rules: Rules, inside: Array, outside: Array) -> None:
    """Hand the price at each edge of each cell to the neighbour there."""
    for edge in range(EDGES):
        over = rules.lanes_over[edge]
        for index in side_by_side(rules.lanes):
            outside[edge, lane_of(index)] = inside[opposite(edge), lane_of(index + over)]
