"""The libraries whose code a fingerprint knows by name alone, since their versions cover it."""

_LIBRARIES = {"llvmlite", "numba", "numpy"}
_LIBRARIES |= {"builtins", "cmath", "math", "operator", "_operator", "typing"}


def is_from_library(module: str | None) -> bool:
    return (module or "").split(".")[0] in _LIBRARIES
