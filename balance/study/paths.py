"""The paths that a study's keys hold."""

import os
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import Any

from balance.engine.authoring.description import BaseGame
from balance.plugins import files_read_by
from balance.study.spec import Source, dotted
from balance.tables import DataFile


def parameter_of(key: str) -> str:
    """Return the parameter that a rule's key sets, without any `players.N.` before it."""
    return key.split(".", 2)[-1] if key.startswith("players.") else key


def relative(path: Path, folder: Path) -> str:
    try:
        return Path(os.path.relpath(path.resolve(), folder.resolve())).as_posix()
    except ValueError:  # the path is on another drive
        return path.resolve().as_posix()


def moved_path(name: str, old: Path, new: Path) -> str:
    """Return a file's name relative to the folder `new` instead of `old`."""
    return relative(old / os.path.expanduser(name), new)  # noqa: PTH111 (never raises)


def with_paths(
    game: BaseGame, keys: Mapping[str, Any], change: Callable[[str], str]
) -> dict[str, Any]:
    """Return the keys with `change` applied to the name of each data file, play log and model.

    Tables of rules come back with dotted keys.
    """
    files = {name for name, info in game.parameters.described().items() if info.is_file}

    def changed(value: Any) -> Any:
        if isinstance(value, list):
            return [changed(item) for item in value]
        return change(value) if isinstance(value, str) else value

    def rules(table: Mapping[str, Any]) -> dict[str, Any]:
        flat = dotted(table).items()
        return {key: changed(v) if parameter_of(key) in files else v for key, v in flat}

    def entries(table: Mapping[str, Any], named: set[str]) -> dict[str, Any]:
        return {key: changed(value) if key in named else value for key, value in table.items()}

    new = entries(keys, {"playtests"})
    new |= {key: rules(keys[key]) for key in ("rules", "sweep") if key in keys}
    if "search" in keys:
        new["search"] = entries(keys["search"], files)
    if "variants" in keys:
        new["variants"] = {name: rules(table) for name, table in keys["variants"].items()}
    if "bot" in keys:
        new["bot"] = {name: entries(table, {"model"}) for name, table in keys["bot"].items()}
    return new


def input_files(source: Source) -> list[Path]:
    """Every file that the study reads: itself, its plugins and theirs, tables, logs and models."""
    own = [source.file] if source.file else []
    found = [*own, *(Path(p.name) for p in source.plugins), *files_read_by(source.plugins)]

    def collect(folder: Path, name: str) -> str:
        found.append(folder / os.path.expanduser(DataFile(name, b"").path))  # noqa: PTH111
        return name

    with_paths(source.game, source.keys, partial(collect, own[0].parent if own else Path()))
    with_paths(source.game, source.overrides, partial(collect, Path()))
    return found


def origin_of(source: Source, folder: Path) -> list[str]:
    """Identify a study among others of its name: by its file, or else its game and plugins."""
    if source.file:
        return [relative(source.file, folder)]
    return [source.keys["game"], *(relative(Path(p.name), folder) for p in source.plugins)]
