"""What the engine asks of a back end, and what it gives to one."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol

import numpy as np

from balance.engine.compiler.kernel_cache import KernelCache


@dataclass(frozen=True)
class Kernel:
    function: Any  # as other kernels call it
    code: Any  # what is compiled for it; nearly always the same function
    fast: bool  # see `fast_kernel`


class BackEnd(Protocol):
    def register(self, kernel: Kernel) -> None:
        """Let compiled code call this kernel."""

    def loop(self, play: Callable[..., None], folder: Path | None) -> Any:
        """Numba's dispatcher for a game loop, not yet compiled. It keeps its code in `folder`."""

    def compiling(self, kernels: KernelCache | None, lightly: bool) -> AbstractContextManager[None]:
        """Return a context manager to put around the compiling of a loop.

        A kernel's mistake comes out as a KernelError.

        It may save time with the cache, and with `lightly` by making code that plays more slowly.
        """

    def compile_kernel(self, kernel: Callable[..., Any], signature: tuple[Any, ...]) -> None:
        """Put a kernel and all that it calls into the cache that `compiling` was given."""

    def identity(self) -> str:
        """Return all else that the machine code depends on, for the cache's key."""


@dataclass(frozen=True, order=True)
class Flaw:
    """A line of a kernel that cannot stay as it is. The cause also says how to write it."""

    file: str
    line: int
    cause: str


class KernelError(Exception):
    """A kernel does not compile."""

    flaws: Sequence[Flaw] = ()  # all that the linter has found, here and elsewhere

    def __init__(self, file: str, line: int, cause: Exception) -> None:
        self.file, self.line, self.cause = file, line, cause
        super().__init__(f"{file}, line {line}: {cause!r}")


def wipe(record: Any) -> None:
    """Blank a record, in a kernel or in Python."""
    record.raw[...] = np.zeros((), record.dtype)
