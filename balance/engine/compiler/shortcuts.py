"""Work that Numba is spared while it compiles a loop. None of it changes the machine code."""

import gc
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from importlib import import_module
from typing import Any

from llvmlite.binding import ffi
from numba.core import ir, types
from numba.core.base import BaseContext
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import cpu_target

_LARGE_FRAME = 1 << 16  # slots; Python then takes a block of twice that for its stack


def with_a_deep_stack(function: Callable[[Any], Any], argument: Any) -> Any:
    """Call `function` inside a very large Python frame.

    Python gets its stack from the system in small blocks, and gives each back on return. Numba's
    deep calls would do that 100,000 times for one game. This frame leaves them room.
    """
    return function(argument)


with_a_deep_stack.__code__ = with_a_deep_stack.__code__.replace(co_stacksize=_LARGE_FRAME)


@cache
def prepare_numba() -> None:
    """Import what only compiling needs, so that loading a cached loop goes without it.

    Numba would import SciPy's linear algebra just to learn that it is there, as balance requires.
    """
    with _replaced(import_module("numba.np.linalg"), "ensure_blas", lambda: None):
        import_module("balance.engine.compiler.extremes")


@contextmanager
def shortcuts() -> Iterator[None]:
    """Apply all shortcuts. They hold for the whole process, so nobody else compiles meanwhile."""
    with (
        global_compiler_lock,
        _no_garbage_collection(),
        _remembered_calls(),
        _remembered_sizes(),
        # Each pass spells out every field of a kernel's arguments, for a log that nobody reads.
        _replaced(types.Record, "__repr__", types.Record.__str__),
        # Each call of LLVM is announced twice, for a timer that nobody reads.
        _replaced(ffi.lib._lock, "_cblist", []),
        _replaced(ir.Inst, "_rec_list_vars", _variables_in),
    ):
        yield


@contextmanager
def _replaced(owner: Any, name: str, value: Any) -> Iterator[None]:
    usual = getattr(owner, name)
    setattr(owner, name, value)
    try:
        yield
    finally:
        setattr(owner, name, usual)


def _variables_in(instruction: Any, value: Any) -> list[Any]:
    """List the variables in a part of an instruction, as Numba does with many more calls."""
    found = []
    for part in value.values() if isinstance(value, dict) else value:
        kind = _kind_of(part.__class__)
        if kind is ir.Var:
            found.append(part)
        elif kind is ir.Inst:
            found += part.list_vars()
        elif kind:
            found += _variables_in(instruction, part)
    return found


@cache
def _kind_of(kind: type) -> type | None:
    return next((b for b in (ir.Var, ir.Inst, list, tuple, dict) if issubclass(kind, b)), None)


@contextmanager
def _remembered_sizes() -> Iterator[None]:
    """Cache the sizes of LLVM's types. Otherwise Numba parses a module for each question."""
    usual, sizes = BaseContext.get_abi_sizeof, {}

    def size_of(context: Any, kind: Any) -> int:
        key = type(context.codegen()), str(kind)
        if key not in sizes:
            sizes[key] = usual(context, kind)
        return sizes[key]

    with _replaced(BaseContext, "get_abi_sizeof", size_of):
        yield


@contextmanager
def _no_garbage_collection() -> Iterator[None]:
    """Pause the garbage collector.

    Compiling makes millions of objects that stay in use, and each collection visits them all.
    """
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()  # this pair moves them to the oldest generation without a visit
        gc.unfreeze()
        if was_on:
            gc.enable()


@contextmanager
def _remembered_calls() -> Iterator[None]:
    """Cache how Numba resolves calls.

    Otherwise it tries every meaning of `+` anew at each one, and again in each round of inference.
    """
    context = cpu_target.typing_context
    usual, signatures = context.resolve_function_type, {}  # type: ignore[var-annotated]

    def resolve(function: Any, arguments: Any, named: Any) -> Any:
        if named or not all(isinstance(argument, types.Type) for argument in arguments):
            return usual(function, arguments, named)
        call = function, *arguments
        if signatures.get(call) is None:
            signatures[call] = usual(function, arguments, named)
        return signatures[call]

    with _replaced(context, "resolve_function_type", resolve):
        yield
