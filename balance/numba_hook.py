"""Numba calls `init` before its first compile, so that a user's `@njit` code can call kernels."""

import sys


def init() -> None:
    if compiler := sys.modules.get("balance.engine.compiler"):
        compiler.back_end()
