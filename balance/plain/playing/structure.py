"""A hash of Python objects by what they are made of. It is the same in every process."""

import dis
import hashlib
import sys
from collections.abc import Iterator
from pathlib import Path
from types import CellType, CodeType, FunctionType, ModuleType
from typing import Any

from balance.system.libraries import is_local

_EMPTY_CELL = CellType()
_SCALARS = (type(None), bool, int, float, complex, str, bytes, range, type(...))
# What Python adds to a class or a module, and what says only where its text lies
_NOT_CONTENT = {"__dict__", "__weakref__", "__doc__", "__module__", "__firstlineno__", "_abc_impl"}
_NOT_CONTENT |= {"__builtins__", "__spec__", "__loader__", "__file__", "__cached__", "__path__"}
_NOT_CONTENT |= {"__slotnames__", "__dataclass_fields__", "__dataclass_params__"}


class Structure:
    """Hashes values. The author's functions, classes and modules count with all that they reach.

    A library's count by their names.
    """

    def __init__(self) -> None:
        self.modules: set[ModuleType] = set()  # the author's, as far as they were met
        self.files: set[str] = set()  # those that the author's functions were compiled from
        self._met: dict[int, tuple[int, Any]] = {}  # by id: its number, and itself to keep the id

    def digest(self, value: Any) -> str:
        if type(value) in _SCALARS:
            return repr(value)
        if not isinstance(value, tuple | frozenset):
            if id(value) in self._met:
                return f"object {self._met[id(value)][0]}"
            self._met[id(value)] = len(self._met), value
        if isinstance(value, set | frozenset):
            parts = sorted(Structure().digest(item) for item in value)
        else:
            parts = [self.digest(part) for part in self._parts(value)]
        return hashlib.sha256(repr((type(value).__name__, parts)).encode()).hexdigest()[:24]

    def _parts(self, value: Any) -> list[Any]:
        if type(value) in (list, tuple):
            return list(value)
        if type(value) is dict:
            return list(value.items())
        if isinstance(value, CodeType):
            return [value.co_code, value.co_consts, value.co_names, value.co_varnames]
        if isinstance(value, ModuleType):
            return [value.__name__, *(_content(value) if self._is_authors(value.__name__) else ())]
        if isinstance(value, type | FunctionType) and not self._is_authors(value.__module__):
            return [value.__module__, value.__qualname__]
        if isinstance(value, type):
            return [value.__name__, value.__bases__, *_content(value)]
        if isinstance(value, FunctionType):
            return self._of_function(value)
        for wrapped in ("__wrapped__", "__func__", "fget", "func"):  # as by a decorator
            if isinstance(inner := getattr(value, wrapped, None), FunctionType):
                return [
                    inner,
                    *(getattr(value, name, None) for name in ("__self__", "args", "keywords")),
                ]
        try:
            made = value.__reduce_ex__(4)
        except TypeError:  # it cannot be pickled, as a descriptor cannot
            return []
        if isinstance(made, str):
            return [made]
        return [list(part) if isinstance(part, Iterator) else part for part in made]

    def _of_function(self, function: FunctionType) -> list[Any]:
        code, scope = function.__code__, function.__globals__
        self.files.add(code.co_filename)
        used = [(name, scope[name]) for name in sorted(set(_globals_read(code))) if name in scope]
        cells = [cell.cell_contents for cell in function.__closure__ or () if cell != _EMPTY_CELL]
        return [code, function.__defaults__, function.__kwdefaults__, vars(function), cells, used]

    def _is_authors(self, name: str | None) -> bool:
        module = sys.modules.get(name or "")
        file = getattr(module, "__file__", None)
        if module is None or name == "__main__":
            return True
        if file and is_local(Path(file).absolute()):
            self.modules.add(module)
        return module in self.modules


def _content(owner: Any) -> list[tuple[str, Any]]:
    return [(name, value) for name, value in vars(owner).items() if name not in _NOT_CONTENT]


def _globals_read(code: CodeType) -> Iterator[str]:
    steps = dis.get_instructions(code)
    yield from (step.argval for step in steps if step.opname in ("LOAD_GLOBAL", "LOAD_NAME"))
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            yield from _globals_read(inner)
