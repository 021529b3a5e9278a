"""Compile a loop and its kernels as one program.

Left alone, Numba optimises and emits machine code for every function together with all that it
calls, so a deep kernel is compiled once for each caller above it. It also exports every function
by name, and loops that different processes compiled then run each other's code. Here kernels stay
as unoptimised fragments, and the loop links them as private functions and optimises once.
"""

import traceback
from types import SimpleNamespace
from typing import Any

from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler, DefaultPassBuilder
from numba.core.typed_passes import NopythonRewrites

from balance.engine.compiler.interface import KernelError
from balance.engine.compiler.numba_types import copying_records_as_bytes
from balance.engine.compiler.optimising import (
    IndexFromTheFront,
    llvm_for_games,
    mark_constant_arguments,
)


def _error_in(function: Any, cause: Exception) -> KernelError:
    file, line = function.__code__.co_filename, function.__code__.co_firstlineno
    frames = (frame.f_locals for frame, _ in traceback.walk_tb(cause.__traceback__))
    at_work = (names.get(name) for names in frames for name in ("constraint", "inst"))
    for thing in (*at_work, cause):  # what Numba was looking at, innermost last
        place: Any = getattr(thing, "loc", None)
        if getattr(place, "filename", None) == file:
            line = place.line
    return KernelError(file, line, cause)


_failures: list[KernelError] = []  # in the loop being compiled, which Numba does one at a time


class _Fragment(JITCodeLibrary):  # type: ignore[misc]
    """A kernel's code. It never runs by itself, so it has no address."""

    is_fast = False  # see `fast_kernel`
    _finalized: bool
    environments: dict[str, Any]  # which a kernel needs in order to print

    @property
    def codegen(self) -> Any:
        return SimpleNamespace(set_env=self.environments.__setitem__)

    def get_pointer_to_function(self, name: str) -> int:
        self._ensure_finalized()
        return 0

    def add_ir_module(self, module: Any) -> None:
        if self.is_fast:
            mark_constant_arguments(module)
        super().add_ir_module(module)

    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout

    def finalize(self) -> None:
        self._finalized, self.environments = True, {}

    def _get_module_for_linking(self) -> Any:
        """For a caller that Numba compiles in its usual way."""
        module = self._final_module.clone()
        for library in _needed_by(self):
            module.link_in(_own_code(library), preserve=True)
        for function in module.functions:
            if not function.is_declaration and function.linkage.name == "external":
                function.linkage = "linkonce_odr"
        return module


class _Program(JITCodeLibrary):  # type: ignore[misc]
    _linking_libraries: list[Any]

    def _optimize_final_module(self) -> None:
        passes, builder = self._codegen._module_pass_manager(slp_vectorize=True)
        passes.run(self._final_module, builder)

    def finalize(self) -> None:
        module = self._final_module
        entry_points = {
            function.name for function in module.functions if not function.is_declaration
        }
        libraries = _needed_by(self)
        for library in libraries:
            module.link_in(_own_code(library), preserve=True)
        for function in module.functions:
            if not function.is_declaration and function.name not in entry_points:
                function.linkage = "internal"
        self._linking_libraries = []
        with llvm_for_games():
            super().finalize()
        kept = {variable.name for variable in module.global_variables}
        for fragment in (library for library in libraries if isinstance(library, _Fragment)):
            for name in fragment.environments.keys() & kept:
                self._codegen.set_env(name, fragment.environments[name])


def _own_code(library: Any) -> Any:
    if isinstance(library, _Fragment):
        return library._final_module
    return library._get_module_for_linking()


def _needed_by(caller: Any) -> list[Any]:
    """Every library that `caller` reaches. Numba's own come last, as the linker drops a function
    of theirs that nothing calls yet."""
    found = list(dict.fromkeys(caller._linking_libraries))
    for library in found:
        if isinstance(library, _Fragment):
            found += [new for new in dict.fromkeys(library._linking_libraries) if new not in found]
    return sorted(found, key=lambda library: not isinstance(library, _Fragment))


class _Pipeline(Compiler):  # type: ignore[misc]
    library: type

    def compile_extra(self, function: Any) -> Any:
        self.state.library = self.library(self.state.targetctx.codegen(), function.__qualname__)
        context = self.state.targetctx.subtarget()  # a copy, so nobody else is changed
        context.pack_value = copying_records_as_bytes(context.pack_value)
        self.state.targetctx = context
        self.state.library.enable_object_caching()
        try:
            return super().compile_extra(function)
        except Exception as error:
            _failures.append(_error_in(function, error))
            raise


class KernelPipeline(_Pipeline):
    library = _Fragment


class FastKernelPipeline(KernelPipeline):
    def define_pipelines(self) -> list[Any]:
        self.state.library.is_fast = True
        passes = DefaultPassBuilder.define_nopython_pipeline(self.state)
        passes.add_pass_after(IndexFromTheFront, NopythonRewrites)
        passes.finalize()
        return [passes]


class LoopPipeline(_Pipeline):
    library = _Program

    def compile_extra(self, function: Any) -> Any:
        """Numba buries a kernel's error in one for each caller. The first to fail is the cause."""
        _failures.clear()
        try:
            return super().compile_extra(function)
        except Exception:
            raise _failures[0] from None
