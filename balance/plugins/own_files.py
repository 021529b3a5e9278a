"""The local modules and files that a plugin reads by itself.

A plugin's code runs once in a process. It has to run again if one of those files was edited, or
a second run in a notebook or on the live page would play the game as it was before.
"""

import ast
import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cache
from importlib import invalidate_caches
from importlib.abc import MetaPathFinder
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from importlib.util import source_from_cache
from pathlib import Path
from types import CodeType, FrameType, ModuleType
from typing import Any

from balance.plugins.lending import Borrower
from balance.system.libraries import is_local

PLUGIN_PREFIX = "balance_plugin_"  # starts the name of each plugin's own module

_READING_EVENTS = {"open", "os.listdir", "os.scandir", "sqlite3.connect"}
_WRITING_FLAGS = os.O_WRONLY | os.O_RDWR

FileStatus = tuple[int, ...] | None  # None for a file that does not exist

_readers: dict[str, "OwnFiles"] = {}  # by the top-level name of a module that belongs to a plugin
_local_modules: dict[str, Path] = {}  # by name: the folder of the plugin that imported each


class OwnFiles:
    """The files that one plugin has read so far, each as it was at that time."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder  # the plugin can import the modules that lie here
        self.borrower = Borrower()
        self._seen: dict[Path, FileStatus] = {}

    @property
    def paths(self) -> list[Path]:
        return list(self._seen)

    def note(self, path: Path) -> None:
        if path not in self._seen and is_local(path):
            self._seen[path] = _status(path)

    def have_changed(self) -> bool:
        edited = any(_status(path) != status for path, status in list(self._seen.items()))
        return edited or self.borrower.is_outdated()

    def forget_modules(self) -> None:
        """Make Python import the plugin's local modules afresh."""
        for name, module in list(sys.modules.items()):
            is_kept = name == "__main__" or name.startswith(PLUGIN_PREFIX)  # a game that was lent
            if not is_kept and _file_of(module) in self._seen:
                del sys.modules[name]

    def forget_modules_of_other_folders(self) -> None:
        """Drop the local modules of plugins elsewhere, whose names this plugin may use too."""
        for name, folder in list(_local_modules.items()):
            if folder != self.folder:
                _forget_module(name)

    @contextmanager
    def importing(self, name: str, sources: list[bytes]) -> Iterator[None]:
        """Put this around the run of a plugin's code. Its reads and imports are then tracked."""
        _start_listening()
        _readers[name] = self
        for module in list(_local_modules):  # this plugin must be seen to read what they read
            _forget_module(module)
        invalidate_caches()
        yield
        for source in sources:
            self._note_imports(source)

    def _note_imports(self, source: bytes) -> None:
        """Note the local modules that a source imports.

        Python opens no file for a module that the user's own program had imported before.
        """
        for name in _imported_names(source):
            file = _file_of(sys.modules.get(name))
            if file and file.suffix == ".py" and file not in self._seen and is_local(file):
                self.note(file)
                with suppress(OSError):
                    self._note_imports(file.read_bytes())


def _forget_module(name: str) -> None:
    _local_modules.pop(name, None)
    sys.modules.pop(name, None)


class _SourceLoader(SourceFileLoader):
    """Loads a module without bytecode, since a .pyc can outlive an edit in the same second."""

    def get_code(self, fullname: str) -> CodeType:
        return self.source_to_code(self.get_data(self.path), self.path)


class _PluginFinder(MetaPathFinder):
    """Serves each import in a plugin's code, at the top of a file or later inside a function.

    Installed modules come first, then the plugin of a game, and then the modules beside the
    importing plugin. Other code is not affected.
    """

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if not (reader := _reader_behind(sys._getframe())):
            return None
        usual = (one.find_spec(name, path, target) for one in sys.meta_path if one is not self)
        spec = next(filter(None, usual), None)
        is_installed = spec and not _lies_locally(spec)
        if not is_installed and (lent := reader.borrower.spec_for(name)):
            _local_modules[name] = reader.folder
            return lent
        if not spec and path is None:
            spec = PathFinder.find_spec(name, [str(reader.folder)])
        if not spec or name.startswith(PLUGIN_PREFIX):
            return spec
        if _lies_locally(spec):
            _local_modules[name] = reader.folder
            _readers[name.partition(".")[0]] = reader
            if isinstance(spec.loader, SourceFileLoader):
                spec.loader = _SourceLoader(name, spec.loader.path)
        return spec


def _lies_locally(spec: ModuleSpec) -> bool:
    places = [spec.origin] if spec.has_location else spec.submodule_search_locations or []
    return any(place and is_local(Path(place).absolute()) for place in places)


@cache
def _start_listening() -> None:
    sys.addaudithook(_on_event)
    sys.meta_path.insert(0, _PluginFinder())


def _on_event(event: str, arguments: tuple[Any, ...]) -> None:
    """Python calls this for every file that is opened. Note those that a plugin's code reads."""
    if event not in _READING_EVENTS or not isinstance(arguments[0], str | bytes | os.PathLike):
        return
    caller = sys._getframe().f_back
    if event == "open" and arguments[2] & _WRITING_FLAGS:
        return
    if event == "os.listdir" and caller and "importlib" in caller.f_code.co_filename:
        return
    if reader := _reader_behind(caller):
        name = os.fsdecode(arguments[0])
        with suppress(ValueError):  # source_from_cache refuses any name but a .pyc's
            name = source_from_cache(name)
        reader.note(Path(name).absolute())


def _reader_behind(frame: FrameType | None) -> OwnFiles | None:
    while frame:
        if reader := _readers.get(str(frame.f_globals.get("__name__")).partition(".")[0]):
            return reader
        frame = frame.f_back
    return None


def _imported_names(source: bytes) -> Iterator[str]:
    with suppress(SyntaxError, ValueError):
        for node in ast.walk(ast.parse(source)):
            if isinstance(node, ast.Import):
                yield from (alias.name for alias in node.names)
            elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
                yield node.module
                yield from (f"{node.module}.{alias.name}" for alias in node.names)


def _file_of(module: ModuleType | None) -> Path | None:
    name = getattr(module, "__dict__", {}).get("__file__")
    return Path(name).absolute() if isinstance(name, str) else None


def _status(path: Path) -> FileStatus:
    with suppress(OSError, ValueError):
        status = path.stat()
        return status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino
    return None
