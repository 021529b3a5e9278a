"""The Python code behind Numba's decorators, so that a fingerprint can cover it."""

import os
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from types import FunctionType
from typing import Any, TypeGuard

import numba
from numba.core import imputils
from numba.core.ccallback import CFunc
from numba.core.dispatcher import Dispatcher
from numba.core.extending import _Intrinsic
from numba.core.typing import templates
from numba.np.ufunc.dufunc import DUFunc
from numba.np.ufunc.gufunc import GUFunc

from balance.engine.compiler.libraries import is_from_library

_NUMBA = f"{Path(numba.__file__).parent}{os.sep}"


class Extensions:
    """What code outside the libraries has taught Numba, with `@overload` and its relatives."""

    def __init__(self) -> None:
        self._by_target: dict[int, list[FunctionType]] = defaultdict(list)
        self._by_name: dict[str, list[FunctionType]] = defaultdict(list)
        for target, kind in templates.builtin_registry.globals:
            for template in getattr(kind, "templates", ()):
                self._note(getattr(template, "_overload_func", None), target)
        for template in templates.builtin_registry.attributes:
            if _is_extension(method := getattr(template, "_overload_func", None)):
                self._by_name[template._attr].append(method)
        for lowering, target, _ in imputils.builtin_registry.functions:
            self._note(lowering, target)

    def _note(self, implementation: Any, target: Any) -> None:
        if _is_extension(implementation):
            self._by_target[id(target)].append(implementation)
            if is_from_library(getattr(target, "__module__", None)):  # reached as `np.name`
                self._by_name[getattr(target, "__name__", "")].append(implementation)

    @staticmethod
    def source_of(value: Any) -> tuple[Any, ...]:
        """Return the function that a decorator wrapped, and its options. Anything else gives ()."""
        if isinstance(value, Dispatcher):  # @njit
            fixed = () if value._can_compile else value.signatures
            return value.py_func, repr((value.targetoptions, value.locals, fixed))
        if isinstance(value, DUFunc):  # @vectorize
            fixed = value.types if value._frozen else ()
            return value._dispatcher.py_func, repr((value.targetoptions, fixed))
        if isinstance(value, GUFunc):  # @guvectorize
            fixed = () if value.is_dynamic else value.types
            return value.gufunc_builder.py_func, repr((value.signature, fixed))
        if isinstance(value, CFunc):  # @cfunc
            return value._pyfunc, repr(value._sig)
        if isinstance(value, _Intrinsic):  # @intrinsic
            return (value._defn,)
        return ()

    def of(self, target: Any) -> list[FunctionType]:
        """Return what compiled code runs in place of `target`."""
        return self._by_target.get(id(target), [])

    def named(self, names: Iterable[str]) -> list[FunctionType]:
        """Do as `of` does for methods and libraries' functions, which code knows by name."""
        return [found for name in names for found in self._by_name.get(name, ())]


def _is_extension(implementation: Any) -> TypeGuard[FunctionType]:
    """Return whether an implementation comes from outside the libraries and this package.

    This package only registers kernels, which a fingerprint reads anyway.
    """
    if not isinstance(implementation, FunctionType):
        return False
    if implementation.__code__.co_filename.startswith(_NUMBA):  # some have no module
        return False
    module = implementation.__module__ or ""
    return not is_from_library(module) and not module.startswith(f"{__package__}.")
