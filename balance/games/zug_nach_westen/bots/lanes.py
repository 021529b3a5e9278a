"""The board as one row of *lanes*, so that a vector instruction handles many cells at once.

Each cell has a lane, and its neighbour over a given edge always lies the same number of lanes away.
Empty lanes lie between the rows and at both ends. A *table* holds a price for each [edge, lane].
"""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
from numba.extending import overload

from balance.engine import Array, kernel
from balance.engine.bits import Word
from balance.games.zug_nach_westen.records import EDGES, MARGIN, Rules, opposite

Price = np.int16  # sums are cut back to this, or a vector would hold a quarter as many


def side_by_side(count: int) -> Iterable[Any]:
    """`range(count)`, for a loop whose rounds do not depend on each other.

    Compiled, it is just that. Interpreted, NumPy takes all the rounds as one, and is quick too.
    """
    return [np.arange(count)]


@overload(side_by_side, strict=False)  # type: ignore[untyped-decorator]
def _one_by_one(count: Any) -> Callable[[Any], range]:
    def compiled(count: Any) -> range:
        return range(count)

    return compiled


@kernel
def lane_of(index: Any) -> Any:
    return Word(MARGIN + index)


@kernel
def _sum(first: Array, second: Array, edge: int, lane: Any) -> Any:
    return Price(first[edge, lane] + second[edge, lane])


@kernel
def least_sum(first: Array, second: Array, lane: Any) -> Any:
    """Of two tables, over the six edges. A loop here would keep its callers from vectorising."""
    level = np.minimum(_sum(first, second, 0, lane), _sum(first, second, 3, lane))
    north = np.minimum(_sum(first, second, 1, lane), _sum(first, second, 2, lane))
    south = np.minimum(_sum(first, second, 4, lane), _sum(first, second, 5, lane))
    return np.minimum(level, np.minimum(north, south))


@kernel
def least(table: Array, lane: Any) -> Any:
    return least_sum(table, table, lane) >> 1


@kernel
def cross_edges(rules: Rules, inside: Array, outside: Array) -> None:
    """Hand the price at each edge of each cell to the neighbour there."""
    for edge in range(EDGES):
        over = rules.lanes_over[edge]
        for index in side_by_side(rules.lanes):
            outside[edge, lane_of(index)] = inside[opposite(edge), lane_of(index + over)]
