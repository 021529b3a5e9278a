"""A file's table as rows of text, which can be shown and edited even if a game refuses them."""

import csv
import io
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Self

import pydantic

from balance.errors import InputError
from balance.tables.columns import heading_key
from balance.tables.entries import MAX_COLUMNS, MAX_ROWS, NUMBER, Grid, Sheet, tidy
from balance.tables.files import DataFile, decode
from balance.tables.formats import is_workbook, sheets_of
from balance.tables.headers import match_headings
from balance.tables.reader import Layout, best_reading

_HEADER_WITHIN = 30  # rows


class Editable(pydantic.BaseModel, frozen=True, extra="forbid"):
    """The rows of one table, and where each came from. Every row is as wide as the header."""

    file: str  # the original's name, without a folder
    sheet: str = ""  # the worksheet, or the list in JSON
    delimiter: str = ""
    has_columns: bool = True  # a board that is drawn in letters has none
    header_line: int | None = None  # None if the original has no header
    first_line: int = 1  # where the original's rows start
    header: list[str] = pydantic.Field(max_length=MAX_COLUMNS)
    # By place, the game's column that each is said to be, or "" for one that is not to be used.
    # The others go by their headings.
    chosen: dict[int, str] = {}
    rows: list[list[str]] = pydantic.Field(max_length=MAX_ROWS)
    lines: list[int]  # each row's number in the original, or 0 for a new row

    @pydantic.field_validator("rows")
    @classmethod
    def _tidied(cls, rows: list[list[str]]) -> list[list[str]]:
        return [[tidy(cell) for cell in row] for row in rows]

    @pydantic.model_validator(mode="after")
    def _check_shape(self) -> Self:
        if len(self.lines) != len(self.rows) or any(len(r) != len(self.header) for r in self.rows):
            raise ValueError("each row needs a line, and a cell for each heading")
        return self

    @property
    def first_number(self) -> int:
        """The number that messages give to the first row."""
        return 2 if self.has_columns else 1

    @property
    def headings(self) -> list[str]:
        """The header that the game gets, in which a chosen column has the game's name for it."""
        taken = {heading_key(name) for name in self.chosen.values() if name}

        def heading(at: int, own: str) -> str:
            is_set_aside = (
                at in self.chosen or heading_key(own) in taken or self.header_line is None
            )
            return self.chosen.get(at) or (f"column {at + 1}" if is_set_aside else own)

        return [heading(at, own) for at, own in enumerate(self.header)]

    def positions(self, layout: Layout) -> dict[str, int]:
        """Return the place of each of the game's columns that this table has."""
        return match_headings(self.headings, layout.columns, {})

    def as_played(self) -> bytes:
        """Return the file that the game reads. It has a line for each row, even an empty one."""
        if not self.has_columns:
            return "".join(",".join(row) + "\n" for row in self.rows).encode("utf-8-sig")
        text = io.StringIO()
        csv.writer(text, lineterminator="\n").writerows([self.headings, *self.rows])
        return text.getvalue().encode("utf-8-sig")

    def with_cell(self, row: int, column: int, text: str) -> Self:
        cells = [*self.rows[row][:column], text, *self.rows[row][column + 1 :]]
        return self.model_copy(update={"rows": [*self.rows[:row], cells, *self.rows[row + 1 :]]})

    def with_column(self, name: str) -> Self:
        rows, chosen = [[*row, ""] for row in self.rows], self.chosen | {len(self.header): name}
        new = {"header": [*self.header, name], "rows": rows, "chosen": chosen}
        return self.model_copy(update=new)

    def with_only(self, places: Sequence[int]) -> Self:
        rows, lines = [self.rows[at] for at in places], [self.lines[at] for at in places]
        return self.model_copy(update={"rows": rows, "lines": lines})


