"""A disk cache for single kernels, so that an edit recompiles only those that it reaches."""

import pickle
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from types import FunctionType
from typing import Any

from balance.engine.compiler.fingerprint import digest

KEPT_KERNELS = 8_000  # the least recently used ones beyond these are removed; a game has about 250


@dataclass(frozen=True)
class KernelCache:
    """A folder of compiled kernels.

    A file starts with a checksum, so one that is damaged or half written counts as missing.
    """

    folder: Path
    fingerprints: Mapping[FunctionType, str]  # each covers its function and all that this calls
    tools: str  # all else that the compiled form of any kernel depends on

    def key(self, function: FunctionType, details: str) -> str | None:
        fingerprint = self.fingerprints.get(function)
        return fingerprint and f"kernel_{digest(repr((fingerprint, details, self.tools)).encode())}"

    def read(self, key: str) -> Any:
        file = self.folder / key
        with suppress(OSError):
            checksum, _, content = file.read_bytes().partition(b"\n")
            if checksum == digest(content).encode():
                with suppress(OSError):
                    file.touch()
                return pickle.loads(content)
        return None

    def write(self, key: str, value: Any) -> None:
        content = pickle.dumps(value)
        with suppress(OSError):
            self.folder.mkdir(parents=True, exist_ok=True)
            (self.folder / key).write_bytes(digest(content).encode() + b"\n" + content)


def prune_kernels(folder: Path) -> None:
    with suppress(OSError):
        files = sorted(folder.iterdir(), key=lambda file: file.stat().st_mtime)
        for file in files[:-KEPT_KERNELS]:
            file.unlink()
