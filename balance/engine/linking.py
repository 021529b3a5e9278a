"""Compile a loop and its kernels as one program.

Left alone, Numba optimises and emits machine code for every function together with all that it
calls, so a deep kernel is compiled once for each caller above it. It also exports every function
by name, and loops that different processes compiled then run each other's code. Here kernels stay
as unoptimised fragments, and the loop links them as private functions and optimises once.

This module, `optimising`, `shortcuts` and `cache` reach into Numba, so its version is pinned.
"""

import traceback
from types import SimpleNamespace
from typing import Any

from numba.core import cgutils, types
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler, DefaultPassBuilder
from numba.core.typed_passes import NopythonRewrites
from numba.core.typing.templates import infer, infer_global, make_overload_template

from balance.engine.optimising import IndexFromTheFront, llvm_for_games, mark_constant_arguments


class KernelError(Exception):
    """A kernel does not compile."""

    def __init__(self, function: Any, cause: Exception) -> None:
        self.file, self.line = function.__code__.co_filename, function.__code__.co_firstlineno
        self.cause = cause
        frames = (frame.f_locals for frame, _ in traceback.walk_tb(cause.__traceback__))
        at_work = (names.get(name) for names in frames for name in ("constraint", "inst"))
        for thing in (*at_work, cause):  # what Numba was looking at, innermost last
            if getattr(getattr(thing, "loc", None), "filename", None) == self.file:
                self.line = thing.loc.line  # type: ignore[union-attr]
        super().__init__(f"{self.file}, line {self.line}: {cause!r}")


_failures: list[KernelError] = []  # in the loop being compiled, which Numba does one at a time


def register_kernel(function: Any, options: dict[str, Any]) -> None:
    """As Numba's `register_jitable`, but most small integers arrive as int64, as they do in Python.

    So a kernel is compiled once, not once for each width that its callers happen to pass.
    """
    usual = make_overload_template(function, lambda *_, **__: function, options, False, "never")

    class Template(usual):  # type: ignore[misc, valid-type]
        def generic(self, arguments: Any, named: Any) -> Any:
            return super().generic(tuple(map(_widened, arguments)), named)

    infer(Template)
    infer_global(function, types.Function(Template))


def _widened(kind: Any) -> Any:
    """16 bits stay as they are, since vector loops rely on fitting many of them."""
    return types.int64 if isinstance(kind, types.Integer) and kind.bitwidth in (8, 32) else kind


class _Fragment(JITCodeLibrary):  # type: ignore[misc]
    """A kernel's code. It never runs by itself, so it has no address."""

    is_own = False  # this package's kernels keep conventions that a plugin's need not
    _finalized: bool
    environments: dict[str, Any]  # which a kernel needs in order to print

    @property
    def codegen(self) -> Any:
        return SimpleNamespace(set_env=self.environments.__setitem__)

    def get_pointer_to_function(self, name: str) -> int:
        self._ensure_finalized()
        return 0

    def add_ir_module(self, module: Any) -> None:
        if self.is_own:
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


def _copy_records_as_bytes(context: Any) -> None:
    """Numba copies a record as one LLVM value with a part for each byte. That is slow to compile,
    and over 64 KB it aborts the process."""
    usual = context.pack_value

    def pack_value(builder: Any, kind: Any, value: Any, pointer: Any, align: Any = None) -> None:
        if isinstance(kind, types.Record):
            cgutils.raw_memmove(builder, pointer, value, cgutils.intp_t(kind.size), 1)
        else:
            usual(builder, kind, value, pointer, align)

    context.pack_value = pack_value


class _Pipeline(Compiler):  # type: ignore[misc]
    library: type

    def compile_extra(self, function: Any) -> Any:
        self.state.library = self.library(self.state.targetctx.codegen(), function.__qualname__)
        self.state.targetctx = self.state.targetctx.subtarget()  # a copy, so nobody else is changed
        _copy_records_as_bytes(self.state.targetctx)
        self.state.library.enable_object_caching()
        try:
            return super().compile_extra(function)
        except Exception as error:
            _failures.append(KernelError(function, error))
            raise


class KernelPipeline(_Pipeline):
    library = _Fragment

    def define_pipelines(self) -> list[Any]:
        passes = DefaultPassBuilder.define_nopython_pipeline(self.state)
        if self.state.func_id.modname.startswith("balance."):
            self.state.library.is_own = True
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