def editable(file: DataFile, layout: Layout | None) -> tuple[Editable, list[str]]:
    """Return a file's table, with notices. It is refused only if it has no cells to show.

    Without a layout, the file has no columns, and each line of a text is one cell.
    """
    if layout is None:
        sheet = sheets_of(file)[0] if is_workbook(file) else _lines(file)
        return _table(file, sheet, None, sheet.grid, {}, has_columns=False), sheet.notices
    with suppress(InputError):
        reading, _ = best_reading(file, layout.columns, layout.plain)
        sheet, named = reading.sheet, file.headings
        chosen = {at: n for n, at in reading.positions.items() if n in named or not reading.header}
        header = sheet.grid[len(reading.above)] if reading.header else None
        return _table(file, sheet, header, reading.body, chosen), sheet.notices
    return _best_guess(file, layout)


def _best_guess(file: DataFile, layout: Layout) -> tuple[Editable, list[str]]:
    """Find the likeliest table in a file that the reader refuses."""
    sheets = [sheet_as_shown(file, sheet) for sheet in sheets_of(file)]
    tops = [(sheet, at) for sheet in sheets for at in range(min(len(sheet.grid), _HEADER_WITHIN))]
    if not tops:
        raise InputError("the file is empty")

    def likeness(top: tuple[Sheet, int]) -> tuple[int, int, int]:
        cells = top[0].grid[top[1]][1]
        known = 0 if _has_a_number(cells) else len(match_headings(cells, layout.columns, {}))
        return known, min(len(cells), _usual_width(top[0].grid)), -top[1]

    sheet, at = max(tops, key=likeness)
    if sheet.fault:
        raise InputError(sheet.fault)
    if layout.columns and _has_a_number(sheet.grid[at][1]):
        chosen = dict(enumerate(layout.plain[: _usual_width(sheet.grid)]))
        return _table(file, sheet, None, sheet.grid, chosen), sheet.notices
    return _table(file, sheet, sheet.grid[at], sheet.grid[at + 1 :], {}), sheet.notices


def _has_a_number(cells: Sequence[str]) -> bool:
    return any(map(NUMBER.fullmatch, cells))


def _usual_width(grid: Grid) -> int:
    return sorted(len(cells) for _, cells in grid)[len(grid) // 2]


def sheet_as_shown(file: DataFile, sheet: Sheet) -> Sheet:
    """Return the sheet itself, or if a quote in it is never closed, one with a row on each line."""
    if not (sheet.fault and sheet.delimiter):
        return sheet
    notice = f"In {sheet.fault}. So each line is shown as a row of its own."
    plain = Sheet(delimiter=sheet.delimiter, notices=[*sheet.notices, notice])
    for number, line in enumerate(decode(file.content).split("\n"), 1):
        plain.add(number, cells_of_line(line, sheet.delimiter))
    return plain


def cells_of_line(line: str, delimiter: str) -> list[str]:
    with suppress(csv.Error):
        return next(csv.reader([line], delimiter=delimiter, skipinitialspace=True, strict=True), [])
    return line.split(delimiter)


def _lines(file: DataFile) -> Sheet:
    sheet = Sheet()
    for number, line in enumerate(decode(file.content).split("\n"), 1):
        sheet.add(number, [line])
    return sheet


def _table(
    file: DataFile,
    sheet: Sheet,
    header: tuple[int, list[str]] | None,
    body: Grid,
    chosen: dict[int, str],
    has_columns: bool = True,
) -> Editable:
    if sheet.fault:
        raise InputError(sheet.fault)
    line, headings = header or (None, [])
    width = max([1, len(headings), *(len(cells) for _, cells in body)])

    def padded(cells: list[str]) -> list[str]:
        return cells + [""] * (width - len(cells))

    return Editable(
        file=Path(file.path).name,
        sheet=sheet.name,
        delimiter=sheet.delimiter,
        has_columns=has_columns,
        header_line=line,
        first_line=body[0][0] if body else (line or 0) + 1,
        header=padded(headings),
        chosen=chosen,
        rows=[padded(cells) for _, cells in body],
        lines=[number for number, _ in body],
    )
