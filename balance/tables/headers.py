"""Matches a row's cells to columns: by a header, or else by the usual order."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from balance.errors import InputError, NoSuchTable
from balance.tables.columns import (
    NO_WORDS,
    SHEET_ERROR,
    YES_WORDS,
    Column,
    Row,
    as_written,
    heading_key,
    value_of,
)
from balance.tables.entries import KEYS, NUMBER, Grid, Sheet
from balance.words import few_of, listed

_HEADER_WITHIN = 30  # rows
_NUMBERED = re.compile(r"#\d+")
_NUMBERED_NAME = re.compile(r"#\d+\b")  # as in `#1 Fan`, which is a name if numbers follow it
_HEX_COLOR = re.compile(r"#[0-9a-f]{6}", re.IGNORECASE)


@dataclass(frozen=True)
class Reading:
    """A sheet read as a table: where each column is, and which rows hold the data."""

    sheet: Sheet
    columns: Sequence[Column]
    positions: dict[str, int]
    header: list[str]  # empty if the file has none
    above: Grid  # titles and the like
    body: Grid

    def row(self, place: str, cells: Sequence[str]) -> Row:
        row = Row(place, {})
        if self.header and len(cells) > len(self.header):
            raise row.error(
                f"it has {len(cells)} cells where {len(self.header)} are expected. "
                "Give each column a heading, and quote a cell that holds the delimiter"
            )
        for column in self.columns:
            cell = cell_at(cells, self.positions.get(column.name, len(cells)))
            row.values[column.name] = value_of(cell, column, row)
            if not cell:
                row.empty.add(column.name)
        return row

    def is_comment(self, cells: Sequence[str]) -> bool:
        """Whether the row starts with # or //, except for a colour, an error or a name like #12."""
        at, first = next((at, cell) for at, cell in enumerate(cells) if cell)
        column = next((c for c in self.columns if self.positions.get(c.name) == at), None)
        holds_names = column is not None and column.kind == "text" and column.hash_names
        if _NUMBERED.fullmatch(first):
            return column is not None and not holds_names
        if _NUMBERED_NAME.match(first) and column and column.required and holds_names:
            return not any(NUMBER.match(cell) for cell in cells[at + 1 :])
        is_value = _HEX_COLOR.fullmatch(first) or SHEET_ERROR.fullmatch(first)
        return first.startswith(("#", "//")) and not is_value


def cell_at(cells: Sequence[str], at: int) -> str:
    return cells[at] if at < len(cells) else ""


def match_headings(
    cells: Sequence[str], columns: Sequence[Column], named: Mapping[str, str]
) -> dict[str, int]:
    """The position of each column whose heading is among the cells.

    A column tries its names in order, and takes the first heading that is still free. `named` holds
    the headings that the user chose. Those columns choose first, and match only as written.
    """
    keys, positions = [heading_key(cell) for cell in cells], dict[str, int]()
    for column in sorted(columns, key=lambda column: column.name not in named):
        if column.name in named:
            wanted = as_written(named[column.name])
            fitting = [at for at, cell in enumerate(cells) if as_written(cell) == wanted]
        else:
            fitting = [at for name in column.keys for at, key in enumerate(keys) if key == name]
            if cells[0] == KEYS and "name" in column.keys:
                fitting.append(0)  # a JSON object's keys are the names of rows that have no other
        free = next((at for at in fitting if at not in positions.values()), None)
        if free is not None:
            positions[column.name] = free
    return positions


def _refuse_twins(
    place: str, cells: Sequence[str], positions: Mapping[str, int], named: Mapping[str, str]
) -> None:
    """Refuse a header in which an unused heading fits a column as well as the one it got."""
    unused = [cell for at, cell in enumerate(cells) if at not in positions.values()]
    for name, at in positions.items():
        for other in unused:
            if as_written(other) == as_written(cells[at]):
                raise InputError(f"{place}: two columns are headed '{other}'")
            if name not in named and heading_key(other) == heading_key(cells[at]):
                raise InputError(
                    f"{place}: '{cells[at]}' and '{other}' could both be '{name}'. "
                    f"Say which, by adding #{name}=HEADING to the file's name"
                )


def _needed_columns(columns: Sequence[Column], named: Mapping[str, str]) -> list[Column]:
    return [column for column in columns if column.required or column.name in named]


def by_header(sheet: Sheet, columns: Sequence[Column], named: Mapping[str, str]) -> Reading | None:
    """Read the sheet by its header row. A row that starts with # counts only if no other fits."""
    top = list(enumerate(sheet.grid[:_HEADER_WITHIN]))
    needed = _needed_columns(columns, named)
    if not needed:  # any row would do, so the one with most known headings is taken
        top.sort(key=lambda row: -len(match_headings(row[1][1], columns, named)))
    for index, (number, cells) in sorted(top, key=lambda row: row[1][1][0].startswith("#")):
        positions = match_headings(cells, columns, named)
        if positions and all(column.name in positions for column in needed):
            _refuse_twins(f"{sheet.unit} {number}", cells, positions, named)
            above, body = sheet.grid[:index], sheet.grid[index + 1 :]
            return Reading(sheet, columns, positions, cells, above, body)
    return None


