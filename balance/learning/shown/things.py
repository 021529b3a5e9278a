"""What `choose` shows, as the named numbers that the network reads."""

import dataclasses
import math
from collections import Counter, deque
from collections.abc import Collection, Iterator, Mapping
from enum import Enum
from numbers import Real
from typing import Any, NamedTuple

from balance.learning.network.numbers import FLOAT_UNIT, LARGEST_FLOAT
from balance.plain.playing.orders import Cells

# These start a frozen dict and a frozen seat, and stand for an object that shows nothing.
_DICT, _SEAT, OPAQUE = "\0dict", "\0seat", "\0opaque"
LENGTH, AS_A_SEAT = ": length", ": as a seat, "

_SCALARS = (int, str, float, bool, type(None))
_DEEPEST = 4
_MOST_PLACES = 128  # the items of a list that are known by their place
_LONGEST_NAME = 80  # a longer text hardly ever comes twice


class Number(NamedTuple):
    name: str
    value: int
    is_count: bool = True  # if it is not shown, it is 0


def frozen(thing: Any, depth: int = _DEEPEST) -> Any:
    """Return all that the bot may know of a thing, in a form that has a hash.

    Of an object that can change, that is its `seat` or its `name`, since it may hold secrets.
    """
    if type(thing) in _SCALARS:
        return thing
    if isinstance(thing, Enum):
        return thing.name
    if isinstance(thing, str):
        return str(thing)
    if not depth:
        return OPAQUE
    if isinstance(thing, list | tuple | deque | range):
        return tuple([i if type(i) in _SCALARS else frozen(i, depth - 1) for i in thing])
    if isinstance(thing, set | frozenset):
        return frozenset([frozen(item, depth - 1) for item in thing])
    if isinstance(thing, Mapping):
        return _DICT, *((frozen(k, depth - 1), frozen(v, depth - 1)) for k, v in thing.items())
    if isinstance(seat := getattr(thing, "seat", None), int):
        return _SEAT, seat
    if dataclasses.is_dataclass(thing) and getattr(thing, "__dataclass_params__").frozen:  # noqa: B009
        return frozen({f.name: getattr(thing, f.name) for f in dataclasses.fields(thing)}, depth)
    if hasattr(thing, "tolist"):  # NumPy's arrays and numbers
        return frozen(thing.tolist(), depth)
    if isinstance(thing, Real):
        return float(thing)
    return name if isinstance(name := getattr(thing, "name", None), str) else OPAQUE


@dataclasses.dataclass(frozen=True)
class Reader:
    """Reads frozen things for one seat. Other seats are counted from that one."""

    seat: int
    players: int
    sheets: Mapping[str, Cells]
    placed: Collection[str] | None = None  # the lists whose items count by place; None is all

    def of_option(self, question: str, option: Any) -> Iterator[Number]:
        if not isinstance(option, tuple) or option[:1] in ((_DICT,), (_SEAT,)):
            yield from self.numbers(question, option)
            return
        yield Number(f"{question} is {self._text(option)}"[: 2 * _LONGEST_NAME], 1)
        for place, part in enumerate(option):
            yield from self.numbers(f"{question}, part {place + 1}", part)

    def numbers(self, name: str, thing: Any) -> Iterator[Number]:
        if isinstance(thing, int | float):
            yield from self._of_number(name, thing)
        elif isinstance(thing, frozenset):
            yield from self._of_bag(name, thing)
        elif not isinstance(thing, tuple) or thing[:1] == (_SEAT,):
            yield from self._of_name(name, thing)
        elif thing[:1] == (_DICT,):
            are_seats = all(self._may_be_a_seat(key) for key, _ in thing[1:])
            for key, value in thing[1:]:
                yield from self.numbers(
                    f"{name}.{self._text((_SEAT, key) if are_seats else key)}", value
                )
        else:
            yield from self._of_list(name, thing)

    def _may_be_a_seat(self, thing: Any) -> bool:
        return thing in range(self.players)

    def _of_number(self, name: str, value: float) -> Iterator[Number]:
        if not math.isnan(value):
            yield Number(
                name, int(FLOAT_UNIT * min(max(value, -LARGEST_FLOAT), LARGEST_FLOAT)), False
            )
        if self._may_be_a_seat(value):  # the survey drops this where the number can be no seat
            yield Number(f"{name}{AS_A_SEAT}{self._text((_SEAT, int(value)))}", 1)

    def _of_name(self, name: str, thing: Any) -> Iterator[Number]:
        if thing != OPAQUE and len(text := self._text(thing)) <= _LONGEST_NAME:
            yield Number(f"{name} is {text}", 1)
        for cells in (rows[thing] for rows in self.sheets.values() if thing in rows):
            for column, value in cells.items():
                if not isinstance(value, str):
                    yield Number(f"{name}.{column}", int(FLOAT_UNIT * value), False)
                elif len(value) <= _LONGEST_NAME:
                    yield Number(f"{name}.{column} is {value}", 1)

    def _of_bag(self, name: str, items: Collection[Any]) -> Iterator[Number]:
        yield Number(f"{name}{LENGTH}", len(items))
        for text, count in sorted(Counter(map(self._text, items)).items()):
            if len(text) <= _LONGEST_NAME:
                yield Number(f"{name} has {text}", count)

    def _of_list(self, name: str, items: tuple[Any, ...]) -> Iterator[Number]:
        """A list with an item for each seat starts at this seat's."""
        is_by_seat = len(items) == self.players
        are_numbers = all(isinstance(item, int | float) for item in items)
        if is_by_seat and are_numbers:
            yield Number(f"{name}{LENGTH}", len(items))
        else:
            yield from self._of_bag(name, items)
        if self.placed is None or name in self.placed:
            ordered = items[self.seat :] + items[: self.seat] if is_by_seat else items
            for place, item in enumerate(ordered[:_MOST_PLACES]):
                yield from self.numbers(f"{name}[{place}]", item)
        if items and not is_by_seat:
            yield from self.numbers(f"{name}: last", items[-1])

    def _text(self, thing: Any) -> str:
        if isinstance(thing, tuple):
            if thing[:1] == (_SEAT,):
                return f"seat +{(thing[1] - self.seat) % self.players:g}"
            return f"({', '.join(map(self._text, thing))})"
        if isinstance(thing, frozenset):
            return f"{{{', '.join(sorted(map(self._text, thing)))}}}"
        return f"{thing:.6g}" if isinstance(thing, int | float) else str(thing)
