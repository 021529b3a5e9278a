"""Follows NOTHING through a game that is played in Python, and stops where it becomes an index.

In compiled code NOTHING is just -1, which is also a fair way to write "the last item". In Python it
is an object of its own, so the two can be told apart.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from unittest.mock import patch

import numpy as np

from balance.engine.authoring.chance import NOTHING
from balance.engine.authoring.records import Array, PlainItems, Record


class NothingAsIndex(IndexError):
    def __init__(self) -> None:
        super().__init__(
            "it would count as the last item. A draw from an empty pile gives NOTHING, so test "
            "for it first, or have pack refuse a deck that is too small"
        )


class _Memory:
    """Knows the items of records that hold NOTHING, since a record stores only its value."""

    def __init__(self) -> None:
        self._addresses: set[int] = set()

    def write(self, array: Array, index: Any, value: Any) -> None:
        if value is NOTHING:
            self._addresses |= _addresses_of(array, index)
        elif isinstance(value, int) and value == NOTHING:
            self._addresses -= _addresses_of(array, index)

    def read(self, array: Array, index: Any, value: Any) -> Any:
        could_be = isinstance(value, int) and value == NOTHING
        return NOTHING if could_be and _addresses_of(array, index) <= self._addresses else value


def _addresses_of(array: Array, index: Any) -> set[int]:
    offsets = np.tensordot(array.strides, np.indices(array.shape), axes=1)
    return set(np.ravel(array.ctypes.data + offsets[index]).tolist())


def _refuse_nothing(index: Any) -> None:
    if any(part is NOTHING for part in (index if isinstance(index, tuple) else (index,))):
        raise NothingAsIndex


@contextmanager
def following_nothing() -> Iterator[None]:
    """Make a record's arrays raise NothingAsIndex within this block, if NOTHING is the index."""
    memory = _Memory()
    get_item, set_item = PlainItems.__getitem__, PlainItems.__setitem__
    get_field, set_field = Record.__getattr__, Record.__setattr__

    def read_item(array: Any, index: Any) -> Any:
        _refuse_nothing(index)
        return memory.read(array, index, get_item(array, index))

    def write_item(array: Any, index: Any, value: Any) -> None:
        _refuse_nothing(index)
        set_item(array, index, value)
        memory.write(array, index, value)

    def read_field(record: Record, name: str) -> Any:
        value = get_field(record, name)
        return memory.read(record.raw[name], 0, value)

    def write_field(record: Record, name: str, value: Any) -> None:
        set_field(record, name, value)
        memory.write(record.raw[name], 0, value)

    with (
        patch.multiple(PlainItems, __getitem__=read_item, __setitem__=write_item),
        patch.multiple(Record, __getattr__=read_field, __setattr__=write_field),
    ):
        yield
