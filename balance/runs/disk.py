"""Writing and removing files so that nothing is half done, and nothing else is touched."""

import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path, PurePosixPath, PureWindowsPath

from balance.errors import InputError

UNFINISHED = ".unfinished"  # the ending of a file that is still being written

Content = bytes | Iterator[bytes]  # of a file, whole or in pieces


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


def write_atomically(path: Path, content: Content, durable: bool = False) -> None:
    """A `durable` file is on the disk before it takes the place of the old one."""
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
        with writing(path):
            draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def remove_file(path: Path) -> None:
    with writing(path):
        path.unlink(missing_ok=True)
