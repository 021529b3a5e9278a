"""Fragments in the kernel cache.

A kept fragment stands alone. Its one public function is named after its key, it has a private copy
of whatever it needs from Numba, and it calls other kernels by their keys.
"""

from dataclasses import dataclass
from typing import Any

from llvmlite import binding
from numba.core import types
from numba.core.compiler import compile_result
from numba.core.environment import Environment
from numba.core.funcdesc import PythonFunctionDescriptor
from numba.core.itanium_mangler import mangle

from balance.engine.compiler.kernel_cache import KernelCache
from balance.engine.compiler.linking import Fragment, make_private
from balance.engine.compiler.numba_vectors import VectorType
from balance.engine.compiler.optimising import tidy

# These words occur in the names of variables that point into the process that compiled them, such
# as those that `print` needs.
_OF_ONE_PROCESS = ("NumbaEnv", "numba.dynamic.globals", "numba.unresolved")
_SIMPLE_TYPES = (
    *(types.Number, types.Boolean, types.NoneType, types.RangeType),
    *(types.Record, types.Array, VectorType),
)


@dataclass(frozen=True)
class _Kept:
    bitcode: bytes
    returns: Any  # a type of Numba's
    callees: list[str]  # their keys


_fragments: dict[str, tuple[Fragment, Any]] = {}  # with its return type; a program links one once


def key_for(cache: KernelCache, function: Any, state: Any, is_fast: bool) -> str | None:
    """Return a kernel's key in the cache, or None if it cannot be kept for these arguments."""
    if not all(map(_is_plain, state.args)):
        return None
    return cache.key(function, f"{[*map(str, state.args)]} {state.flags.summary()} {is_fast}")


def _is_plain(kind: Any) -> bool:
    """Return whether a type's name says all about it, and means the same in every process."""
    if isinstance(kind, types.BaseAnonymousTuple):
        return all(map(_is_plain, kind))
    if isinstance(kind, types.Omitted):
        return isinstance(kind.value, int | float | None)
    return isinstance(kind, _SIMPLE_TYPES)


def _symbol(key: str) -> str:
    return mangle(f"balance.{key}", ())


def keep(cache: KernelCache, key: str, result: Any) -> None:
    """Store what Numba has just compiled, if it can stand alone."""
    fragment, returns = result.library, result.signature.return_type
    libraries = list(dict.fromkeys(fragment._linking_libraries))
    callees = [library for library in libraries if isinstance(library, Fragment)]
    keys = [callee.key for callee in callees if callee.key]
    if len(keys) < len(callees) or not _is_plain(returns):
        return
    module = fragment._final_module.clone()
    for library in libraries:
        if library not in callees:
            module.link_in(library._get_module_for_linking(), preserve=True)
    module.get_function(result.fndesc.mangled_name).name = symbol = _symbol(key)
    make_private(module, {symbol})
    for variable in module.global_variables:
        if not variable.is_declaration:
            variable.linkage = "internal"
    tidy(module, fragment._codegen)
    if any(mark in one.name for one in module.global_variables for mark in _OF_ONE_PROCESS):
        return
    fragment.key, result.fndesc.mangled_name = key, symbol
    fragment._final_module, fragment._linking_libraries = module, callees
    _fragments[key] = fragment, returns
    cache.write(key, _Kept(module.as_bitcode(), returns, keys))


def recall(cache: KernelCache, key: str, function: Any, state: Any) -> Any:
    """Return what Numba would return from compiling the kernel, or None if it is not kept."""
    context = state.targetctx
    if not _load(cache, key, context.codegen()):
        return None
    fragment, returns = _fragments[key]
    code, arguments = function.__code__, tuple(state.args)
    description = PythonFunctionDescriptor(
        native=True,
        modname=function.__module__,
        qualname=function.__qualname__,
        unique_name=key,
        doc="",
        typemap={},
        restype=returns,
        calltypes={},
        args=code.co_varnames[: len(arguments)],
        kws=(),
        argtypes=arguments,
        mangler=lambda *_, **__: _symbol(key),
        env_name=f"NumbaEnv.{key}",
    )
    environment = Environment.from_fndesc(description)
    entry_point = context.get_executable(fragment, description, environment)
    context.insert_user_function(entry_point, description, [fragment])
    return compile_result(
        typing_context=state.typingctx,
        target_context=context,
        entry_point=entry_point,
        library=fragment,
        signature=returns(*arguments),
        objectmode=False,
        lifted=(),
        fndesc=description,
        environment=environment,
    )


def _load(cache: KernelCache, key: str, codegen: Any) -> bool:
    """Load a fragment with all that it calls, and return whether that worked."""
    if key not in _fragments:
        kept = cache.read(key)
        if kept is None or not all(_load(cache, callee, codegen) for callee in kept.callees):
            return False
        fragment = Fragment(codegen, key)
        fragment.key, fragment._final_module = key, binding.parse_bitcode(kept.bitcode)
        fragment._linking_libraries = [_fragments[callee][0] for callee in kept.callees]
        fragment.finalize()
        _fragments[key] = fragment, kept.returns
    return True
