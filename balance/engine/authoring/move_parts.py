"""Moves with named parts, such as a card, a target seat and a number."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from balance.engine.authoring.base import BaseRules
from balance.engine.authoring.chance import NOTHING
from balance.engine.authoring.components import Components, names_of
from balance.engine.authoring.moves import detail_of, kind_of

SEAT = "seat"  # declares a part that is a seat

Values = type[Components] | range | Sequence[str]


@dataclass(frozen=True)
class Part:
    """One part of a move. Its bits of the detail hold its value plus 1, or 0 if it is left out."""

    name: str
    values: Values
    shift: int
    bits: int

    def value_in(self, move: int) -> int:
        return (detail_of(move) >> self.shift & (1 << self.bits) - 1) - 1

    def in_words(self, value: int, rules: BaseRules) -> str:
        if isinstance(self.values, type):
            return names_of(self.values, rules)[value]
        if isinstance(self.values, range):
            return str(value)
        return f"seat {value + 1}" if self.values == SEAT else self.values[value]


def parts_in_words(game: Any, state: Any, rules: BaseRules, move: int) -> list[tuple[str, str]]:
    """Return the name and the value of each part that a move has, as in ("target", "seat 2").

    The list is empty for a kind of move without parts.
    """
    values = (
        (part, part.value_in(move)) for part in game.parts.get(game.move_kinds[kind_of(move)], ())
    )
    return [(part.name, part.in_words(value, rules)) for part, value in values if value != NOTHING]
