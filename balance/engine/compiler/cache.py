"""A disk cache for compiled loops that never serves the wrong code.

Numba's own cache misses edits in other files, and crashes the process on a damaged file. Here each
loop gets a folder named after its content, and a checksum guards the folder.
"""

import os
import shutil
import sys
import threading
import uuid
from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress
from importlib import import_module
from pathlib import Path
from types import FunctionType, ModuleType
from typing import Any

import platformdirs
from filelock import FileLock, Timeout

from balance.engine.compiler import back_end
from balance.engine.compiler.fingerprint import Fingerprinter, digest
from balance.engine.compiler.kernel_cache import KernelCache, prune_kernels

KEPT_LOOPS = 200  # the least recently used ones beyond these are removed
KERNELS_ELSEWHERE = "BALANCE_KERNEL_CACHE_DIR"

_one_at_a_time = threading.RLock()  # `on_compile` may fork a process that compiles too
_loaded: dict[str, Callable[..., None]] = {}
_compiled_as: dict[FunctionType, str] = {}


def cache_folder() -> Path:
    if chosen := os.environ.get("BALANCE_CACHE_DIR"):
        return Path(chosen, "loops")
    if numba_folder := os.environ.get("NUMBA_CACHE_DIR"):
        return Path(numba_folder, "balance", "loops")
    return platformdirs.user_cache_path("balance") / "loops"


def compile_cached(
    play: Any,
    parts: ModuleType,
    example: Sequence[Any],
    on_compile: Callable[[], None],
    lightly: bool = False,
) -> Callable[..., None]:
    """Compile `play` for arguments like `example`. It must close over `parts` alone.

    `on_compile` is called first if the loop is not on disk. `lightly` is for a few games: it
    saves a third of the time to optimise, and plays up to a third slower.
    """
    numba = import_module("numba")
    if numba.config.DISABLE_JIT:
        return play
    with _one_at_a_time:
        fingerprinter = Fingerprinter()
        name = f"play_{_key(fingerprinter, play, example, lightly)}"
        if name not in _loaded:
            _refuse_changed_kernels(fingerprinter.functions)
            # Numba's own key pickles the closure, and a module pickles stably, by its name.
            play.__qualname__ = parts.__name__ = name
            sys.modules[name] = parts
            signature = tuple(map(numba.typeof, example))
            with back_end().compiling(_kernel_cache(fingerprinter), lightly):
                if fingerprinter.unreadable:  # the name does not cover all of the code
                    on_compile()
                    return _uncached(play, signature)
                _loaded[name] = _load_or_compile(play, signature, name, on_compile)
        return _loaded[name]


def compile_kernels(caller: Any, example: Sequence[Any]) -> None:
    """Put the kernels that `caller` reaches into the cache, for a loop in any process.

    A kernel's mistake is passed over, since compiling the loop will explain it.
    """
    with _one_at_a_time:
        fingerprinter = Fingerprinter()
        fingerprinter.fingerprint(caller)
        if kernels := _kernel_cache(fingerprinter):
            _refuse_changed_kernels(fingerprinter.functions)
            with suppress(Exception), back_end().compiling(kernels, False):
                back_end().compile_kernel(
                    caller, tuple(map(import_module("numba").typeof, example))
                )


def _key(fingerprinter: Fingerprinter, play: Any, example: Sequence[Any], lightly: bool) -> str:
    fingerprint = fingerprinter.fingerprint(play)
    # Loading a loop imports its kernels' modules.
    modules = sorted({str(kernel.__module__) for kernel in fingerprinter.functions})
    layouts = [(argument.dtype, argument.ndim) for argument in example]
    return digest(repr((fingerprint, modules, _tools(), layouts, lightly)).encode())


def _tools() -> str:
    numba = import_module("numba")
    versions = [import_module(name).__version__ for name in ("llvmlite", "numba", "numpy")]
    settings = sys.version, numba.config.BOUNDSCHECK, numba.config.OPT
    compiler = [digest(file.read_bytes()) for file in sorted(Path(__file__).parent.glob("*.py"))]
    return digest(repr((back_end().identity(), versions, settings, compiler)).encode())


def _kernels_folder() -> Path:
    return Path(os.environ.get(KERNELS_ELSEWHERE) or cache_folder().parent / "kernels")


def _kernel_cache(fingerprinter: Fingerprinter) -> KernelCache | None:
    """Return the cache of kernels, or None if some kernel's fingerprint misses part of its code."""
    if fingerprinter.unreadable or fingerprinter.has_met_a_circle:
        return None
    return KernelCache(_kernels_folder(), fingerprinter.functions, _tools())


def _refuse_changed_kernels(fingerprints: dict[FunctionType, str]) -> None:
    """Refuse a kernel that has changed since it was compiled.

    Numba keeps a kernel's first compiled form for the life of the process.
    """
    for function, fingerprint in fingerprints.items():
        if _compiled_as.setdefault(function, fingerprint) != fingerprint:
            raise RuntimeError(
                f"a value that {function.__name__} uses has changed since it was compiled; "
                "define the function again, or restart Python"
            )


def _load_or_compile(play: Any, signature: Any, name: str, on_compile: Callable[[], None]) -> Any:
    folder = cache_folder() / name
    checksum_file = folder / "checksum"
    with ExitStack() as stack:
        try:
            _try_writing(folder.parent)
            stack.enter_context(FileLock(folder.with_suffix(".lock")))
            _try_writing(folder)
        except OSError:  # nowhere to write: compile for this process alone
            on_compile()
            return _uncached(play, signature)
        if not checksum_file.is_file() or checksum_file.read_bytes() != _checksum(folder):
            shutil.rmtree(folder, ignore_errors=True)
            on_compile()
            _prune(folder.parent)
            prune_kernels(_kernels_folder())
        loop = back_end().loop(play, folder)
        try:
            loop.compile(signature)
            checksum_file.write_bytes(_checksum(folder))
        except OSError:  # a full disk loses the cached copy, not the run
            if not loop.signatures:
                loop = _uncached(play, signature)
        loop.disable_compile()
        return loop


def _try_writing(folder: Path) -> None:
    """Raise OSError if no file can be made in the folder.

    `tempfile` cannot tell: on Windows with Python 3.11, it retries in a protected folder without
    end. Numba calls it too, so such a folder must never reach Numba.
    """
    folder.mkdir(parents=True, exist_ok=True)
    probe = folder / f"probe-{uuid.uuid4().hex}"
    probe.write_bytes(b"")
    with suppress(OSError):  # a virus scanner may hold it
        probe.unlink()


def _uncached(play: Any, signature: Any) -> Any:
    loop = back_end().loop(play, None)
    loop.compile(signature)
    loop.disable_compile()
    return loop


def _checksum(folder: Path) -> bytes:
    files = sorted(folder.glob("*/*.nb[ic]"))
    return digest(b"".join(file.read_bytes() for file in files)).encode()


def _prune(root: Path) -> None:
    def last_used(folder: Path) -> float:
        with suppress(OSError):
            return (folder / "checksum").stat().st_mtime
        return 0.0

    folders = sorted((path for path in root.glob("play_*") if path.is_dir()), key=last_used)
    for folder in folders[: max(0, len(folders) - KEPT_LOOPS + 1)]:
        with suppress(Timeout, OSError), FileLock(folder.with_suffix(".lock"), timeout=0):
            shutil.rmtree(folder)
