"""Writing and removing files so that nothing is half done, and nothing else is touched."""

import hashlib
import os
import secrets
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path, PurePosixPath, PureWindowsPath

from balance.errors import InputError

UNFINISHED = ".unfinished"  # the ending of a file that is still being written

_CHECKSUM_DIGITS = 24
_PAUSES = (0.01, 0.03, 0.1, 0.3, 1.0, 2.0)  # seconds, between tries on a file that is held

Content = bytes | Iterator[bytes]  # a file's bytes, whole or in pieces


def is_inside(folder: Path, name: str) -> bool:
    """Whether this path stays within the folder, and passes through no link."""
    parts = PurePosixPath(name).parts
    if not parts or ".." in parts or "\\" in name or "\0" in name or PureWindowsPath(name).anchor:
        return False
    paths = (folder.joinpath(*parts[: count + 1]) for count in range(len(parts)))
    return not any(os.path.islink(path) for path in paths)  # noqa: PTH114 (never raises)


@contextmanager
def writing(place: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        is_held = isinstance(error, PermissionError) and os.path.isfile(place)  # noqa: PTH113
        hint = ". If another program has it open, close it there" if is_held else ""
        raise InputError(f"cannot write to {place}: {error.strerror}{hint}") from None


def write_atomically(
    path: Path,
    content: Content,
    durable: bool = False,
    on_drafted: Callable[[Path], None] = lambda draft: None,
) -> None:
    """Write a draft under another name, hand it to `on_drafted`, and then rename it.

    A `durable` file is on the disk before it takes the place of the old one.
    """
    draft = path.with_name(f"{path.name}.{secrets.token_hex(4)}{UNFINISHED}")
    with writing(path.parent):
        path.parent.mkdir(parents=True, exist_ok=True)
        file = draft.open("xb")
    try:
        with writing(path.parent), file:
            file.writelines([content] if isinstance(content, bytes) else content)
            if durable:
                file.flush()
                os.fsync(file.fileno())
        on_drafted(draft)
        with writing(path):
            _with_patience(lambda: draft.replace(path))
    finally:
        with suppress(OSError):
            draft.unlink()


def remove_file(path: Path) -> None:
    with writing(path):
        _with_patience(lambda: path.unlink(missing_ok=True))


def move_file(path: Path, target: Path) -> None:
    with writing(path):
        target.parent.mkdir(parents=True, exist_ok=True)
        _with_patience(lambda: path.rename(target))


def _with_patience(action: Callable[[], object]) -> None:
    """Retry a file operation, since on Windows a virus scanner or a sync client holds new files."""
    for seconds in _PAUSES:
        with suppress(PermissionError):
            action()
            return
        time.sleep(seconds)
    action()


def numbered_names(path: Path) -> Iterator[Path]:
    """Yield `name.csv`, `name-2.csv`, `name-3.csv` and so on."""
    yield path
    yield from (path.with_stem(f"{path.stem}-{number}") for number in count(2))


def free_name(path: Path) -> Path:
    return next(name for name in numbered_names(path) if not os.path.lexists(name))


def checksum(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:_CHECKSUM_DIGITS]


def checksum_of_file(path: Path) -> str:
    """The file's `checksum`, or an empty text if it cannot be read."""
    with suppress(OSError), path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:_CHECKSUM_DIGITS]
    return ""
