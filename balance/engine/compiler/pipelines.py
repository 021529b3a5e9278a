"""The steps that Numba takes for a kernel and for a loop."""

import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

from numba.core.compiler import Compiler, DefaultPassBuilder
from numba.core.typed_passes import NopythonRewrites

from balance.engine.compiler import keeping
from balance.engine.compiler.interface import KernelError
from balance.engine.compiler.kernel_cache import KernelCache
from balance.engine.compiler.linking import Fragment, Program
from balance.engine.compiler.numba_rows import working_on_rows
from balance.engine.compiler.numba_types import copying_records_as_bytes
from balance.engine.compiler.optimising import IndexFromTheFront
from balance.engine.compiler.shortcuts import prepare_numba, with_a_deep_stack


@dataclass
class _Build:
    kernels: KernelCache | None = None
    is_light: bool = False
    failures: list[KernelError] = field(default_factory=list)


_builds = [_Build()]  # the last is the loop being compiled; Numba does one at a time


@contextmanager
def building(kernels: KernelCache | None, lightly: bool) -> Iterator[None]:
    _builds.append(_Build(kernels, lightly))
    try:
        yield
    finally:
        _builds.pop()


def _error_in(function: Any, cause: Exception) -> KernelError:
    file, line = function.__code__.co_filename, function.__code__.co_firstlineno
    frames = (frame.f_locals for frame, _ in traceback.walk_tb(cause.__traceback__))
    at_work = (names.get(name) for names in frames for name in ("constraint", "inst"))
    for thing in (*at_work, cause):  # what Numba was looking at, innermost last
        place: Any = getattr(thing, "loc", None)
        if getattr(place, "filename", None) == file:
            line = place.line
    return KernelError(file, line, cause)


class _WithRows:
    """A part of a context's class. Numba copies contexts, and each copy must answer for itself."""

    def get_function(self, *arguments: Any, **named: Any) -> Any:
        usual = super().get_function  # type: ignore[misc]
        return working_on_rows(self, usual, *arguments, **named)


@lru_cache
def _with_rows(kind: type) -> type:
    return kind if issubclass(kind, _WithRows) else type(kind.__name__, (_WithRows, kind), {})


class _Pipeline(Compiler):  # type: ignore[misc]
    def __init__(self, *arguments: Any, **named: Any) -> None:
        prepare_numba()
        super().__init__(*arguments, **named)

    def new_library(self, codegen: Any, name: str) -> Any:
        raise NotImplementedError

    def compile_extra(self, function: Any) -> Any:
        self.state.library = self.new_library(self.state.targetctx.codegen(), function.__qualname__)
        context = self.state.targetctx.subtarget()  # a copy, so nobody else is changed
        context.pack_value = copying_records_as_bytes(context.pack_value)
        context.__class__ = _with_rows(context.__class__)
        self.state.targetctx = context
        self.state.library.enable_object_caching()
        try:
            return super().compile_extra(function)
        except Exception as error:
            _builds[-1].failures.append(_error_in(function, error))
            raise


class KernelPipeline(_Pipeline):
    is_fast = False

    def new_library(self, codegen: Any, name: str) -> Any:
        fragment = Fragment(codegen, name)
        fragment.is_fast = self.is_fast
        return fragment

    def compile_extra(self, function: Any) -> Any:
        cache = _builds[-1].kernels
        key = cache and keeping.key_for(cache, function, self.state, self.is_fast)
        if not (cache and key):
            return super().compile_extra(function)
        result = keeping.recall(cache, key, function, self.state)
        if result is None:
            result = super().compile_extra(function)
            keeping.keep(cache, key, result)
        return result


class FastKernelPipeline(KernelPipeline):
    is_fast = True

    def define_pipelines(self) -> list[Any]:
        passes = DefaultPassBuilder.define_nopython_pipeline(self.state)
        passes.add_pass_after(IndexFromTheFront, NopythonRewrites)
        passes.finalize()
        return [passes]


class LoopPipeline(_Pipeline):
    def new_library(self, codegen: Any, name: str) -> Any:
        program = Program(codegen, name)
        program.is_light = _builds[-1].is_light
        return program

    def compile_extra(self, function: Any) -> Any:
        """Compile a kernel, and keep its error if it is the first to fail.

        Numba buries a kernel's error in one for each caller. The first to fail is the cause.
        """
        try:
            return with_a_deep_stack(super().compile_extra, function)
        except Exception:
            raise _builds[-1].failures[0] from None
