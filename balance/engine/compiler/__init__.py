"""Compiles kernels to machine code. Nothing outside this package touches Numba's internals.

There are two back ends, which play the same games. `tuned` patches Numba to compile sooner and to
play faster. `stock` keeps to Numba's public interface, and so outlives its versions.

Numba is not imported until something has to be compiled.
"""

import os
import platform
import sys
import warnings
from functools import cache
from importlib import import_module

from balance.engine.compiler.interface import BackEnd, Kernel, KernelError, wipe
from balance.errors import InputError, Notice

__all__ = ["Kernel", "KernelError", "back_end", "register", "wipe"]

SETTING = "BALANCE_COMPILER"
TESTED_NUMBA = ("0.68",)  # the minor versions whose internals the tuned back end knows

_waiting: list[Kernel] = []


def register(kernel: Kernel) -> None:
    """Make a kernel known to Numba: now if Numba is in use, and otherwise once it is."""
    _waiting.append(kernel)
    if "numba" in sys.modules:
        back_end()


def back_end() -> BackEnd:
    """This process's back end, which by then knows every kernel."""
    chosen = _chosen()
    while _waiting:
        chosen.register(_waiting.pop())
    return chosen


def choose(setting: str, numba_version: str) -> tuple[str, str]:
    """Return a back end's name, and what the user should know about that choice."""
    if setting not in ("", "tuned", "stock"):
        raise InputError(f"{SETTING} must be tuned or stock, not {setting}")
    is_tested = ".".join(numba_version.split(".")[:2]) in TESTED_NUMBA
    if setting == "tuned" or (is_tested and not setting):
        return "tuned", ""
    tested = TESTED_NUMBA[-1]
    if setting:
        cause, advice = f"{SETTING} is stock", "Unset it for full speed."
    elif (sys.platform, platform.machine()) == ("darwin", "x86_64"):
        cause = f"Numba {tested} is not built for Intel Macs"
        advice = "They take longer to compile and to play."
    else:
        cause = f"balance was not tested with Numba {numba_version}"
        advice = f'For full speed, run pip install "numba=={tested}.*".'
    return "stock", f"{cause}, so the stock compiler is used. The games are the same. {advice}"


@cache
def _chosen() -> BackEnd:
    name, notice = choose(os.environ.get(SETTING, ""), import_module("numba").__version__)
    if notice:
        warnings.warn(notice, Notice, stacklevel=1)
    return import_module(f"{__name__}.{name}")
