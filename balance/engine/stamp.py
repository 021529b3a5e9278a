"""A hash of all that Numba would freeze into compiled code.

It reads loaded code, not files, because a file can be newer than the module imported from it.
Comments, docstrings and line numbers do not count.
"""

import dis
import hashlib
from collections.abc import Iterator, Sequence
from enum import EnumMeta
from functools import cache
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

_LIBRARIES = ("builtins", "math", "numba", "numpy", "operator")


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:24]


class Stamper:
    """Stamps values, and remembers each function met on the way with its own stamp."""

    def __init__(self) -> None:
        self.functions: dict[FunctionType, str] = {}

    def stamp(self, value: Any, attributes: Sequence[str] = ()) -> str:
        """`attributes` are the names that the code at hand might look up on a module."""
        value = getattr(value, "py_func", value) if callable(value) else value  # numba.njit
        if isinstance(value, FunctionType) and not _from_library(value.__module__):
            return self._stamp_function(value)
        if isinstance(value, ModuleType) and not _from_library(value.__name__):
            used = [name for name in attributes if name in vars(value)]
            others = [name for name in attributes if name not in used]
            return self._combine([(name, vars(value)[name]) for name in used], others)
        if isinstance(value, CodeType):
            return self._combine(_essence(value, None), attributes)
        if isinstance(value, np.ndarray):
            return digest(f"{value.dtype}{value.shape}".encode() + value.tobytes())
        if isinstance(value, EnumMeta):
            return repr(value.__members__)
        if isinstance(value, tuple):
            return self._combine([*getattr(value, "_fields", ()), *value], attributes)
        if isinstance(value, frozenset):
            return repr(sorted(map(repr, value)))
        if isinstance(value, type) and issubclass(value, tuple):
            return repr((getattr(value, "_fields", ()), getattr(value, "_field_defaults", ())))
        if isinstance(value, ModuleType) or (callable(value) and hasattr(value, "__name__")):
            return f"{getattr(value, '__module__', '')}.{value.__name__}"
        return repr(value)

    def _stamp_function(self, function: FunctionType) -> str:
        if function not in self.functions:
            self.functions[function] = "recursion"
            code, scope = function.__code__, function.__globals__
            parts = [
                *_essence(code, function.__doc__),
                function.__defaults__,
                *(cell.cell_contents for cell in function.__closure__ or ()),
                *(scope[name] for name in _globals_read(code) if name in scope),
            ]
            names = sorted({name for inner in _code_in(code) for name in inner.co_names})
            self.functions[function] = self._combine(parts, names)
        return self.functions[function]

    def _combine(self, parts: Sequence[Any], attributes: Sequence[str]) -> str:
        return digest(repr([self.stamp(part, attributes) for part in parts]).encode())


def _from_library(module: str | None) -> bool:
    return (module or "").split(".")[0] in _LIBRARIES


def _essence(code: CodeType, docstring: str | None) -> list[Any]:
    constants = list(code.co_consts)
    if docstring is not None and constants[:1] == [docstring]:
        constants[0] = None
    arguments = code.co_varnames[: code.co_argcount]  # callers may pass them by name
    return [code.co_code, code.co_names, arguments, *constants]


def _code_in(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _code_in(constant)


@cache
def _globals_read(code: CodeType) -> list[str]:
    steps = (step for inner in _code_in(code) for step in dis.get_instructions(inner))
    return sorted({step.argval for step in steps if step.opname == "LOAD_GLOBAL"})
