"""Numba calls `init` before its first compile, so that a user's `@njit` code can call kernels.

Every Numba program in the environment imports this module. It stands outside the package so that
those programs import nothing of `balance`.
"""

import sys


def init() -> None:
    if compiler := sys.modules.get("balance.engine.compiler"):
        compiler.back_end()
