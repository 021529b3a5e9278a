"""One reader for every table: it finds the header, names the columns and checks the cells."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from balance.errors import InputError, NoSuchTable, located, unknown
from balance.tables.cells import Grid, grids, is_workbook
from balance.tables.files import DataFile

_HEADER_WITHIN = 30  # rows
_YES = {"y", "yes", "true", "t", "x", "j", "ja", "wahr"}
_NO = {"", "n", "no", "false", "f", "nein", "falsch", "-"}
_TOTALS = {"total", "totals", "sum", "summe", "gesamt"}
_NUMBER = re.compile(r"[+-]?(\d+[.,]?\d*|[.,]\d+)(e[+-]?\d{1,2})?", re.IGNORECASE)
_SHEET_ERROR = re.compile(r"#([A-Z/0]+[!?]|N/A|NV)")
_THOUSANDS = re.compile(r"1[.,]000")  # no whole number in any table may be larger


@dataclass(frozen=True)
class Column:
    name: str
    aliases: str = ""  # separated by commas; case, spaces and punctuation do not matter
    kind: Literal["text", "whole", "real", "flag"] = "text"
    required: bool = True

    @property
    def keys(self) -> list[str]:
        return [_key(name) for name in (self.name, *self.aliases.split(",")) if name]


@dataclass(frozen=True)
class Row:
    place: str  # the file and the row, for messages
    values: dict[str, Any]  # None where an optional cell is empty

    def __getitem__(self, column: str) -> Any:
        return self.values[column]

    def error(self, cause: str) -> InputError:
        return InputError(f"{self.place}: {cause}")


@dataclass(frozen=True)
class Table:
    rows: list[Row]
    columns: set[str]  # those that the file has

    def __iter__(self) -> Iterator[Row]:
        return iter(self.rows)


class Spellings:
    """Names that match whatever their case or a final full stop. The first spelling is kept."""

    def __init__(self, names: Sequence[str] = ()) -> None:
        self._by_folded = {_folded(name): name for name in names}

    def __contains__(self, name: str) -> bool:
        return _folded(name) in self._by_folded

    def __iter__(self) -> Iterator[str]:
        return iter(self._by_folded.values())

    def add(self, name: str) -> str:
        return self._by_folded.setdefault(_folded(name), name)

    def find(self, name: str, what: str, row: Row) -> str:
        if name not in self:
            raise row.error(str(unknown(what, name, self)))
        return self._by_folded[_folded(name)]


@dataclass(frozen=True)
class _Reading:
    positions: dict[str, int]
    body: Grid
    header: list[str]  # empty if the file has none


def read_table(file: DataFile, columns: Sequence[Column], plain: Sequence[str] = ()) -> Table:
    """Read `file` as a table of `columns`. Without a header, they come in the order `plain`."""
    with located(file.name):
        candidates = list(grids(file))
        if not any(candidates):
            raise NoSuchTable("the file is empty")
        readings = [found for grid in candidates if (found := _by_header(grid, columns))]
        if not readings and plain:
            readings = [found for grid in candidates if (found := _by_shape(grid, columns, plain))]
        if not readings:
            raise _no_header(candidates, columns)
        if len(readings) > 1 and is_workbook(file):
            raise InputError(f"several worksheets fit; name one, as in {file.name}#Sheet")
    reading = max(readings, key=lambda found: len(found.positions))
    rows = [
        _row(f"{file.name}, row {number}", cells, reading, columns)
        for number, cells in reading.body
        if not _is_furniture(cells, reading, columns)
    ]
    return Table(rows, set(reading.positions))


def _folded(name: str) -> str:
    return unicodedata.normalize("NFKC", name).casefold().rstrip(".")


def _key(heading: str) -> str:
    """A heading without its case, punctuation and any unit in brackets."""
    return re.sub(r"[\W_]", "", re.sub(r"(?<=.)[(\[].*[)\]]", "", heading)).casefold()


def _match(cells: Sequence[str], columns: Sequence[Column]) -> dict[str, int]:
    """Each column takes the free heading that comes earliest among its names."""
    keys, positions = [_key(cell) for cell in cells], dict[str, int]()
    for column in columns:
        fitting = (at for name in column.keys for at, key in enumerate(keys) if key == name)
        free = next((at for at in fitting if at not in positions.values()), None)
        if free is not None:
            positions[column.name] = free
    return positions


def _by_header(grid: Grid, columns: Sequence[Column]) -> _Reading | None:
    for index, (number, cells) in enumerate(grid[:_HEADER_WITHIN]):
        positions = _match(cells, columns)
        if all(column.name in positions for column in columns if column.required):
            used = {_key(cells[at]) for at in positions.values()}
            for at, cell in enumerate(cells):
                if at not in positions.values() and _key(cell) in used:
                    raise InputError(f"row {number}: two columns are headed '{cell}'")
            return _Reading(positions, grid[index + 1 :], cells)
    return None


def _by_shape(grid: Grid, columns: Sequence[Column], plain: Sequence[str]) -> _Reading | None:
    body = [row for row in grid if sum(map(bool, row[1])) > 1]
    if not body:
        return None
    margin = min(next(at for at, cell in enumerate(cells) if cell) for _, cells in body)
    positions = {name: margin + at for at, name in enumerate(plain)}
    reading = _Reading(positions, [row for row in grid if row[0] >= body[0][0]], [])
    try:
        first = _row("", body[0][1], reading, columns)
    except InputError:
        return None
    # A number where text belongs means another order of columns, which only a header can tell.
    optional_text = [c.name for c in columns if c.kind == "text" and not c.required]
    if any(_NUMBER.fullmatch(first[name] or "") for name in optional_text):
        return None
    width = max(len(cells) for _, cells in body)
    return _Reading({name: at for name, at in positions.items() if at < width}, reading.body, [])


def _no_header(candidates: list[Grid], columns: Sequence[Column]) -> InputError:
    required = [column for column in columns if column.required]
    rows = [row for grid in candidates for row in grid[:_HEADER_WITHIN]]
    number, cells = max(rows, key=lambda row: len(_match(row[1], required)))
    found = _match(cells, required)
    if not found:
        names = ", ".join(column.name for column in required)
        return NoSuchTable(f"found no header row. It needs the columns {names}")
    missing = next(column.name for column in required if column.name not in found)
    return NoSuchTable(f"row {number}: the header ({', '.join(cells)}) has no column '{missing}'")


def _is_furniture(cells: list[str], reading: _Reading, columns: Sequence[Column]) -> bool:
    """A repeated header, a comment, or a row of totals."""
    if cells == reading.header:
        return True
    filled = [cell for cell in cells if cell]
    if _key(filled[0]) in _TOTALS and all(_NUMBER.fullmatch(cell) for cell in filled[1:]):
        return True
    if not filled[0].startswith("#") or _SHEET_ERROR.fullmatch(filled[0]):
        return False
    try:
        _row("", cells, reading, columns)
    except InputError:
        return True
    return False


def _row(place: str, cells: list[str], reading: _Reading, columns: Sequence[Column]) -> Row:
    row = Row(place, {})
    width = len(reading.header) or max(reading.positions.values()) + 1
    if len(cells) > width:
        raise row.error(
            f"it has {len(cells)} cells where {width} are expected. "
            "Give each column a heading, and quote a cell that holds the delimiter"
        )
    for column in columns:
        at = reading.positions.get(column.name, len(cells))
        cell = cells[at] if at < len(cells) else ""
        if not cell and column.required:
            raise row.error(f"'{column.name}' is empty")
        if _SHEET_ERROR.fullmatch(cell):
            raise row.error(f"'{column.name}' holds the spreadsheet error {cell}")
        row.values[column.name] = _value(cell, column, row)
    return row


def _value(cell: str, column: Column, row: Row) -> Any:
    numeral = cell.replace("−", "-").removeprefix("'")
    number = float(numeral.replace(",", ".")) if _NUMBER.fullmatch(numeral) else None
    if column.kind == "flag":
        if number is None and cell.casefold() not in _YES | _NO:
            raise row.error(f"'{column.name}' must be yes or no, not '{cell}'")
        return cell.casefold() in _YES or bool(number)
    if column.kind == "text" or not cell:
        return cell or None
    if number is None:
        raise row.error(f"'{column.name}' must be a number, not '{cell}'")
    if column.kind == "real":
        return number
    if _THOUSANDS.fullmatch(numeral):
        raise row.error(f"'{cell}' could be {number:g} or {round(1000 * number)}; write it plainly")
    if not number.is_integer():
        raise row.error(f"'{column.name}' must be a whole number, not '{cell}'")
    return int(number)
