"""Moves with named parts, such as a card, a target seat and a number."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from types import ModuleType
from typing import Any

from balance.engine.authoring.base import MAX_SEATS, BaseRules
from balance.engine.authoring.chance import NOTHING
from balance.engine.authoring.components import Components, names_of
from balance.engine.authoring.moves import DETAIL_BITS, MAX_KINDS, detail_of, kind_of
from balance.engine.authoring.taking import detail_is_component
from balance.engine.kernel import fast_kernel

SEAT = "seat"  # declares a part that is a seat
MOST_PARTS = 5

ComponentOf = Callable[[Any, Any, int, int], int]


@dataclass(frozen=True)
class Part:
    """One part of a move. Its bits of the detail hold its value plus 1, or 0 if it is left out."""

    name: str
    values: type[Components] | range | Sequence[str]
    limit: int  # its values lie below this
    shift: int  # the bits of the detail that lie below its own

    @property
    def bits(self) -> int:
        return self.limit.bit_length()

    @property
    def is_seat(self) -> bool:
        return self.values == SEAT

    def value_in(self, move: int) -> int:
        return part_of(move, self.shift, self.bits)

    def in_words(self, value: int, rules: BaseRules) -> str:
        if isinstance(self.values, range):
            return str(value)
        if self.is_seat:
            return f"seat {value + 1}"
        names = names_of(self.values, rules) if isinstance(self.values, type) else self.values
        return names[value] if value < len(names) else f"number {value}"


@fast_kernel
def part_of(move: int, shift: int, bits: int) -> int:
    stored = detail_of(move) >> shift & (1 << bits) - 1
    return stored - 1 if stored else NOTHING


@fast_kernel
def _packed(value: int, limit: int, shift: int) -> int:
    if not NOTHING <= value < limit:
        raise IndexError("a part of a move lies outside the values that its Parts declare")
    return (value + 1) << shift


class Parts(ModuleType):
    """The named parts of a kind of move. It is a module, since kernels can call a module's kernels.

        PLAY = Parts(card=Cards, target=SEAT, coins=range(10), side=("left", "right"))

    `PLAY.detail(card, target)` packs a move's detail, and `PLAY.of(move)` returns all its parts.
    A part that is left out is NOTHING.
    """

    def __init__(self, /, **values: Any) -> None:
        super().__init__(f"parts({', '.join(values)})")
        if not 1 <= len(values) <= MOST_PARTS:
            raise ValueError(f"a move can have 1 to {MOST_PARTS} parts")
        parts, shift = [], 0
        for name, declared in values.items():
            parts.append(Part(name, declared, _limit_of(name, declared), shift))
            shift += parts[-1].bits
        if shift > DETAIL_BITS:
            raise ValueError(
                f"these parts need {shift} bits, and a move has {DETAIL_BITS}. Give them fewer "
                "values, or split the move into two"
            )
        self._parts = tuple(parts)
        self.detail, self.of = _packer(parts), _unpacker(parts)

    def __iter__(self) -> Iterator[Part]:
        return iter(self._parts)


def _limit_of(name: str, values: Any) -> int:
    if isinstance(values, type) and issubclass(values, Components):
        return values.room
    if isinstance(values, range) and values and min(values[0], values[-1]) >= 0:
        return max(values[0], values[-1]) + 1
    if isinstance(values, tuple | list) and values and all(isinstance(v, str) for v in values):
        return len(values)
    if values == SEAT:
        return MAX_SEATS
    raise ValueError(
        f"the part {name} must be a class of Components, SEAT, a range without negative numbers, "
        "or a tuple of words"
    )


def _padded(numbers: list[int]) -> tuple[int, ...]:
    return (*numbers, *[0] * (MOST_PARTS - len(numbers)))


def _packer(parts: list[Part]) -> Callable[..., int]:
    limits, shifts = _padded([p.limit for p in parts]), _padded([p.shift for p in parts])

    def detail(_0: int = -1, _1: int = -1, _2: int = -1, _3: int = -1, _4: int = -1, /) -> int:
        return (
            _packed(_0, limits[0], shifts[0])
            | _packed(_1, limits[1], shifts[1])
            | _packed(_2, limits[2], shifts[2])
            | _packed(_3, limits[3], shifts[3])
            | _packed(_4, limits[4], shifts[4])
        )

    # The arguments take the parts' names, so that a kernel can write `detail(card, guess=2)`.
    names = (*(part.name for part in parts), *detail.__code__.co_varnames[len(parts) :])
    detail.__code__ = detail.__code__.replace(co_varnames=names, co_posonlyargcount=0)
    return fast_kernel(detail)


def _unpacker(parts: list[Part]) -> Callable[[int], tuple[int, ...]]:
    shifts, bits = _padded([p.shift for p in parts]), _padded([p.bits for p in parts])
    count = len(parts)

    def of(move: int) -> tuple[int, ...]:
        return (
            part_of(move, shifts[0], bits[0]),
            part_of(move, shifts[1], bits[1]),
            part_of(move, shifts[2], bits[2]),
            part_of(move, shifts[3], bits[3]),
            part_of(move, shifts[4], bits[4]),
        )[:count]

    return fast_kernel(of)


def parts_by_kind(game: Any) -> dict[int, Parts]:
    return {game.move_kinds.index(kind): parts for kind, parts in game.parts.items()}


def has_own_component_of(game: Any) -> bool:
    return not (game.component_of is detail_is_component or hasattr(game.component_of, "is_made"))


def component_kernel(game: Any) -> ComponentOf:
    """Return the game's own `component_of`, or else make one from its moves' parts.

    The component of a kind of move in `takes` or `details` is its first part from that table.
    """
    if has_own_component_of(game):
        return game.component_of
    tables = {**game.details, **game.takes}
    found = {
        game.move_kinds.index(kind): next(part for part in parts if part.values is tables[kind])
        for kind, parts in game.parts.items()
        if kind in tables
    }
    if not found:
        return detail_is_component
    shifts = tuple(found[kind].shift if kind in found else 0 for kind in range(MAX_KINDS))
    bits = tuple(found[kind].bits if kind in found else 0 for kind in range(MAX_KINDS))

    @fast_kernel
    def part_is_component(state: Any, rules: Any, move: int, index: int) -> int:
        kind = kind_of(move)
        if index == 0 and bits[kind]:
            return part_of(move, shifts[kind], bits[kind])
        return detail_is_component(state, rules, move, index)

    vars(part_is_component)["is_made"] = True
    return part_is_component


def parts_in_words(game: Any, state: Any, rules: BaseRules, move: int) -> list[tuple[str, str]]:
    """Return the name and the value of each part that a move has, as in ("target", "seat 2").

    The list is empty for a kind of move without parts.
    """
    parts = game.parts.get(game.move_kinds[kind_of(move)], ())
    values = ((part, part.value_in(move)) for part in parts)
    return [(part.name, part.in_words(value, rules)) for part, value in values if value != NOTHING]
