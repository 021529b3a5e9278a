"""Compile a loop and its kernels as one program.

Left alone, Numba optimises and emits machine code for every function together with all that it
calls, so a deep kernel is compiled once for each caller above it. It also exports every function
by name, and loops that different processes compiled then run each other's code. Here kernels stay
as unoptimised fragments, and the loop links them as private functions and optimises once.
"""

from collections.abc import Container, Iterator, Sequence
from types import SimpleNamespace
from typing import Any

from numba.core.codegen import JITCodeLibrary

from balance.engine.compiler.optimising import (
    llvm_for_games,
    mark_constant_arguments,
    optimise,
)

_FRAGMENTS_IN_A_BUNDLE = 16


class Fragment(JITCodeLibrary):  # type: ignore[misc]
    """A kernel's code. It never runs by itself, so it has no address."""

    is_fast = False  # see `fast_kernel`
    key: str | None = None  # in the kernel cache
    _finalized: bool
    environments: dict[str, Any]  # a kernel needs these in order to print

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
        """Return the module to link into a caller that Numba compiles in its usual way."""
        module = self._final_module.clone()
        for library in needed_by(self):
            module.link_in(_own_code(library), preserve=True)
        for function in module.functions:
            if not function.is_declaration and function.linkage.name == "external":
                function.linkage = "linkonce_odr"
        return module


class Program(JITCodeLibrary):  # type: ignore[misc]
    is_light = False  # quicker to compile, and slower to play
    _linking_libraries: list[Any]

    def _optimize_functions(self, module: Any) -> None:
        if self.is_light:
            module.data_layout = self._codegen._data_layout
        else:
            super()._optimize_functions(module)

    def _optimize_final_module(self) -> None:
        optimise(self._final_module, self._codegen, self.is_light)

    def finalize(self) -> None:
        module = self._final_module
        entry_points = {
            function.name for function in module.functions if not function.is_declaration
        }
        libraries = needed_by(self)
        for bundle in _bundles(libraries):
            module.link_in(bundle)
        make_private(module, entry_points)
        self._linking_libraries = []
        with llvm_for_games():
            super().finalize()
        kept = {variable.name for variable in module.global_variables}
        for fragment in (library for library in libraries if isinstance(library, Fragment)):
            for name in fragment.environments.keys() & kept:
                self._codegen.set_env(name, fragment.environments[name])


def _bundles(libraries: Sequence[Any]) -> Iterator[Any]:
    """Join the libraries' code into a few modules, since each link visits all that is there."""
    fragments = [library for library in libraries if isinstance(library, Fragment)]
    for first in range(0, len(fragments), _FRAGMENTS_IN_A_BUNDLE):
        bundle, *others = map(_own_code, fragments[first : first + _FRAGMENTS_IN_A_BUNDLE])
        bundle = bundle.clone()
        for other in others:
            bundle.link_in(other, preserve=True)
        yield bundle
    yield from (_own_code(library).clone() for library in libraries[len(fragments) :])


def make_private(module: Any, public: Container[str]) -> None:
    for function in module.functions:
        if not function.is_declaration and function.name not in public:
            function.linkage = "internal"


def _own_code(library: Any) -> Any:
    if isinstance(library, Fragment):
        return library._final_module
    return library._get_module_for_linking()


def needed_by(caller: Any) -> list[Any]:
    """Every library that `caller` reaches. Numba's own come last, as the linker drops a function
    of theirs that nothing calls yet."""
    found = list(dict.fromkeys(caller._linking_libraries))
    for library in found:
        if isinstance(library, Fragment):
            found += [new for new in dict.fromkeys(library._linking_libraries) if new not in found]
    return sorted(found, key=lambda library: not isinstance(library, Fragment))
