"""Under bounds checks, compiled code marks each place at which an index of -1 wraps around.

A mark is no fault, since a kernel may count from the end on purpose. It tells the checks which
games to look at in Python. Code without bounds checks has no marks, and so loses no time.
"""

import zlib
from typing import Any

import numpy as np

_SYMBOL = "balance_wrapped_indexes"
_marks = np.zeros(4096, np.uint8)  # compiled code writes here


def take_marks() -> set[int]:
    """Return a number for each place that has used an index of -1 since the last call."""
    places = set(np.flatnonzero(_marks).tolist())
    _marks[:] = 0
    return places


def mark_wrapped_indexes() -> None:
    """Change how Numba compiles a signed index, if this process has bounds checks on."""
    import numba

    if not numba.config.BOUNDSCHECK:
        return
    from llvmlite import binding, ir
    from numba.np import arrayobj

    if not (usual := getattr(arrayobj, "fix_integer_index", None)):
        return

    def fix_integer_index(context: Any, builder: Any, kind: Any, index: Any, size: Any) -> Any:
        if kind.signed:
            byte, module = ir.IntType(8), builder.module
            marks = module.globals.get(_SYMBOL) or ir.GlobalVariable(module, byte, _SYMBOL)
            place = f"{builder.function.name} {len(builder.function.blocks)}"
            slot = ir.IntType(32)(zlib.crc32(place.encode()) % len(_marks))
            with builder.if_then(builder.icmp_signed("==", index, index.type(-1)), likely=False):
                builder.store(byte(1), builder.gep(marks, [slot]), align=1)
        return usual(context, builder, kind, index, size)

    binding.add_symbol(_SYMBOL, _marks.ctypes.data)
    arrayobj.fix_integer_index = fix_integer_index
