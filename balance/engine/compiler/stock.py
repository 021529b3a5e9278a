"""The stock back end: Numba as it comes, with guards against three of its faults.

`numba_types` describes the copy of a large record, and `numba_rows` the `+=` of unequal rows. The
third is that Numba exports each function by name, so that cached loops from different processes
would run each other's code.
"""

import re
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from traceback import walk_tb
from types import FunctionType
from typing import Any

import numba
from numba import types
from numba.core.base import BaseContext
from numba.extending import intrinsic, overload

from balance.engine.compiler.interface import Kernel, KernelError
from balance.engine.compiler.kernel_cache import KernelCache
from balance.engine.compiler.numba_rows import working_on_rows
from balance.engine.compiler.numba_types import copying_records_as_bytes, widened

_OPTIONS = {"error_model": "numpy"}
_PROCESS = uuid.uuid4().hex[:12]  # in the name of every kernel that this process compiles
_INNER_ERROR = "raised a specific error:"
_CALLEE = re.compile(r"resolving callee type: Function\(<function \S+ at (0x\w+)>")
_LINE = re.compile(r'File ".+", line (\d+):')

_kernels: dict[int, Any] = {}  # by address, which is all that Numba's messages give


def register(kernel: Kernel) -> None:
    function, code = kernel.function, _with_unique_name(kernel.code)
    _kernels[id(function)] = code

    def widening(*arguments: Any) -> Any:
        return function(*_widen(arguments))

    def implementation(*kinds: Any, **named: Any) -> Any:
        is_narrow = any(widened(kind) != kind for kind in kinds)
        return _with_unique_name(widening) if is_narrow and not named else code

    overload(function, jit_options=_OPTIONS, strict=False)(implementation)


@intrinsic  # type: ignore[untyped-decorator]
def _widen(context: Any, arguments: Any) -> Any:
    """Pass the arguments on in their wider types.

    Numba casts the tuple to the declared type, so nothing is left to do.
    """
    wide = types.BaseTuple.from_types([widened(kind) for kind in arguments])
    return wide(wide), _first_argument


def _first_argument(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    context.nrt.incref(builder, signature.return_type, values[0])
    return values[0]


def _with_unique_name(code: Any) -> FunctionType:
    twin = FunctionType(code.__code__, code.__globals__, None, code.__defaults__, code.__closure__)
    twin.__qualname__ = f"{code.__qualname__}_{_PROCESS}"
    return twin


def loop(play: Callable[..., None], folder: Path | None) -> Any:
    usual = numba.config.CACHE_DIR
    numba.config.CACHE_DIR = str(folder or usual)
    try:
        return numba.njit(cache=folder is not None, nogil=True, **_OPTIONS)(play)
    finally:
        numba.config.CACHE_DIR = usual


@contextmanager
def compiling(kernels: KernelCache | None, lightly: bool) -> Iterator[None]:
    usual, usual_function = BaseContext.pack_value, BaseContext.get_function

    def pack_value(context: Any, *arguments: Any, **named: Any) -> None:
        copying_records_as_bytes(usual.__get__(context))(*arguments, **named)

    def get_function(context: Any, *arguments: Any, **named: Any) -> Any:
        return working_on_rows(context, usual_function.__get__(context), *arguments, **named)

    BaseContext.pack_value, BaseContext.get_function = pack_value, get_function
    try:
        yield
    except Exception as error:
        raise _blamed(error) or error from None
    finally:
        BaseContext.pack_value, BaseContext.get_function = usual, usual_function


def _blamed(error: Exception) -> KernelError | None:
    """Return a KernelError that names the kernel and the line at fault.

    Each caller wraps a typing error in one of its own. Other errors pass through them all.
    """
    own, _, callers = str(error).rpartition(_INNER_ERROR)[2].partition("raised from")
    if callee := _CALLEE.search(callers):
        function, cause = _kernels.get(int(callee[1], 16)), re.sub(r"^\s*TypingError: ", "", own)
        error = ValueError(cause)
    else:
        frames: Any = (frame.f_locals.get("self") for frame, _ in walk_tb(error.__traceback__))
        functions = [one.py_func for one in frames if numba.extending.is_jitted(one)]
        function = functions[-1] if functions else None
    if function is None:
        return None
    line = _LINE.search(own)
    code = function.__code__
    return KernelError(code.co_filename, int(line[1]) if line else code.co_firstlineno, error)


def compile_kernel(kernel: Callable[..., Any], signature: tuple[Any, ...]) -> None:
    """Do nothing, since this back end keeps no kernels."""


def identity() -> str:
    return "stock"  # Numba's own index tells processors apart
