"""Records: flat blocks of numbers with named fields, which are all that kernels work on.

A subclass of `Record` declares a layout. Compiled code sees it as a NumPy record. In Python an
instance is a view of the same bytes that hands out plain ints and floats, so that interpreted
arithmetic is as wide as compiled arithmetic.
"""

import inspect
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, ClassVar, Generic, Self, TypeVar

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
R = TypeVar("R", bound="Record")

_CACHE_LINE = 64  # bytes
_SCALAR_TYPES = {int: "i4", float: "f8", bool: "?"}
_WORD = np.dtype(np.uint64)
# The Python type for each of NumPy's. Calling it takes a fraction of the time of `item`.
_PLAIN_TYPES: dict[type, type] = {
    np.bool_: bool,
    **{np.dtype(code).type: float for code in "efd"},
    **{np.dtype(code).type: int for code in np.typecodes["AllInteger"] if np.dtype(code) != _WORD},
}


@dataclass(frozen=True)
class Field:
    """One field of a layout. `about` is what a measure or a weight says about itself."""

    element: Any = None  # a NumPy type code or a Record class; None takes the annotation
    shape: tuple[int, ...] = ()
    about: Any = None

    @cached_property
    def is_nested(self) -> bool:
        return isinstance(self.element, type) and issubclass(self.element, Record)

    @property
    def dtype(self) -> np.dtype[Any]:
        return self.element.dtype if self.is_nested else np.dtype(self.element)


def field(element: Any, *shape: int) -> Any:
    """Declare a field's type and shape: `field("u1", 8)`, `field("i8")`, `field(Plan, 3)`."""
    return Field(element, shape)


def ints(*shape: int) -> Any:
    """Declare an array of 32-bit integers."""
    return Field("i4", shape)


class PlainItems(np.ndarray[Any, Any]):
    """An array whose single items are Python numbers. Unsigned 64-bit words keep their type."""

    def __getitem__(self, index: Any) -> Any:
        item = super().__getitem__(index)
        plain = _PLAIN_TYPES.get(type(item))
        return plain(item) if plain else item

    def __iter__(self) -> Iterator[Any]:
        return (self[index] for index in range(len(self)))

    def __array_wrap__(self, array: Any, context: Any = None, return_scalar: bool = False) -> Any:
        return array.item() if return_scalar else array


class Record:
    """Base of every layout. `int`, `float` and `bool` annotations declare scalar fields."""

    fields: ClassVar[dict[str, Field]] = {}
    dtype: ClassVar[np.dtype[Any]]
    raw: Array  # the bytes, as an array of one record

    def __init_subclass__(cls) -> None:
        cls.fields = {}
        for base in cls.__bases__:
            for name, inherited in getattr(base, "fields", {}).items():
                first = cls.fields.get(name, inherited)
                _declare(cls, name, inherited)
                cls.fields[name] = first  # as with attributes, the first base class wins
        for name, annotation in inspect.get_annotations(cls, eval_str=True).items():
            if getattr(annotation, "__origin__", None) is ClassVar:
                continue
            declared = vars(cls).get(name, Field())
            if not isinstance(declared, Field):
                raise TypeError(f"{cls.__name__}.{name} has a value, but records start blank")
            if declared.element is None:
                declared = replace(declared, element=_element_for(annotation, cls, name))
            _declare(cls, name, declared)
            if name in vars(cls):
                delattr(cls, name)
        cls.dtype = _dtype_of(cls.fields or {"_unused": Field("i4")})

    def __init__(self, raw: Array | None = None) -> None:
        vars(self)["raw"] = _blank(self.dtype, 1) if raw is None else raw

    def __getattr__(self, name: str) -> Any:
        spec = self.fields.get(name)
        if spec is None:
            raise AttributeError(f"{type(self).__name__} has no field '{name}'")
        column = self.raw[name]
        if spec.is_nested:
            view = Rows(spec.element, column[0]) if spec.shape else spec.element(column)
        elif spec.shape:
            view = column[0].view(PlainItems)
        else:
            return column[0] if column.dtype == _WORD else column.item(0)
        vars(self)[name] = view
        return view

    def __getitem__(self, name: str) -> Any:
        """Return a field by its name. In a kernel the name must be a constant."""
        return getattr(self, name)

    def __setattr__(self, name: str, value: Any) -> None:
        if name not in self.fields:
            raise AttributeError(f"{type(self).__name__} has no field '{name}'")
        if isinstance(value, Record):
            _copy(value.raw, self.raw[name])
        else:
            self.raw[name] = value

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Record) and bool(self.raw == other.raw)

    def copy(self) -> Self:
        twin = type(self)()
        _copy(self.raw, twin.raw)
        return twin


