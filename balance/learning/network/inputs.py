"""The network's inputs: named numbers, each cut into levels that have a row of weights."""

from bisect import bisect_right
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from balance.engine.authoring.description import BaseGame
from balance.engine.authoring.features import HIGHEST, LOWEST
from balance.engine.authoring.moves import MAX_KINDS
from balance.engine.authoring.records import Array
from balance.learning.network.layers import BLANK_ROW

FEATURE_PREFIX = "feature "
SHOWN = "shown by a function"  # only the models of plain games have this input


@dataclass(frozen=True)
class Input:
    name: str
    marks: tuple[int, ...]  # the lowest value of each level, rising
    usual: int | None  # a value whose row stays blank, so that the others learn how they differ
    ordered: bool  # near values mean nearly the same, as with money and not with owners

    def level_of(self, value: int) -> int:
        """Return a value's level. A value beyond the marks takes the nearest one."""
        return max(0, bisect_right(self.marks, value) - 1)


class Inputs:
    """The inputs of one table. Their rows follow each other, after the blank one."""

    def __init__(self, inputs: Iterable[Input]) -> None:
        self.by_name = {one.name: one for one in inputs}
        self.first_row: dict[str, int] = {}
        self.rows = BLANK_ROW + 1
        for name, one in self.by_name.items():
            self.first_row[name] = self.rows
            self.rows += len(one.marks)

    def row_of(self, name: str, value: int) -> int:
        """Return the row of an input's value.

        It is the blank row for a missing input, and for an unknown value of an input without an
        order.
        """
        one = self.by_name.get(name)
        if one is None:
            return BLANK_ROW
        level = one.level_of(value)
        is_known = one.ordered or one.marks[level] == value
        return self.first_row[name] + level if is_known else BLANK_ROW

    def rows_in(self, other: "Inputs") -> Array:
        """Return, for each of these rows, the row of `other` that means the same."""
        pairs = ((name, mark) for name, one in self.by_name.items() for mark in one.marks)
        return np.array([BLANK_ROW, *(other.row_of(name, mark) for name, mark in pairs)])


def first_inputs_of(game: BaseGame) -> dict[str, list[Input]]:
    """Return each table's first inputs, whose rows the kernels know by number."""
    features = {"position": game.features.position, "moves": game.features.move}
    return {table: _first_inputs(names) for table, names in features.items()}


def _first_inputs(features: Iterable[str]) -> list[Input]:
    levels = tuple(range(LOWEST, HIGHEST + 1))
    return [
        Input("kind of move", tuple(range(MAX_KINDS + 1)), None, ordered=False),
        Input("is advised, or always", (1,), None, ordered=False),
        *(Input(FEATURE_PREFIX + name, levels, 0, ordered=True) for name in features),
    ]
