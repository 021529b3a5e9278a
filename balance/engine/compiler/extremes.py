"""An array's `min` and `max` for the tuned back end. Numba's own need its runtime."""

import operator
from typing import Any

import numpy as np
from numba import types
from numba.extending import overload
from numba.np import arraymath


def _teach(functions: tuple[Any, ...], beats: Any) -> None:
    def extreme(a: Any) -> Any:
        if a.size == 0:
            raise ValueError("an empty row has no least or greatest item")
        best = a.flat[0]
        for item in a.flat:
            if beats(item, best) or np.isnan(item):
                best = item
        return best

    def for_arrays(a: Any) -> Any:
        is_real = isinstance(getattr(a, "dtype", None), types.Integer | types.Float)
        return extreme if isinstance(a, types.Array) and is_real else None

    for function in functions:
        overload(function, strict=False)(for_arrays)


# Numba compiles the methods as calls of `npy_max` and `npy_min`.
_teach((np.max, np.amax, arraymath.npy_max), operator.gt)
_teach((np.min, np.amin, arraymath.npy_min), operator.lt)
