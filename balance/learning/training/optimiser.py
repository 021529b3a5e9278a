"""Moving the weights along their slopes, by RMSprop.

It has no momentum, since that makes self-play circle around a mixed strategy and never settle.

The row of an ordered input's level is the sum of the steps that lead to it from the usual level.
Those steps are what moves, so what it learns at one level carries over to the levels beyond.
"""

from collections.abc import Callable
from functools import cache
from types import ModuleType
from typing import Any

import numpy as np

from balance.engine.authoring.records import Array
from balance.engine.compiler.cache import compile_cached
from balance.engine.kernel import fast_kernel
from balance.learning.network.inputs import Inputs
from balance.learning.network.layers import BLANK_ROW, ROW_UNIT
from balance.learning.training.slopes import SLOPE_UNIT

_SQUARE_KEPT, _SQUARE_NEW = np.float32(0.995), np.float32(0.005)
_TINY = np.float32(1e-12)  # keeps the squares away from subnormal numbers, which are slow
_FLOOR = np.float32(0.1 * SLOPE_UNIT)  # a much smaller slope hardly moves a weight
_DECAY = np.float32(0.02)  # weights decay, so that what was only noise fades
_NO_PARENT = -1

FULL_PACE_LEVELS = 8  # the steps of an input with more levels are smaller, since they add up


class Weights:
    """One field of the net, as floats, with a running mean of each slope's square."""

    def __init__(self, rows: Array, inputs: Inputs | None = None) -> None:
        self.order, self.parents, self.paces = _tree(len(rows), inputs)
        self.rows = rows.astype(np.float32)
        self.rows[self.paces == 0] = 0
        self.steps = self.rows - np.where(self.parents[:, None] < 0, 0, self.rows[self.parents])
        self.whole_rows = np.zeros(rows.shape, np.int16)  # in ROW_UNIT, after a move
        self.squares = np.zeros(rows.shape, np.float32)

    def move(self, slopes: Array, rate: float) -> None:
        """Move the weights along their slopes. This clears `slopes`."""
        _compiled_move()(*self.arguments(slopes, rate))

    def arguments(self, slopes: Array, rate: float) -> tuple[Array, ...]:
        arrays = self.order, self.parents, self.paces, self.steps, self.squares
        return slopes, *arrays, self.rows, self.whole_rows, np.array([rate], np.float32)


def _tree(count: int, inputs: Inputs | None) -> tuple[Array, Array, Array]:
    """An order in which each row follows its parent, the parents, and how fast each step moves."""
    parents, depths = np.full(count, _NO_PARENT), np.zeros(count)
    paces = np.ones(count, np.float32)
    if inputs:
        paces[BLANK_ROW] = 0
        for name, one in inputs.by_name.items():
            if one.usual is None:
                continue
            usual = inputs.first_row[name] + one.level_of(one.usual)
            rows = inputs.first_row[name] + np.arange(len(one.marks))
            if one.ordered:
                parents[rows], depths[rows] = rows - np.sign(rows - usual), abs(rows - usual)
                paces[rows] = min(1, np.sqrt(FULL_PACE_LEVELS / len(rows)))
            parents[usual], paces[usual] = _NO_PARENT, 0
    return np.argsort(depths, kind="stable"), parents, paces


@fast_kernel
def _move_steps(slopes: Array, steps: Array, squares: Array, rate: Any) -> None:
    for index in range(len(slopes)):
        slope = np.float32(slopes[index])
        squares[index] = _SQUARE_KEPT * squares[index] + _SQUARE_NEW * slope * slope + _TINY
        direction = slope / (np.sqrt(squares[index]) + _FLOOR)
        steps[index] += rate * (direction - _DECAY * steps[index])


def _moving() -> tuple[Callable[..., None], ModuleType]:
    parts: Any = ModuleType("optimiser")
    parts.move_steps = _move_steps

    def move(
        slopes: Array,
        order: Array,
        parents: Array,
        paces: Array,
        steps: Array,
        squares: Array,
        rows: Array,
        whole_rows: Array,
        rate: Array,
    ) -> None:
        for number in range(len(order) - 1, -1, -1):
            row = order[number]
            if parents[row] != _NO_PARENT:
                own, parent = slopes[row], slopes[parents[row]]
                for index in range(len(own)):
                    parent[index] += own[index]
        for row in order:
            parts.move_steps(slopes[row], steps[row], squares[row], rate[0] * paces[row])
            step, summed = steps[row], rows[row]
            for index in range(len(step)):
                summed[index] = step[index]
            if parents[row] != _NO_PARENT:
                before = rows[parents[row]]
                for index in range(len(step)):
                    summed[index] += before[index]
            own, whole = slopes[row], whole_rows[row]
            for index in range(len(step)):
                whole[index] = np.int32(np.rint(summed[index] * np.float32(ROW_UNIT)))
                own[index] = 0

    return move, parts


@cache
def _compiled_move() -> Callable[..., None]:
    example = Weights(np.zeros((2, 2))).arguments(np.zeros((2, 2), np.int32), 0.0)
    return compile_cached(*_moving(), example, lambda: None)
