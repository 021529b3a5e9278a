"""A table of components as a parameter: read from its file, checked, and packed for kernels."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from pathlib import Path
from typing import Any

from balance.engine.authoring.base import BaseRules
from balance.engine.authoring.chance import NOTHING
from balance.engine.authoring.component_order import in_order
from balance.engine.authoring.component_sheets import Cells, read_sheet
from balance.engine.authoring.components import MOST_ROOM, Components, columns_of, named_rows
from balance.engine.authoring.parameter_info import ASSUMED, Provenance, TableInfo, declare
from balance.engine.authoring.parameters import Parameters
from balance.errors import InputError
from balance.tables import DataFile, Row, Table
from balance.tables.names import row_key
from balance.words import counted


@dataclass(frozen=True)
class ComponentTable:
    rows: Cells  # in the order in which kernels number them
    notices: tuple[str, ...]


def table(
    components: type[Components],
    default: Path | DataFile,
    description: str,
    provenance: Provenance = ASSUMED,
    *,
    rows: Callable[[Any], Cells] | None = None,
    source: Callable[[Any], tuple[Table, Mapping[str, Row]]] | None = None,
) -> Any:
    """Declare the parameter that names the components' file. Each cell is then a parameter too.

    rows: for a game with a reader of its own, which must apply `DataFile.edits`. It is given the
          parameters, and returns the cells by row and column.
    source: with `rows`, so that `balance price` can write the file back. It returns what
          `read_table` did, and those rows by their names.

    The rows' names are in the column `name`, `title` or `card`.
    """
    if isinstance(default, Path):
        default = DataFile.read(default.name, default.parent)
    columns = {name: column.cell for name, column in columns_of(components).items()}
    if rows:
        about = TableInfo(components, columns, rows, False, source)
    else:
        components.own_sheets += [default] if default else []
        about = TableInfo(
            components,
            columns,
            partial(_rows_in, components),
            True,
            partial(_source_of, components),
        )
    return declare(default, description, provenance, table=about)


def _rows_in(components: Any, parameters: Parameters) -> Cells:
    return read_components(components, getattr(parameters, components.table)).rows


def _source_of(
    components: Any, parameters: Parameters
) -> tuple[Table, Mapping[str, Sequence[Row]]]:
    sheet = read_sheet(components, getattr(parameters, components.table).unedited)
    return sheet.table, sheet.places


@lru_cache(maxsize=32)
def read_components(components: Any, file: DataFile) -> ComponentTable:
    """Return the file's rows with every cell checked, and with the file's edits applied."""
    if file.edits:
        plain = read_components(components, file.unedited)
        rows = {name: {**cells, **file.edits_of(name)} for name, cells in plain.rows.items()}
        return replace(plain, rows=rows)
    sheet = read_sheet(components, file)
    keys = set(map(row_key, sheet.cells))
    for name in named_rows(components).values():
        if row_key(name) not in keys:
            raise InputError(f"{file.name}: it has no row '{name}', which the game's rules name")
    ordered, notices = in_order(components, file)
    if len(ordered) > components.room:
        raise InputError(
            f"{file.name}: it has {counted(len(ordered), 'row')}, but the game has room for "
            f"{components.room:,}. Raise room= in its class {components.__name__}, to at most "
            f"{MOST_ROOM:,}. For a template, `balance init TEMPLATE DIR --from FILE` does that"
        )
    return ComponentTable(ordered, (*sheet.notices, *(f"{file.name}: {n}" for n in notices)))


def pack_tables(
    parameters: Parameters, rules: BaseRules
) -> tuple[dict[str, list[str]], list[str], list[str]]:
    """Fill the rules' field for each table. Returns a set-up's members, notices and contents."""
    members, notices, contents = {}, list[str](), list[str]()
    for name, info in parameters.described().items():
        if info.about.table and info.about.table.is_read_by_engine:
            components, file = info.about.table.components, getattr(parameters, name)
            found = read_components(components, file)
            if name in rules.fields:
                _pack(found.rows, rules[name])
            members[components.members] = list(found.rows)
            notices += found.notices
            contents += file.read_as(name, read_sheet(components, file.unedited).contents)
    return members, notices, contents


def _pack(rows: Cells, packed: Components) -> None:
    packed.kinds = len(rows)
    for field, name in named_rows(type(packed)).items():
        setattr(packed, field, [*map(row_key, rows)].index(row_key(name)))
    for name, column in columns_of(type(packed)).items():
        values = [cells[name] for cells in rows.values()]
        if column.cell.annotation is str:
            texts = column.cell.choices or list(dict.fromkeys(filter(None, values)))
            keys = list(dict.fromkeys(map(row_key, texts)))
            values = [keys.index(row_key(text)) if text else NOTHING for text in values]
        packed[name][: len(rows)] = values
