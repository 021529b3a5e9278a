"""The tuned back end: `pipelines` and `shortcuts`, which patch Numba's internals."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path
from typing import Any

import numba
from numba.core import types
from numba.core.caching import FunctionCache, UserProvidedCacheLocator
from numba.core.registry import cpu_target
from numba.core.runtime import rtsys
from numba.core.typing.templates import infer, infer_global, make_overload_template

from balance.engine.compiler.interface import Kernel
from balance.engine.compiler.kernel_cache import KernelCache
from balance.engine.compiler.numba_types import widened
from balance.engine.compiler.pipelines import (
    FastKernelPipeline,
    KernelPipeline,
    LoopPipeline,
    building,
)
from balance.engine.compiler.shortcuts import prepare_numba, shortcuts, with_a_deep_stack

# Without Numba's runtime an allocation is a compile error, not a hidden cost.
_OPTIONS: dict[str, Any] = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
_LOOP_OPTIONS = {**_OPTIONS, "nogil": True, "pipeline_class": LoopPipeline}


def register(kernel: Kernel) -> None:
    """Register a kernel as `register_jitable` does, but compile it once for all integer widths."""
    pipeline = FastKernelPipeline if kernel.fast else KernelPipeline
    options = {**_OPTIONS, "no_cpython_wrapper": True, "pipeline_class": pipeline}
    code = kernel.code
    usual = make_overload_template(kernel.function, lambda *_, **__: code, options, False, "never")

    class Template(usual):  # type: ignore[misc, valid-type]
        def generic(self, arguments: Any, named: Any) -> Any:
            return super().generic(tuple(map(widened, arguments)), named)

    infer(Template)
    infer_global(kernel.function, types.Function(Template))


def loop(play: Callable[..., None], folder: Path | None) -> Any:
    if folder is None:
        return numba.njit(**_LOOP_OPTIONS)(play)
    config = numba.config
    usual = config.CACHE_DIR, config.CACHE_LOCATOR_CLASSES
    config.CACHE_DIR, config.CACHE_LOCATOR_CLASSES = str(folder), f"{__name__}.{_Locator.__name__}"
    try:
        dispatcher = numba.njit(**_LOOP_OPTIONS)(play)
        dispatcher._cache = _Cache(play)
        return dispatcher
    finally:
        config.CACHE_DIR, config.CACHE_LOCATOR_CLASSES = usual


@contextmanager
def compiling(kernels: KernelCache | None, lightly: bool) -> Iterator[None]:
    with shortcuts(), building(kernels, lightly):
        yield


def compile_kernel(kernel: Callable[..., Any], signature: tuple[Any, ...]) -> None:
    context = cpu_target.typing_context
    prepare_numba()
    context.refresh()
    kind = context.resolve_value_type(kernel)
    with_a_deep_stack(lambda kinds: context.resolve_function_type(kind, kinds, {}), signature)


def identity() -> str:
    return f"tuned for {cpu_target.target_context.codegen().magic_tuple()}"


class _Cache(FunctionCache):  # type: ignore[misc]
    def load_overload(self, signature: Any, context: Any) -> Any:
        """Load a cached loop without Numba's usual start-up.

        Numba would first load all that it needs to compile. Machine code needs only the symbols of
        its runtime and of its hashing.
        """
        import_module("numba.cpython.hashing")
        rtsys.initialize(context)
        with self._guard_against_spurious_io_errors():
            return self._load_overload(signature, context)


class _Locator(UserProvidedCacheLocator):  # type: ignore[misc]
    """Tells Numba where a loop is cached.

    The folder's name is the whole key, so copies of the package share an entry wherever they lie.
    """

    @classmethod
    def get_suitable_cache_subpath(cls, source_file: str) -> str:
        return "code"

    def get_source_stamp(self) -> int:
        return 0

    def get_disambiguator(self) -> str:
        return "0"