class Rows(Sequence[R], Generic[R]):
    """An array of records. As in compiled code, reading a row aliases it and assigning copies."""

    def __init__(self, layout: type[R], raw: Array | int) -> None:
        self.layout = layout
        self.raw: Array = _blank(layout.dtype, raw) if isinstance(raw, int) else raw

    def __len__(self) -> int:
        return len(self.raw)

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            return Rows(self.layout, self.raw[index])
        return self.layout(self.raw[index, np.newaxis])

    def __setitem__(self, index: int, row: R) -> None:
        _copy(row.raw, self.raw[index, np.newaxis])


def layout(name: str, *bases: type[Record], **fields: Any) -> Any:
    """Return a layout made at run time, with the fields of all `bases` and then `fields`."""
    distinct = dict.fromkeys(bases or (Record,))
    parents = [a for a in distinct if not any(a is not b and issubclass(b, a) for b in distinct)]
    return type(name, tuple(parents), {**fields, "__annotations__": dict.fromkeys(fields, Any)})


def _dtype_of(fields: dict[str, Field]) -> np.dtype[Any]:
    """Lay fields out as C does, but start a large one at a cache line, so that vectors do too."""
    formats = [
        np.dtype((spec.dtype, spec.shape)) if spec.shape else spec.dtype for spec in fields.values()
    ]
    offsets, size, widest = [], 0, 1
    for part in formats:
        step = _CACHE_LINE if part.itemsize >= _CACHE_LINE else part.alignment
        offsets.append(size + -size % step)
        size, widest = offsets[-1] + part.itemsize, max(widest, step)
    places: Any = {"names": list(fields), "formats": formats, "offsets": offsets}
    return np.dtype(places | {"itemsize": size + -size % widest}, align=True)


def _blank(dtype: np.dtype[Any], count: int) -> Array:
    """Zeroed records, of which the first starts at a cache line."""
    size = count * dtype.itemsize
    space = np.zeros(size + _CACHE_LINE, np.uint8)
    start = -space.ctypes.data % _CACHE_LINE
    return np.ndarray(count, dtype, space, start)


def _copy(source: Array, target: Array) -> None:
    """Copy records. NumPy would go field by field, so those of one layout go as plain bytes."""
    if source.dtype == target.dtype:
        whole = np.dtype((np.void, source.itemsize))
        source, target = source.view(whole), target.view(whole)
    target[:] = source


def _element_for(annotation: Any, owner: type, name: str) -> Any:
    if annotation in _SCALAR_TYPES:
        return _SCALAR_TYPES[annotation]
    if isinstance(annotation, type) and issubclass(annotation, Record):
        return annotation
    raise TypeError(f"{owner.__name__}.{name} must be int, float, bool, a record or a field()")


def _declare(owner: type[Record], name: str, spec: Field) -> None:
    if name in ("raw", "copy", "fields", "dtype"):
        raise TypeError(f"{owner.__name__} cannot have a field called '{name}'")
    earlier = owner.fields.get(name, spec)
    if (earlier.dtype, earlier.shape) != (spec.dtype, spec.shape):
        raise TypeError(f"{owner.__name__} has two different fields called '{name}'")
    owner.fields[name] = spec
