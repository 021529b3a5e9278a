"""The tables of all versions. Each is stored once, under a name that its content gives it."""

from collections.abc import Mapping
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import Any

import pydantic

from balance.engine.authoring.description import BaseGame
from balance.errors import InputError, located
from balance.system.disk import checksum, write_atomically
from balance.tables import DataFile
from balance.tables.editable import Editable, editable
from balance.tables.reader import Layout, layout_wanted
from balance.web.versions import Version
from balance.web.workspace import FOLDER, inside

_NAME_DIGITS = 16


class PageTable(Editable, frozen=True):
    original: str = pydantic.Field(pattern=r"^[0-9a-f]+$")  # the stored file that it came from
    reference: str = ""  # how a study named that file, if one did

    @property
    def name(self) -> str:
        return _name_of(self.model_dump_json().encode())


def _name_of(content: bytes) -> str:
    return checksum(content)[:_NAME_DIGITS]


def _keep(path: str, content: bytes) -> None:
    file = Path(inside(path))
    if not file.is_file() or file.read_bytes() != content:
        write_atomically(file, content)


def store(table: PageTable) -> str:
    _keep(f"{FOLDER}/tables/{table.name}.json", table.model_dump_json().encode())
    return table.name


@lru_cache(maxsize=32)
def stored(name: str) -> PageTable:
    path = Path(inside(f"{FOLDER}/tables/{name}.json"))
    try:
        return PageTable.model_validate_json(path.read_bytes())
    except (OSError, pydantic.ValidationError):
        raise InputError(f"the table in {path} is missing or damaged") from None


def original_of(table: PageTable) -> bytes:
    try:
        return Path(inside(f"{FOLDER}/originals/{table.original}")).read_bytes()
    except OSError:
        raise InputError(f"the page's copy of {table.file} is missing") from None


def played_name(name: str, table: PageTable) -> str:
    return f"{FOLDER}/played/{table.name}/{name}{'.csv' if table.has_columns else '.txt'}"


def played_file(name: str, table: PageTable) -> str:
    """Write the file from which the game reads a table, and return its path."""
    _keep(path := played_name(name, table), table.as_played())
    return path


def table_names(game: BaseGame) -> list[str]:
    return [name for name, info in game.parameters.described().items() if info.is_file]


def dependents(game: BaseGame, name: str) -> list[str]:
    """Return the tables that are read with this one, as tickets and cities are with a map."""
    first, *others = table_names(game)
    described = game.parameters.described()
    return [other for other in others if name == first and described[other].is_optional]


def read_by_game(game: BaseGame, files: Mapping[str, Any]) -> None:
    game.read_files(game.parameters.resolve(files))


@lru_cache(maxsize=64)
def layout_of(game: BaseGame, name: str) -> Layout | None:
    """Return the columns that the game looks for in a table, or None if it has no columns."""
    wanted = layout_wanted(lambda file: read_by_game(game, {name: file}))
    return wanted or (Layout() if game.parameters.described()[name].about.table else None)


def ignores_its_own(game: BaseGame, name: str, files: Mapping[str, DataFile]) -> bool:
    """Say whether the game leaves out its built-in table when it is given these other files."""

    def read(file: DataFile) -> None:
        read_by_game(game, {**files, name: replace(file, built_in=True)})

    default, layout = game.parameters.described()[name].default, layout_of(game, name)
    return bool(default and default.built_in and layout and not layout_wanted(read))


def table_from(game: BaseGame, name: str, file: DataFile) -> tuple[PageTable, list[str]]:
    """Return a file as the game's table of this name, with notices, and keep a copy of the file."""
    with located(file.name):
        table, notices = _as_table(file, layout_of(game, name))
    _keep(f"{FOLDER}/originals/{table.original}", file.content)
    return table, [f"{file.name}: {notice}" for notice in notices]


@lru_cache(maxsize=32)
def _as_table(file: DataFile, layout: Layout | None) -> tuple[PageTable, list[str]]:
    table, notices = editable(file, layout)
    return PageTable(**dict(table), original=_name_of(file.content)), notices


def own_table(game: BaseGame, name: str) -> PageTable:
    """Return the game's own table. If it has none, that is a table without rows."""
    layout = layout_of(game, name)
    header = ",".join(column.name for column in layout.columns) if layout else ""
    blank = DataFile(f"{name}.csv", f"{header or 'name' * bool(layout)}\n".encode())
    return table_from(game, name, game.parameters.described()[name].default or blank)[0]


def table_in(game: BaseGame, version: Version, name: str) -> PageTable:
    own = version.tables_in_play.get(name)
    return stored(own) if own else own_table(game, name)


def tables_to_give(game: BaseGame, version: Version) -> dict[str, PageTable]:
    """Return the tables that a study of this version has to name.

    Once the first is not the game's own, all are named, since a game may leave out its built-in
    tickets when it is given another map.
    """
    own, names, described = version.tables_in_play, table_names(game), game.parameters.described()
    needed = (n for n in names if n in own or (names[0] in own and described[n].default))
    return {name: table_in(game, version, name) for name in needed}


def with_table(game: BaseGame, version: Version, key: str, table: PageTable) -> Version:
    """Return the version with this table, which counts as no change if it is the game's own."""
    if key in table_names(game) and table == own_table(game, key):
        return version.without(key)
    return version.with_table(key, store(table))
