"""What the page may touch: the current folder, and the plugins that the command line named."""

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path

from balance.errors import InputError
from balance.games import game_names, template_names
from balance.plugins import added_bots, game_with, games_of
from balance.runs.layout import MANIFEST
from balance.study.paths import moved_path, relative, with_paths
from balance.study.spec import Source, StudySpec, read_keys, read_plugins, read_source
from balance.system.disk import numbered_names, write_atomically
from balance.tables import DataFile
from balance.words import command_line

FOLDER = ".balance-page"  # the page's own files

_DEEPEST, _MOST_LISTED = 3, 200
_LONGEST_NAME = 100


def inside(name: str) -> str:
    """Return a file's name, and refuse one outside the current folder. Links are followed."""
    path = os.path.expanduser(DataFile(name, b"").path)  # noqa: PTH111 (never raises)
    if "\0" in path or not Path(os.path.realpath(path)).is_relative_to(Path.cwd().resolve()):
        raise InputError(f"{name} lies outside the folder in which balance serve was started")
    return name


def plain_name(name: str) -> str:
    """Make a name safe for a new file: no folder, and no sign that a system or a study misreads."""
    return re.sub(r"[^\w.() -]", "_", re.split(r"[/\\]", name)[-1]).strip(". ")[-_LONGEST_NAME:]


class Workspace:
    def __init__(self, study: str | None = None, plugins: Sequence[str] = ()) -> None:
        self._for_all = [plugin.name for plugin in read_plugins(plugins)]
        self._plugins = self._for_all
        self.start: str | None = None  # a game's name or a study's path
        if study:
            source = read_source(study, {"plugins": list(plugins)})
            self._plugins = [plugin.name for plugin in source.plugins]
            self.start = inside(relative(source.file, Path())) if source.file else source.game.name

    def games(self) -> dict[str, str]:
        """Return the titles of the available games, by name."""
        plugins = read_plugins(self._plugins)
        names = [*games_of(plugins), *game_names(), *template_names()]
        return {name: game_with(name, plugins).title for name in names}

    def source(self, start: str) -> Source:
        """Open a game or a study file, with all its paths relative to the current folder."""
        if not start.endswith(".toml"):
            plugins = read_plugins(self._plugins)
            name = game_with(start, plugins).name
            is_touched = name in games_of(plugins) or added_bots(name, plugins)
            return Source(start, {"game": name}, plugins=plugins if is_touched else ())
        path = Path(inside(start))
        self._refuse_other_plugins(path)
        read = read_source(path, {"plugins": self._for_all})
        keys = StudySpec.checked(read.keys).model_dump(exclude_unset=True, exclude={"plugins"})
        moved = with_paths(read.game, keys, lambda name: moved_path(name, path.parent, Path()))
        return Source(start, moved, plugins=read.plugins)

    def _refuse_other_plugins(self, study: Path) -> None:
        allowed = {Path(name).resolve() for name in self._plugins}
        for name in StudySpec.checked(read_keys(study)).plugins:
            if (study.parent / name).resolve() not in allowed:
                command = command_line(["balance", "serve", study.as_posix()])
                raise InputError(f"{study} runs the code in {name}. To allow that, run: {command}")

    def studies(self) -> list[str]:
        found = (folder / name for folder, names in _folders() for name in names)
        return [p.as_posix() for p in islice(filter(_is_study, found), _MOST_LISTED)]

    def result_folders(self) -> list[str]:
        """List the result folders, the newest first."""
        found = islice((folder for folder, names in _folders() if MANIFEST in names), _MOST_LISTED)
        return [path.as_posix() for path in sorted(found, key=lambda p: -p.stat().st_mtime)]


def _is_study(path: Path) -> bool:
    with suppress(InputError):
        return path.suffix == ".toml" and "game" in read_keys(inside(str(path)))
    return False


def _folders() -> Iterator[tuple[Path, list[str]]]:
    """Walk the folders with the names of their files, skipping hidden folders and links."""
    for name, folders, files in os.walk("."):
        is_last = len(Path(name).parts) >= _DEEPEST
        is_result = MANIFEST in files
        folders[:] = sorted(
            folder
            for folder in folders
            if not (is_last or folder.startswith(".") or (is_result and folder != "priced"))
        )
        yield Path(name), sorted(files)


def keep_file(wanted: Path, content: bytes) -> str:
    """Save a file under its name, or the next that is free or holds the same. Return its path."""
    inside(wanted.parent.as_posix())
    for path in numbered_names(wanted):
        if not os.path.lexists(path):
            write_atomically(path, content)
        if not path.is_symlink() and path.is_file() and path.read_bytes() == content:
            break
    return path.as_posix()


class FileInTheWay(InputError):
    """Saving would replace a file that holds something else, so the user has to be asked."""


def save_file(path: Path, content: bytes, may_replace: bool, held: str = "") -> None:
    """Save a file. `held` says what is there already, if that is known."""
    inside(path.as_posix())
    is_the_same = path.is_file() and path.read_bytes() == content
    if os.path.lexists(path) and not is_the_same and not may_replace:
        raise FileInTheWay(f"{path} exists, and holds {held or 'something else'}")
    write_atomically(path, content)
