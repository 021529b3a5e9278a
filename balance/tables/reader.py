"""One reader for every table. It reports what it skipped, and refuses what is ambiguous.

A heading that is named after the file, as in `cards.csv#cost=Cost (gold)`, matches as it is
written, apart from case and spaces.

These are skipped, with a notice:
- Titles, a repeated header, other columns and other worksheets.
- Rows that start with `#` or `//`. But `#12`, `#ff0000` and `#1 Fan` are values.
- A row such as `Total` or `Average`, if its numbers sum up the other rows. A card that is called
  `Total` is read as a card.
- A row without a name, if it holds the columns' sums or nothing that is used.

These are read as they were meant:
- `3 VP` under the heading `VP`, and `12x` or `x12` as copies.
- A field that is merged over several rows counts for each of them.
- A quoted cell may have several lines.
- A formula gives its stored result, to the 15 digits that a spreadsheet shows.
- A name that the spreadsheet made a date is read in the cell's format, such as `2-Jan`. Where that
  format depends on the machine, it reads as `2026-01-02`.
- For text that is not UTF-8 or UTF-16, chardet picks among the Windows code pages, Mac Roman and
  the East Asian encodings.
- In a card list, a column headed `#` counts copies if it comes after the names, and otherwise
  numbers the rows.

These are refused, with their place:
- A missing column, or two that fit alike, such as `Cost (wood)` and `Cost (gold)`.
- A row that could be either a total or a card. In a card list without a column of copies, so is a
  row with only a name, which may be a subheading.
- Names that differ only in accents, spaces or punctuation.
- A quote that is not closed, NaN, infinity, `1.000`, and a spreadsheet's error.
- A formula without a result, or with the 0 that XlsxWriter and pandas store in its place.
"""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from difflib import get_close_matches

from balance.errors import InputError, NoSuchTable, located, unknown
from balance.tables.columns import Column, Row, heading_key, number_in, value_of
from balance.tables.entries import KEYS, NESTED, UNCOMPUTED, Grid
from balance.tables.files import DataFile
from balance.tables.formats import sheets_of
from balance.tables.headers import (
    Reading,
    by_header,
    by_order,
    cell_at,
    has_known_heading,
    no_header,
)
from balance.tables.summaries import summary_rows
from balance.words import few_of, listed

_MISSPELLED = 0.75  # how alike two headings must be, from 0 to 1
_MOST_VALUES_SHOWN = 3  # a notice lists so many values of an unused column
_LONGEST_VALUE_SHOWN = 30
_QUESTION = DataFile("Which columns?", b"")


@dataclass(frozen=True)
class Table:
    rows: list[Row]
    columns: set[str]  # the columns that the file has
    notices: list[str] = field(default_factory=list)  # for `Setup.notices`
    has_header: bool = True
    unused_headings: list[str] = field(default_factory=list)
    header_place: str = ""  # for messages
    reading: Reading | None = None  # where its cells lie in the file

    def __iter__(self) -> Iterator[Row]:
        return iter(self.rows)

    def refuse_misspelled(self, optional: Iterable[str]) -> None:
        """Refuse an unused heading that looks like that of a missing column, and has its values."""
        missing = {heading_key(name): name for name in optional if name not in self.columns}
        for heading in self.unused_headings:
            close = get_close_matches(heading_key(heading), missing, 1, _MISSPELLED)
            if close and self._could_be(heading, missing[close[0]]):
                raise InputError(
                    f"{self.header_place}: unknown column '{heading}'. Did you mean "
                    f"'{missing[close[0]]}'? If not, give it a heading that is less alike"
                )

    def cells_under(self, heading: str) -> list[str]:
        """Return each row's text in the column with this heading."""
        assert self.reading
        at, cells = self.reading.header.index(heading), dict(self.reading.body)
        return [cell_at(cells[row.number], at) for row in self.rows]

    def _could_be(self, heading: str, name: str) -> bool:
        """Whether the column `name` could hold the cells under a heading, or at least one."""
        assert self.reading
        column = next((c for c in self.reading.columns if c.name == name), Column(name))
        cells = set(self.cells_under(heading)) - {""}
        for cell in cells:
            with suppress(InputError):
                value_of(cell, column, Row("", {}))
                return True
        return not cells


@dataclass(frozen=True)
class Layout:
    """The columns that a game looks for in a file, as it gives them to `read_table`."""

    columns: tuple[Column, ...] = ()
    plain: tuple[str, ...] = ()


class _Answer(BaseException):
    """This carries a layout from `read_table` to `layout_wanted`, past a game's own handlers."""


def layout_wanted(read: Callable[[DataFile], object]) -> Layout | None:
    """Ask a game's reader for its columns. Return None if it does not read its file as a table."""
    try:
        with suppress(Exception):  # another reader may fail in any way on an empty file
            read(_QUESTION)
    except _Answer as answer:
        return answer.args[0]
    return None


