"""What both back ends teach Numba about records, small integers and indexes."""

from collections.abc import Callable
from typing import Any

from numba import types
from numba.core import cgutils
from numba.extending import lower_builtin, type_callable

from balance.engine.compiler import numba_vectors  # noqa: F401 (it registers itself)
from balance.engine.compiler.interface import wipe
from balance.engine.compiler.wrapping import mark_wrapped_indexes

mark_wrapped_indexes()


@type_callable(wipe)  # type: ignore[untyped-decorator]
def _type_wipe(context: Any) -> Any:
    return lambda record: types.none


@lower_builtin(wipe, types.Record)  # type: ignore[untyped-decorator]
def _lower_wipe(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    cgutils.memset(builder, arguments[0], cgutils.intp_t(signature.args[0].size), 0)
    return context.get_dummy_value()


def widened(kind: Any) -> Any:
    """The type in which a kernel takes an argument: most small integers as int64, as in Python.

    16 bits stay as they are, since vector loops rely on fitting many of them.
    """
    return types.int64 if isinstance(kind, types.Integer) and kind.bitwidth in (8, 32) else kind


def copying_records_as_bytes(usual: Callable[..., None]) -> Callable[..., None]:
    """Make a replacement for a context's `pack_value`, which copies records as plain bytes.

    The usual one copies a record as one LLVM value with a part for each byte. That is slow to
    compile, and over 64 KB it aborts the process.
    """

    def pack_value(builder: Any, kind: Any, value: Any, pointer: Any, align: Any = None) -> None:
        if isinstance(kind, types.Record):
            cgutils.raw_memmove(builder, pointer, value, cgutils.intp_t(kind.size), 1)
        else:
            usual(builder, kind, value, pointer, align)

    return pack_value
