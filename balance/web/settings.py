"""Takes a study's settings into a version, so that each shows in its control or its cell."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from balance.engine.authoring.components import copies_column
from balance.engine.authoring.description import BaseGame
from balance.engine.authoring.parameter_info import as_list
from balance.engine.authoring.parameter_parts import Element, TableCell
from balance.errors import InputError
from balance.study.paths import parameter_of
from balance.study.spec import dotted
from balance.tables import DataFile, find_row
from balance.web import table_store as tables
from balance.web.row_names import places_of, with_tables_alone
from balance.web.versions import Version
from balance.web.workspace import inside


def with_settings(game: BaseGame, version: Version, settings: Mapping[str, Any]) -> Version:
    """Return the version with one more layer of settings, such as a study's rules or a variant.

    A setting that fits no control and no cell stays among the rules as it is written. It is
    played, and the page lists it.
    """
    flat = {key: value for key, value in dotted(settings).items() if value != {}}
    known = game.parameters.described()
    for key in sorted(flat, key=lambda k: (k != parameter_of(k), parameter_of(k) not in known)):
        name = parameter_of(key)
        if key in known:  # a later layer also replaces what held for one player count
            for scoped in [k for k in (*version.rules, *version.tables) if parameter_of(k) == key]:
                version = version.without(scoped)
        try:
            if name not in known:
                version = _with_part(game, version, key, flat[key])
            elif known[name].is_file:
                version = _with_file(game, version, key, flat[key])
            else:
                version = with_rule(game, version, key, flat[key])
        except InputError:
            version = version.with_rule(key, flat[key])
    return version


def with_rule(game: BaseGame, version: Version, key: str, value: Any) -> Version:
    info = game.parameters.described().get(key)
    is_usual = info and value == info.default and type(value) is type(info.default)
    return version.without(key) if is_usual else version.with_rule(key, value)


def _with_file(game: BaseGame, version: Version, key: str, reference: Any) -> Version:
    name = parameter_of(key)
    if not isinstance(reference, str):
        raise InputError("this is not the name of a file")
    file = DataFile.read(inside(reference))
    table = tables.table_from(game, name, file)[0].model_copy(update={"reference": reference})
    version = version.without(key).with_table(key, tables.store(table))
    for other in tables.dependents(game, name):
        if other not in version.tables and tables.ignores_its_own(game, other, {name: file}):
            empty = tables.own_table(game, other).with_only([])
            version = version.with_table(key.removesuffix(name) + other, tables.store(empty))
    return version


def _with_part(game: BaseGame, version: Version, key: str, value: Any) -> Version:
    part = game.parameters.part(parameter_of(key))
    assert part is not None
    scope, name = key.removesuffix(parameter_of(key)), part.whole.name
    there = version.with_keys(players=scope.split(".")[1]) if scope else version
    whole = scope + name if scope else version.key_of(name)
    if isinstance(part, Element):
        values = list(as_list(there.rules_in_play.get(name, part.whole.default)))
        return with_rule(game, version, whole, part.set_in(values, value))
    return tables.with_table(game, version, whole, _with_cell(game, there, part, value))


def _with_cell(game: BaseGame, version: Version, cell: TableCell, value: Any) -> tables.PageTable:
    """Return the table with the value in its cell. Refuse if no one cell can say the same."""
    name, layout = cell.whole.name, tables.layout_of(game, cell.whole.name)
    table = tables.table_in(game, version, name)
    places = places_of(game, version, name, table)
    row = find_row(cell.row, list(places))
    is_spread = len(places[row]) > 1 and cell.column == copies_column(cell.table.components)
    if not layout or is_spread or isinstance(value, list | dict | None):
        raise InputError("no cell can hold this")
    if cell.column not in table.positions(layout):
        table = table.with_column(cell.column)
    if (at := table.positions(layout).get(cell.column)) is None:
        raise InputError("the game has no such column in its file")
    text = ("yes" if value else "no") if isinstance(value, bool) else str(value)
    for place in places[row]:
        table = table.with_cell(place, at, text)
    if not cell.table.source and _plays_otherwise(game, version, cell, row, value, table):
        raise InputError("the row stands for more than this component")
    return table


def _plays_otherwise(
    game: BaseGame, version: Version, cell: TableCell, row: str, value: Any, table: tables.PageTable
) -> bool:
    """Say whether the changed table differs from the old one with the setting on top."""
    name, before = cell.whole.name, with_tables_alone(game, version)

    def cells_in(file: DataFile) -> list[str]:
        rows = cell.table.rows(before.model_copy(update={name: file}))
        return sorted(map(str, rows.values()))

    with suppress(InputError):  # a refused value belongs in its cell, where it is marked
        wanted = cells_in(
            getattr(before, name).with_edit(row, cell.column, cell.info.as_cell(value))
        )
        return wanted != cells_in(DataFile(table.file, table.as_played()))
    return False
