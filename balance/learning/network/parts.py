"""What the network knows of a move's named parts. Seats are counted from the mover's."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from balance.engine.authoring.chance import NOTHING
from balance.engine.authoring.contract import Game
from balance.engine.authoring.features import Notes, add_row
from balance.engine.authoring.move_parts import MOST_PARTS, Part, part_of, parts_by_kind
from balance.engine.authoring.moves import MAX_KINDS, kind_of, make_move
from balance.engine.authoring.records import Array
from balance.engine.kernel import fast_kernel
from balance.learning.network.inputs import Input, Inputs

_MOST_VALUES = 1024  # a part with more values is read in steps
_MOST_LEVELS = 32  # the most levels of a part that is a number

# The columns of a table of parts. A part's rows follow each other in the glossary from its start.
_SHIFT, _BITS, _IS_SEAT, _STEP, _START = range(5)


def _named_parts(game: Game) -> Iterator[tuple[str, Part, range]]:
    """Yield each part with its input's name, and the values that the glossary has a row for."""
    for kind, parts in game.parts.items():
        for part in parts:
            step = -(-part.limit // _MOST_VALUES)
            yield f"{kind}: {part.name} part", part, range(0, part.limit, step)


def _table(game: Game) -> Array:
    """Return the numbers that kernels need, by kind of move and part. Spare parts have no bits."""
    table, start = np.zeros((MAX_KINDS + 1, MOST_PARTS, 5), np.int64), 0
    steps = iter(_named_parts(game))
    for kind, parts in parts_by_kind(game).items():
        for number, part in enumerate(parts):
            values = next(steps)[2]
            table[kind, number] = part.shift, part.bits, part.is_seat, values.step, start
            start += len(values)
    return table


def part_inputs(game: Game) -> Iterator[Input]:
    for name, part, values in _named_parts(game):
        is_number = isinstance(part.values, range)
        marks = values[:: -(-len(values) // _MOST_LEVELS)] if is_number else values
        yield Input(name, tuple(marks), None, ordered=is_number)


def part_rows(game: Game, inputs: Inputs) -> list[int]:
    """Return the glossary's row for each value of each part."""
    return [
        inputs.row_of(name, value) for name, _, values in _named_parts(game) for value in values
    ]


def relative_kernel(game: Game) -> Callable[[int, int, int], int]:
    """Make a kernel that rewrites a move, so that its seats count from the mover's."""
    table = _table(game)

    @fast_kernel
    def relative(move: int, seat: int, players: int) -> int:
        parts = table[kind_of(move)]
        for number in range(MOST_PARTS):
            value = part_of(move, parts[number, _SHIFT], parts[number, _BITS])
            if parts[number, _IS_SEAT] and value != NOTHING:
                change = (value - seat + players) % players - value
                move += change * make_move(0, 1 << parts[number, _SHIFT])
        return move

    return relative


def note_parts_kernel(game: Game) -> Callable[[Array, int, Notes], None]:
    """Make a kernel that adds a row for each part of a move, from the glossary's `part_rows`."""
    table = _table(game)

    @fast_kernel
    def note_parts(rows: Any, move: int, notes: Notes) -> None:
        parts = table[kind_of(move)]
        for number in range(MOST_PARTS):
            value = part_of(move, parts[number, _SHIFT], parts[number, _BITS])
            if value != NOTHING:
                add_row(notes, rows[parts[number, _START] + value // parts[number, _STEP]])

    return note_parts