def by_order(sheet: Sheet, columns: Sequence[Column], order: Sequence[str]) -> Reading | None:
    """Read a sheet without a header. Its first row of data must fit the columns in `order`.

    Raises NoSuchTable if that row does not fit but holds a number, and so is no header either.
    """
    filled = [row for row in sheet.grid if sum(map(bool, row[1])) > 1]
    if not filled:
        return None
    margin = min(next(at for at, cell in enumerate(cells) if cell) for _, cells in filled)
    positions = {name: margin + at for at, name in enumerate(order)}
    reading = Reading(sheet, columns, positions, [], [], [])
    data = [(number, cells) for number, cells in filled if not reading.is_comment(cells)]
    if not data:
        return None
    number, first = data[0]
    try:
        reading.row(f"{sheet.unit} {number}", first)
    except InputError as error:
        if not any(NUMBER.fullmatch(cell) for cell in first):
            return None
        raise NoSuchTable(f"{error} (with no header, the columns are {listed(order)})") from None
    start = sheet.grid.index(data[0])
    positions = _fitting_positions(reading, [cells for _, cells in data])
    return Reading(sheet, columns, positions, [], sheet.grid[:start], sheet.grid[start:])


def _fitting_positions(reading: Reading, rows: Sequence[Sequence[str]]) -> dict[str, int]:
    """The positions of the columns that a table without a header really has.

    They end before the first optional text column that holds only numbers, or only yes and no.
    """
    by_name, positions = {column.name: column for column in reading.columns}, {}
    width = max(map(len, rows))
    for name, at in reading.positions.items():
        cells = {cell_at(cells, at).casefold() for cells in rows} - {""}
        is_other = bool(cells) and (cells <= YES_WORDS | NO_WORDS or _are_numbers(cells))
        is_optional_text = by_name[name].kind == "text" and not by_name[name].required
        if at >= width or (is_other and is_optional_text):
            break
        positions[name] = at
    last, at = list(positions.items())[-1]
    following = {cell_at(cells, at + 1) for cells in rows} - {""}
    if by_name[last].kind != "text" and following and _are_numbers(following):
        raise NoSuchTable(
            f"it has no header, and columns {at + 1} and {at + 2} both hold numbers, so either "
            f"could be '{last}'. Add a header row"
        )
    return positions


def _are_numbers(cells: set[str]) -> bool:
    return all(NUMBER.fullmatch(cell) for cell in cells)


def has_known_heading(sheets: Sequence[Sheet], columns: Sequence[Column]) -> bool:
    """Whether a row near the top has no number, and names one of the columns."""
    rows = (cells for sheet in sheets for _, cells in sheet.grid[:_HEADER_WITHIN])
    return any(
        match_headings(row, columns, {}) and not any(map(NUMBER.fullmatch, row)) for row in rows
    )


def no_header(
    file: str, sheets: Sequence[Sheet], columns: Sequence[Column], named: Mapping[str, str]
) -> NoSuchTable:
    """The error for a missing header. It lists the headings found, and never picks among them."""
    needed = _needed_columns(columns, named)
    if not needed:
        names = few_of([column.name for column in columns], 9)
        return NoSuchTable(f"found no header row. It needs some of the columns {names}")

    def likeness(row: tuple[int, list[str]]) -> tuple[int, int]:
        return len(match_headings(row[1], columns, named)), len(row[1])

    number, cells = max((row for one in sheets for row in one.grid[:_HEADER_WITHIN]), key=likeness)
    found = match_headings(cells, columns, named)
    missing = [column.name for column in needed if column.name not in found]
    headings = ", ".join(cell for cell in cells if cell and cell != KEYS)
    if absent := [named[name] for name in missing if name in named]:
        return NoSuchTable(f"no column is headed '{absent[0]}'. The headings are: {headings}")
    pairs = "".join(f"#{name}=HEADING" for name in missing)
    way_out = f"If it has another heading, name it after the file, as in '{file}{pairs}'"
    if found:
        place = f"row {number}: " if number else ""
        return NoSuchTable(
            f"{place}the header ({headings}) has no column '{missing[0]}'. {way_out}"
        )
    where = f"Row {number} has" if number else "Its keys are"
    return NoSuchTable(
        f"found no header row. It needs the columns {', '.join(missing)}. {where}: {headings}. "
        f"If those are headings, say which is which, as in '{file}{pairs}'"
    )
