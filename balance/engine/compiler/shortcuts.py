"""Work that Numba is spared while it compiles a loop. None of it changes the machine code."""

import gc
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from numba.core import types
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


@contextmanager
def shortcuts() -> Iterator[None]:
    """Apply all shortcuts. They hold for the whole process, so nobody else compiles meanwhile."""
    with global_compiler_lock, _no_garbage_collection(), _short_record_names(), _remembered_calls():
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
def _short_record_names() -> Iterator[None]:
    """Shorten the names of record types.

    Each pass of Numba spells out every field of a kernel's arguments, for a log that nobody reads.
    """
    usual = types.Record.__repr__
    types.Record.__repr__ = types.Record.__str__
    try:
        yield
    finally:
        types.Record.__repr__ = usual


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

    context.resolve_function_type = resolve
    try:
        yield
    finally:
        del context.resolve_function_type
