"""Kernels: the functions that compiled code is made of. They stay plain Python too."""

from collections.abc import Callable
from typing import Any, TypeVar
from weakref import WeakSet

from balance.engine import compiler

F = TypeVar("F", bound=Callable[..., Any])

_kernels: WeakSet[Callable[..., Any]] = WeakSet()


def kernel(function: F) -> F:
    """Let compiled code call `function`, which stays plain Python for tests and debuggers."""
    return _registered(compiler.Kernel(function, function, fast=False))


def fast_kernel(function: F) -> F:
    """Declare a kernel that never computes a negative index, so no index needs a test for that.

    Its arguments called `rules` and `bot` must not change while it runs. The trial of a plugin and
    `balance verify` check both promises.
    """
    return _registered(compiler.Kernel(function, function, fast=True))


def compiled_as(twin: Callable[..., Any]) -> Callable[[F], F]:
    """Declare a kernel whose body runs in Python alone. Compiled code runs `twin` in its place."""

    def decorate(function: F) -> F:
        vars(function)["compiled_twin"] = twin
        return _registered(compiler.Kernel(function, twin, fast=False))

    return decorate


def is_kernel(function: Any) -> bool:
    return function in _kernels or hasattr(function, "py_func")  # numba.njit will do too


def _registered(new: compiler.Kernel) -> Any:
    vars(new.function)["is_fast_kernel"] = new.fast
    compiler.register(new)
    _kernels.add(new.function)
    return new.function
