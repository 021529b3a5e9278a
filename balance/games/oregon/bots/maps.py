"""Maps: a 16-bit value for every cell, in loops that the compiler turns into vector code.

Such a loop covers whole blocks of cells, and its only branches choose between two values.
Numba widens all arithmetic to 64 bits, which would quarter the speed. The compiler narrows it again
if every operand and every result is a `Value`, and the helpers here see to that.
"""

from typing import Any

import numpy as np

from balance.engine import Array, fast_kernel, field
from balance.games.oregon.records import BLOCK, MAX_CELLS, Rules

Value: Any = np.int16

MOST_VALUE = 24_000  # positive or negative; this leaves room for adding to NO_VALUE
NO_VALUE = Value(-MOST_VALUE)
ZERO = Value(0)
MARGIN = 32  # zeros before and after a map in which cells look at their neighbours

_PART_BITS = 4
WHOLE = 1 << _PART_BITS  # a factor of one


def value_map(*shape: int) -> Any:
    return field("i2", *shape, MAX_CELLS + MARGIN)  # OFF_BOARD has a place too


def map_with_margins() -> Any:
    return field("i2", MARGIN + MAX_CELLS + MARGIN)


@fast_kernel
def span(rules: Rules) -> int:
    return rules.blocks * BLOCK


@fast_kernel
def stride(rules: Rules) -> int:
    """Return the board's width. The mask tells the compiler that it lies within a margin."""
    return rules.width & MARGIN - 1


@fast_kernel
def times(price: Value, count: Value) -> Value:
    return Value(price * count)


@fast_kernel
def overlap(bits: int, others: Value) -> bool:
    """Return whether two sets have a member in common.

    With `&` they would be compared at 64 bits.
    """
    return np.bitwise_and(Value(bits), others) != ZERO


@fast_kernel
def when(holds: bool, value: Value) -> Value:
    return value if holds else ZERO


@fast_kernel
def or_none(holds: bool, value: Value) -> Value:
    return value if holds else NO_VALUE


@fast_kernel
def factor(weight: float) -> Value:
    return Value(np.rint(weight * WHOLE))


@fast_kernel
def part(value: Value, share: Value) -> Value:
    """Multiply `value` by a fixed-point `share`, which comes from `factor`."""
    return Value(Value(value >> _PART_BITS) * share)


@fast_kernel
def fine_part(value: Value, share: Value) -> Value:
    """Multiply as `part` does, but for a small value, whose low bits matter."""
    return Value(times(value, share) >> _PART_BITS)


@fast_kernel
def excess(value: Value, par: Value) -> Value:
    return Value(max(value, par) - par)


@fast_kernel
def most_around(values: Array, rules: Rules, cell: int, width: int) -> Value:
    """Return the largest value among a cell's neighbours.

    The map has margins, and no negative value.
    """
    here = MARGIN + cell
    above, below = cell + (MARGIN - width), here + width
    left = max(values[above - 1], values[here - 1], values[below - 1]) & rules.has_left[cell]
    right = max(values[above + 1], values[here + 1], values[below + 1]) & rules.has_right[cell]
    return max(Value(left), Value(right), values[above], values[below])


@fast_kernel
def sum_around(values: Array, rules: Rules, cell: int, width: int) -> Value:
    """Return the sum of the values of a cell's neighbours. The map has margins."""
    here = MARGIN + cell
    above, below = cell + (MARGIN - width), here + width
    left = (values[above - 1] + values[here - 1] + values[below - 1]) & rules.has_left[cell]
    right = (values[above + 1] + values[here + 1] + values[below + 1]) & rules.has_right[cell]
    return Value(left + right + values[above] + values[below])
