"""Kernels: the functions that compiled code is made of. This module owns the JIT options."""

from collections.abc import Callable
from typing import Any, TypeVar
from weakref import WeakSet

from balance.engine.linking import KernelPipeline, LoopPipeline, register_kernel

F = TypeVar("F", bound=Callable[..., Any])

# Without Numba's runtime an allocation is a compile error, not a hidden cost.
_OPTIONS: dict[str, Any] = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
LOOP_OPTIONS = {**_OPTIONS, "nogil": True, "pipeline_class": LoopPipeline}

_kernels: WeakSet[Callable[..., Any]] = WeakSet()


def kernel(function: F) -> F:
    """Let compiled code call `function`, which stays plain Python for tests and debuggers."""
    register_kernel(
        function, {**_OPTIONS, "no_cpython_wrapper": True, "pipeline_class": KernelPipeline}
    )
    _kernels.add(function)
    return function


def is_kernel(function: Any) -> bool:
    return function in _kernels or hasattr(function, "py_func")  # numba.njit will do too