def read_table(file: DataFile, columns: Sequence[Column], plain: Sequence[str] = ()) -> Table:
    """Read `file` as a table of `columns`. Without a header, they come in the order `plain`."""
    if file.name == _QUESTION.name:
        raise _Answer(Layout(tuple(columns), tuple(plain)))
    with located(file.name):
        reading, others = best_reading(file, columns, plain)
    unit = reading.sheet.unit
    try:
        data, skipped = data_rows(reading)
    except InputError as error:
        raise InputError(f"{file.name}, {error}") from None
    rows = [replace(reading.row(f"{file.name}, {unit} {n}", cells), number=n) for n, cells in data]

    notices = list(reading.sheet.notices)
    if others:
        notices.append(f"The table is '{reading.sheet.name}'. Not used: {few_of(others)}.")
    if not reading.header and unit == "row":
        notices.append(
            f"It has no header, so its columns are taken as {listed([*reading.positions])}."
        )
    if skipped:
        units = {"row": "rows", "entry": "entries"}[unit]
        parts = [
            f"{unit if len(numbers) == 1 else units} {few_of(numbers)} ({reason})"
            for reason, numbers in skipped.items()
        ]
        notices.append(f"Skipped: {'; '.join(parts)}.")
    if unused := list(_unused_columns(reading, data)):
        notices.append(f"Columns that are not used: {listed(unused)}.")
    notices = [f"{file.name}: {notice}" for notice in notices]
    used = reading.positions.values()
    headings = [h for at, h in enumerate(reading.header) if h not in ("", KEYS) and at not in used]
    header_number = reading.sheet.grid[len(reading.above)][0]
    place = f"{file.name}, row {header_number}" if unit == "row" else file.name
    return Table(
        rows, set(reading.positions), notices, bool(reading.header), headings, place, reading
    )


def data_rows(reading: Reading) -> tuple[Grid, dict[str, list[str]]]:
    """Return the rows that hold data, and the numbers of the others by the reason to skip them."""
    data, skipped = Grid(), defaultdict[str, list[str]](list)
    for number, _ in reading.above:
        skipped["above the table"].append(str(number))
    for number, cells in reading.body:
        if reason := _reason_to_skip(cells, reading):
            skipped[reason].append(str(number))
        else:
            data.append((number, cells))
    for find_rows in (summary_rows, _nameless_rows):
        reasons = find_rows(reading, data)
        for number, reason in reasons.items():
            skipped[reason].append(str(number))
        data = [(number, cells) for number, cells in data if number not in reasons]
    return data, skipped


def best_reading(
    file: DataFile, columns: Sequence[Column], plain: Sequence[str]
) -> tuple[Reading, list[str]]:
    """The reading that finds the most columns, and the names of the unused worksheets."""
    named, names = file.headings, [column.name for column in columns]
    for name in named:
        if name not in names:
            raise NoSuchTable(str(unknown("column", name, names)))
    sheets = sheets_of(file)
    readings = [found for sheet in sheets if (found := by_header(sheet, columns, named))]
    misfits = []
    if plain and not readings and not named:
        for sheet in sheets:
            try:
                if found := by_order(sheet, columns, plain):
                    readings.append(found)
            except NoSuchTable as misfit:
                misfits.append(misfit)
    if not readings:
        if fault := next((sheet.fault for sheet in sheets if sheet.fault), ""):
            raise InputError(fault)
        if misfits and not has_known_heading(sheets, columns):
            raise misfits[0]
        if not any(sheet.grid for sheet in sheets):
            raise NoSuchTable("the file is empty")
        raise no_header(file.name, sheets, columns, named)
    best = max(readings, key=lambda found: len(found.positions))
    if len(readings) > 1 and best.sheet.name:
        raise InputError(f"several worksheets fit; name one, as in {file.path}#{best.sheet.name}")
    if best.sheet.fault:
        raise InputError(best.sheet.fault)
    return best, [f"'{s.name}'" for s in sheets if s.name and s.grid and s is not best.sheet]


def _reason_to_skip(cells: list[str], reading: Reading) -> str:
    if [*map(heading_key, cells)] == [*map(heading_key, reading.header)]:
        return "the header again"
    if reading.is_comment(cells):
        return "commented out"
    return ""


def _nameless_rows(reading: Reading, data: Grid) -> dict[int, str]:
    """Return the reason to skip each nameless row that is empty or a total.

    Others are refused later.
    """
    names = [reading.positions[c.name] for c in reading.columns if c.required and c.kind == "text"]
    nameless, named = Grid(), Grid()
    for row in data if names else ():
        (named if any(cell_at(row[1], at) for at in names) else nameless).append(row)
    totals = {
        at: sum(number_in(cell_at(cells, at)) or 0 for _, cells in named)
        for at in reading.positions.values()
    }

    def is_total(cell: str, at: int) -> bool:
        number = number_in(cell)
        return cell == UNCOMPUTED or (number is not None and math.isclose(number, totals[at]))

    reasons = {}
    for number, cells in nameless:
        filled = [at for at in totals if cell_at(cells, at)]
        if not filled:
            reasons[number] = "empty in the columns that are used"
        elif len(named) > 1 and all(is_total(cells[at], at) for at in filled):
            reasons[number] = "totals"
    return reasons


def _unused_columns(reading: Reading, data: Grid) -> Iterator[str]:
    """Name each unused column by its heading or number, with its values if they are few."""
    width = max([len(reading.header), *(len(cells) for _, cells in data)])
    for at in (at for at in range(width) if at not in reading.positions.values()):
        heading = cell_at(reading.header, at)
        if heading == KEYS:
            continue
        values = list(dict.fromkeys(cell for _, cells in data if (cell := cell_at(cells, at))))
        name = f"'{heading}'" if heading else f"column {at + 1}"
        if 0 < len(values) <= _MOST_VALUES_SHOWN and all(map(_is_short_text, values)):
            yield f"{name} ({', '.join(values)})"
        elif heading or values:
            yield name


def _is_short_text(cell: str) -> bool:
    return len(cell) < _LONGEST_VALUE_SHOWN and cell not in (UNCOMPUTED, NESTED)
