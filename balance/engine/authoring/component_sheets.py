"""Reads a designer's sheet of components: one entry for each kind, in the order of the file."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from balance.engine.authoring.components import Components, columns_of, copies_column
from balance.engine.authoring.parameter_info import show_value
from balance.errors import InputError, located
from balance.tables import Column, DataFile, Row, Table, read_table
from balance.tables.columns import number_in
from balance.tables.headers import cell_at
from balance.tables.names import row_key
from balance.words import counted, listed, noun_forms

Cells = Mapping[str, Mapping[str, Any]]  # by row, then by column

_KINDS: dict[type, Any] = {int: "whole", float: "real", bool: "flag", str: "text"}
_LONGEST_NAME = 100
_HASH = "#"
_COPIES_HEADINGS = (
    "copies,count,quantity,qty,amount,number of copies,no of copies,num copies,of copies,"
    "card count,anzahl,menge"
)


@dataclass(frozen=True)
class ComponentSheet:
    table: Table
    cells: Cells
    places: Mapping[str, Sequence[Row]]  # by name: its row, or a row for each copy
    notices: tuple[str, ...]
    contents: str  # what was read, as in "3 rows with 90 copies"


@lru_cache(maxsize=32)
def read_sheet(components: Any, file: DataFile) -> ComponentSheet:
    """Read a sheet and check every cell.

    Rows of one name add up their copies, if they are otherwise equal.
    """
    copies = copies_column(components)
    table = _read(components, file, hash_counts_copies=False)
    if copies and copies not in table.columns and _hash_counts_copies(table, copies):
        table = _read(components, file, hash_counts_copies=True)
    table.refuse_misspelled(columns_of(components))
    if not table.rows:
        raise InputError(f"{file.name}: it has no rows below its header")
    if copies and copies not in table.columns:
        _refuse_subheadings(table)
    by_key: dict[str, list[Row]] = defaultdict(list)
    for row in table:
        if len(row["name"]) > _LONGEST_NAME:
            raise row.error(f"the name has more than {_LONGEST_NAME} letters")
        by_key[row_key(row["name"])].append(row)
    places = {rows[0]["name"]: rows for rows in by_key.values()}
    cells = {name: _added_up(rows, components, table) for name, rows in places.items()}
    notices = [f"{file.name}: {notice}" for notice in _notices(components, table, len(cells))]
    contents = counted(len(cells), "row")
    if copies:
        total = sum(own[copies] for own in cells.values())
        contents += f" with {counted(total, 'copy', 'copies')}"
    return ComponentSheet(table, cells, places, (*table.notices, *notices), contents)


def name_headings(table: str) -> list[str]:
    """Return the headings, besides `name`, of the column that names a table's rows."""
    return [*(heading for word in noun_forms(table) for heading in (word, f"{word} name")), "title"]


def _read(components: type[Components], file: DataFile, hash_counts_copies: bool) -> Table:
    columns = [Column("name", ",".join(name_headings(components.table)))]
    declared = columns_of(components)
    for name, about in declared.items():
        aliases, required = about.aliases, about.cell.default is None
        if name == copies_column(components):
            taken = {key for n, other in declared.items() for key in Column(n, other.aliases).keys}
            usual = [word for word in _COPIES_HEADINGS.split(",") if word not in taken]
            aliases, required = ",".join([aliases, *usual, *[_HASH] * hash_counts_copies]), False
        kind, most = _KINDS[about.cell.annotation], int(about.cell.about.high or 0)
        columns.append(Column(name, aliases, kind, required, most=most))
    return read_table(file, columns)


def _hash_counts_copies(table: Table, copies: str) -> bool:
    """Return whether a column headed # counts copies.

    A column headed # counts copies if it follows the names, and numbers the rows otherwise.

    Where its values speak against that, the sheet is refused.
    """
    if _HASH not in table.unused_headings:
        return False
    assert table.reading
    follows_names = table.reading.header.index(_HASH) > table.reading.positions["name"]
    cells = zip((row_key(row["name"]) for row in table), table.cells_under(_HASH), strict=True)
    numbers = [number for _, cell in set(cells) if (number := number_in(cell)) is not None]
    if not numbers:
        return False
    repeats = len(set(numbers)) < len(numbers)
    is_a_run = not repeats and max(numbers) - min(numbers) < 2 * (len(numbers) - 1)
    if is_a_run if follows_names else repeats:
        raise InputError(
            f"{table.header_place}: the column '#' could count copies, or number the rows. "
            f"Head it '{copies}' or 'id'"
        )
    return follows_names


def _refuse_subheadings(table: Table) -> None:
    """Refuse a row that has only a name.

    Without a column of copies, a subheading would pass for a card with one copy.
    """
    assert table.reading
    at, cells = table.reading.positions["name"], dict(table.reading.body)
    bare = [row for row in table if "".join(cells[row.number]) == cell_at(cells[row.number], at)]
    if 0 < len(bare) < len(table.rows):
        raise bare[0].error(
            f"'{bare[0]['name']}' has only a name. Start a subheading with #, or give it a value"
        )


def _added_up(rows: Sequence[Row], components: type[Components], table: Table) -> dict[str, Any]:
    first, *others = rows
    total, copies = _checked_cells(first, components, table), copies_column(components)
    for row in others:
        taken = f"'{row['name']}' is in {first.place.rpartition(', ')[2]} already"
        if not copies:
            raise row.error(f"{taken}; each row needs its own name")
        cells = _checked_cells(row, components, table)
        for name in (name for name in cells if name != copies):
            if row_key(str(cells[name])) != row_key(str(total[name])):
                raise row.error(f"{taken}, and '{name}' differs; give each its own name")
        total[copies] += cells[copies]
        with located(f"{row.place}: the copies of '{row['name']}' added up"):
            columns_of(components)[copies].cell.check(total[copies])
    return total


def _checked_cells(row: Row, components: type[Components], table: Table) -> dict[str, Any]:
    cells = {}
    for name, column in columns_of(components).items():
        if name not in row.empty:
            with located(f"{row.place}: '{name}'"):
                cells[name] = column.cell.as_cell(column.meaning_of(row[name]))
        elif column.cell.default is not None:
            cells[name] = column.cell.default
        elif name not in table.columns:  # only the copies can be missing without a default
            cells[name] = 1
        else:
            raise row.error(f"'{name}' is empty")
    return cells


def _notices(components: type[Components], table: Table, kinds: int) -> Iterator[str]:
    declared, copies = columns_of(components), copies_column(components)
    missing = [name for name in declared if name not in table.columns]
    if copies in missing and declared[copies].cell.default is None:
        yield f"It has no column '{copies}', so each row is one copy."
        missing.remove(copies)
    if kinds < len(table.rows):
        yield f"Rows of the same name were added up: {len(table.rows):,} rows became {kinds:,}."
    if missing:
        values = [f"{name} = {show_value(declared[name].cell.default)}" for name in missing]
        way_out = " If one has another heading, add #COLUMN=HEADING to the file's name."
        yield (
            f"It has no column for {listed(missing, 'or')}, so every row has {listed(values)}."
            + (way_out if table.unused_headings else "")
        )
