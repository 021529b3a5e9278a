"""A plugin that is a folder. It is packed whole, so it is hashed and sent like a single file."""

import io
import os
import tempfile
import zipfile
from collections.abc import Iterator
from pathlib import Path

from balance.errors import InputError
from balance.plain import openspiel
from balance.plain.parcel import scratch_folder
from balance.tables import DataFile, read_bytes

MAX_FOLDER_BYTES = 50_000_000

_ENTRY = "__init__.py"
_ZIP_START = b"PK\x03\x04"
# These mark a result folder, and a virtual environment.
_NOT_THE_PLUGINS = ("ledger.jsonl", "pyvenv.cfg")


def is_plugin_path(name: str) -> bool:
    if name.startswith(openspiel.PREFIX):
        return True
    return name.endswith(".py") or os.path.isfile(Path(name, _ENTRY))  # noqa: PTH113 (never raises)


def read_plugin(path: str | Path) -> DataFile:
    """Read a plugin without running it: a file's source, or a folder's files as a zip archive."""
    if str(path).startswith(openspiel.PREFIX):
        return DataFile(str(path), openspiel.script_for(str(path).removeprefix(openspiel.PREFIX)))
    if not os.path.isdir(path):  # noqa: PTH112 (never raises)
        return DataFile(str(path), read_bytes(Path(path)))
    if not Path(path, _ENTRY).is_file():
        raise InputError(f"{path} is a folder without {_ENTRY}, so it is no plugin")
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for file in sorted(_files_in(Path(path))):
            entry = zipfile.ZipInfo(file.relative_to(path).as_posix())  # with a fixed date
            entry.create_system = 0  # the same on every system
            archive.writestr(entry, read_bytes(file))
            if packed.tell() > MAX_FOLDER_BYTES:
                raise InputError(
                    f"{path} is larger than the limit of {MAX_FOLDER_BYTES // 10**6} MB"
                )
    return DataFile(str(path), packed.getvalue())


def _files_in(folder: Path) -> Iterator[Path]:
    """Yield a folder's files, except hidden files, lock files, caches, results and environments."""
    for path in folder.iterdir():
        if path.name.startswith((".", "~$")) or path.name == "__pycache__":
            continue
        if not path.is_dir():
            yield path
        elif path.is_symlink():
            raise InputError(f"{path} is a link to a folder; copy that folder into the plugin")
        elif not any((path / name).exists() for name in _NOT_THE_PLUGINS):
            yield from _files_in(path)


def is_folder(plugin: DataFile) -> bool:
    return plugin.content.startswith(_ZIP_START)


def files_of(plugin: DataFile) -> dict[str, bytes]:
    with zipfile.ZipFile(io.BytesIO(plugin.content)) as archive:
        return {path: archive.read(path) for path in archive.namelist()}


def unpacked(plugin: DataFile) -> Path:
    """Unpack a plugin into a folder that lasts as long as this process, here or on a worker."""
    folder = Path(tempfile.mkdtemp(dir=scratch_folder()))
    with zipfile.ZipFile(io.BytesIO(plugin.content)) as archive:
        archive.extractall(folder)
    return folder
