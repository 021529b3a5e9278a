"""A hash of all that Numba would freeze into compiled code.

It reads loaded code, not files, because a file can be newer than the module imported from it.
Comments, docstrings and line numbers do not count.
"""

import dis
import hashlib
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from enum import EnumMeta
from functools import cache
from types import CodeType, FunctionType, ModuleType
from typing import TYPE_CHECKING, Any

import numpy as np

from balance.engine.compiler.libraries import is_from_library

if TYPE_CHECKING:
    from balance.engine.compiler.extensions import Extensions

_PADDING = ("NOP", "EXTENDED_ARG")  # instructions that come and go with the layout of the text
_UNFINISHED = "recursion"
_JUMPS = {*dis.hasjrel, *dis.hasjabs}


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:24]


class _NoExtensions:
    """Stands in where Numba's registries cannot be read. Loops are not cached then."""

    def source_of(self, value: Any) -> tuple[Any, ...]:
        return (value.py_func,) if hasattr(value, "py_func") else ()

    def of(self, target: Any) -> list[FunctionType]:
        return []

    def named(self, names: Sequence[str]) -> list[FunctionType]:
        return []


class Fingerprinter:
    """Fingerprints values, and remembers each function met on the way with its own fingerprint."""

    def __init__(self) -> None:
        self.functions: dict[FunctionType, str] = {}
        self.unreadable: list[Any] = []  # callables whose code no fingerprint covers
        # In a circle of calls, only the outermost fingerprint covers all that it reaches.
        self.has_met_a_circle = False
        # The modules that are being fingerprinted
        self._open_modules: list[tuple[ModuleType, tuple[str, ...]]] = []
        self._extensions: Extensions | _NoExtensions
        try:
            from balance.engine.compiler import extensions

            self._extensions = extensions.Extensions()
        except (ImportError, AttributeError) as error:  # a Numba with other internals
            self._extensions = _NoExtensions()
            self.unreadable.append(error)

    def fingerprint(self, value: Any, attributes: Sequence[str] = ()) -> str:
        """Return a value's fingerprint.

        `attributes` are the names that the code at hand might look up on a module.
        """
        if source := self._extensions.source_of(value):
            return self._combine(source, attributes)
        if isinstance(value, FunctionType) and not is_from_library(value.__module__):
            return self._fingerprint_function(value)
        if isinstance(value, ModuleType) and not is_from_library(value.__name__):
            return self._fingerprint_module(value, attributes)
        if isinstance(value, ModuleType):
            return value.__name__
        if isinstance(value, CodeType):
            return self._combine(_code_without_layout(value), attributes)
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
        if callable(value):
            return self._fingerprint_by_name(value, attributes)
        return repr(value)

    def _fingerprint_module(self, module: ModuleType, attributes: Sequence[str]) -> str:
        step = module, tuple(attributes)
        if step in self._open_modules:  # modules may import each other
            return _UNFINISHED
        self._open_modules.append(step)
        used = [(name, vars(module)[name]) for name in attributes if name in vars(module)]
        fingerprint = self._combine(used, attributes)
        self._open_modules.pop()
        return fingerprint

    def _fingerprint_function(self, function: FunctionType) -> str:
        self.has_met_a_circle |= self.functions.get(function) == _UNFINISHED
        if function not in self.functions:
            self.functions[function] = _UNFINISHED
            code, scope = function.__code__, function.__globals__
            names = sorted({name for inner in _code_in(code) for name in inner.co_names})
            parts = [
                *_code_without_layout(code),
                function.__defaults__,
                *(function.__kwdefaults__ or {}).items(),
                *(vars(function).get(mark) for mark in ("is_fast_kernel", "compiled_twin")),
                *(cell.cell_contents for cell in function.__closure__ or ()),
                *(scope[name] for name in _globals_read(code) if name in scope),
                *self._extensions.of(function),
                *self._extensions.named(names),
            ]
            self.functions[function] = self._combine(parts, names)
        return self.functions[function]

    def _fingerprint_by_name(self, value: Any, attributes: Sequence[str]) -> str:
        """Fingerprint a callable by its name.

        A library's name stands for its code. Any other callable could change unseen, so it is noted
        as unreadable.
        """
        module = getattr(value, "__module__", None) or type(value).__module__
        if not (is_from_library(module) or isinstance(value, np.ufunc)):
            self.unreadable.append(value)
        name = getattr(value, "__name__", type(value).__name__)
        shown = repr(value) if is_from_library(module) and "0x" not in repr(value) else name
        return self._combine([module, shown, *self._extensions.of(value)], attributes)

    def _combine(self, parts: Sequence[Any], attributes: Sequence[str]) -> str:
        return digest(repr([self.fingerprint(part, attributes) for part in parts]).encode())


@cache
def _instructions(code: CodeType) -> list[dis.Instruction]:
    return [step for step in dis.get_instructions(code) if step.opname not in _PADDING]


@cache
def _code_without_layout(code: CodeType) -> list[Any]:
    """Return what the code does, and then its constants in the order of their use.

    The bytecode itself will not do, since a docstring shifts the numbers of the constants.
    """
    steps = _instructions(code)
    offsets = [step.offset for step in steps]
    actions, constants = [], []
    for step in steps:
        detail = step.arg
        if step.opcode in dis.hasconst:
            constants.append(code.co_consts[step.arg or 0])
            detail = None
        elif step.opcode in _JUMPS:
            detail = bisect_left(offsets, step.argval)
        actions.append((step.opcode, detail))
    arguments = code.co_varnames[: code.co_argcount]  # callers may pass them by name
    return [repr((actions, code.co_names, arguments)), *constants]


def _code_in(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _code_in(constant)


@cache
def _globals_read(code: CodeType) -> list[str]:
    steps = (step for inner in _code_in(code) for step in _instructions(inner))
    return sorted({step.argval for step in steps if step.opname == "LOAD_GLOBAL"})
