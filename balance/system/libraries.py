"""Telling a user's own files from those of Python, of its libraries and of balance."""

import sysconfig
from pathlib import Path

_LIBRARY_FOLDERS = (sysconfig.get_path("stdlib"), str(Path(__file__).parents[1]))


def is_local(path: Path | None) -> bool:
    """Whether the file is the user's."""
    if path is None or {"site-packages", "dist-packages"} & set(path.parts):
        return False
    return not any(path.is_relative_to(folder) for folder in _LIBRARY_FOLDERS)
