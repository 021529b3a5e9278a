"""A table of components as a parameter: read from its file, checked, and packed for kernels."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from pathlib import Path
from typing import Any

from balance.engine.authoring.base import BaseRules
from balance.engine.authoring.chance import NOTHING
from balance.engine.authoring.components import ColumnInfo, Components, columns_of
from balance.engine.authoring.parameter_info import ASSUMED, Provenance, TableInfo, declare
from balance.engine.authoring.parameters import Parameters
from balance.errors import InputError, located
from balance.tables import Column, DataFile, Row, Table, read_table
from balance.tables.names import row_key
from balance.words import counted

Cells = Mapping[str, Mapping[str, Any]]  # by row, then by column

_KINDS: dict[type, Any] = {int: "whole", float: "real", bool: "flag", str: "text"}
_LONGEST_NAME = 100


@dataclass(frozen=True)
class ComponentTable:
    rows: Cells  # in the order of the file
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
    """
    if isinstance(default, Path):
        default = DataFile.read(default.name, default.parent)
    columns = {name: column.cell for name, column in columns_of(components).items()}
    if rows:
        about = TableInfo(components, columns, rows, False, source)
    else:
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


def _source_of(components: Any, parameters: Parameters) -> tuple[Table, dict[str, Row]]:
    found = _read(components, getattr(parameters, components.table))
    return found, {row["name"]: row for row in found}


def _read(components: Any, file: DataFile) -> Table:
    declared = columns_of(components)
    return read_table(file, [_name_column(components), *map(_column, declared, declared.values())])


@lru_cache(maxsize=32)
def read_components(components: Any, file: DataFile) -> ComponentTable:
    """The file's rows with every cell checked, and with the file's edits applied."""
    if file.edits:
        plain = read_components(components, file.unedited)
        rows = {name: {**cells, **file.edits_of(name)} for name, cells in plain.rows.items()}
        return replace(plain, rows=rows)
    declared = columns_of(components)
    found = _read(components, file)
    found.refuse_misspelled(declared)
    if not 1 <= len(found.rows) <= components.room:
        raise InputError(
            f"{file.name}: it has {counted(len(found.rows), 'row')}, "
            f"but needs 1 to {components.room:,}"
        )
    _check_names(found)
    rows = {row["name"]: _checked_cells(row, declared) for row in found}
    return ComponentTable(rows, tuple(found.notices))


def _name_column(components: type[Components]) -> Column:
    plural = components.table
    words = plural.removesuffix("s"), plural.removesuffix("es"), plural
    return Column("name", ",".join([*(f"{word},{word} name" for word in words), "title"]))


def _column(name: str, about: ColumnInfo) -> Column:
    cell = about.cell
    most = int(cell.about.high or 0)
    return Column(name, about.aliases, _KINDS[cell.annotation], cell.default is None, most=most)


def _check_names(found: Table) -> None:
    earlier: dict[str, Row] = {}
    for row in found:
        if len(row["name"]) > _LONGEST_NAME:
            raise row.error(f"the name has more than {_LONGEST_NAME} letters")
        first = earlier.setdefault(row_key(row["name"]), row)
        if first is not row:
            where = first.place.rpartition(", ")[2]
            raise row.error(f"'{row['name']}' is in {where} already; each row needs its own name")


def _checked_cells(row: Row, declared: Mapping[str, ColumnInfo]) -> dict[str, Any]:
    cells = {}
    for name, column in declared.items():
        with located(f"{row.place}: '{name}'"):
            is_empty = name in row.empty and column.cell.default is not None
            cells[name] = column.cell.default if is_empty else column.cell.as_cell(row[name])
    return cells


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
            contents += file.read_as(name, counted(len(found.rows), "row"))
    return members, notices, contents


def _pack(rows: Cells, packed: Components) -> None:
    packed.kinds = len(rows)
    for name, column in columns_of(type(packed)).items():
        values = [cells[name] for cells in rows.values()]
        if column.cell.annotation is str:
            texts = column.cell.choices or list(dict.fromkeys(filter(None, values)))
            keys = list(dict.fromkeys(map(row_key, texts)))
            values = [keys.index(row_key(text)) if text else NOTHING for text in values]
        packed[name][: len(rows)] = values
