"""All the faults of an edited table at once, each in its cell and with what could mend it."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from balance.errors import InputError
from balance.tables.columns import Row, value_of
from balance.tables.editable import Editable
from balance.tables.entries import Sheet
from balance.tables.headers import Reading, cell_at
from balance.tables.reader import Layout, data_rows

CellCheck = Callable[[str, Any], object]  # it gets a column's name and a value, and may refuse

_PLACE = re.compile(r"[,:] (?:(?:row|line) (\d+): )?(.*)", re.DOTALL)
_QUOTED = re.compile(r"(?<!\w)'(.+?)'(?!\w)")
_ADVICE = re.compile(r"\s(Say which|If it has another|If those are|If one has|If not, give).*")
_FEWEST_FOR_A_GAP = 3  # rows
_NUMBER = r"-?\d+(?:\.\d+)?"
_SMALL = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")


@dataclass(frozen=True)
class Fault:
    cause: str
    row: int | None = None  # its place among the rows, or None for the table as a whole
    column: int | None = None
    texts: Sequence[str] = ()  # what the cell could hold instead
    choices: Sequence[tuple[int, str]] = ()  # which column could be which, as `Editable.chosen`


def reading_of(table: Editable, layout: Layout) -> Reading:
    sheet = Sheet()
    for number, cells in enumerate(table.rows, table.first_number):
        sheet.add(number, cells)
    return Reading(sheet, layout.columns, table.positions(layout), table.headings, [], sheet.grid)


def skipped_rows(table: Editable, layout: Layout) -> dict[int, str]:
    """Return the reason why the game skips a row, by the row's place."""
    with suppress(InputError):
        skipped = data_rows(reading_of(table, layout))[1] if _has_its_columns(table, layout) else {}
        return {int(n) - table.first_number: why for why, rows in skipped.items() for n in rows}
    return {}


def _has_its_columns(table: Editable, layout: Layout) -> bool:
    return bool(layout.columns) and not any(missing_columns(table, layout))


def missing_columns(table: Editable, layout: Layout) -> Iterator[Fault]:
    positions = table.positions(layout)
    free = [at for at in range(len(table.header)) if at not in positions.values()]
    for column in layout.columns:
        if column.required and column.name not in positions:
            choices = [(at, column.name) for at in free]
            yield Fault(f"no column is known to be '{column.name}'", choices=choices)


def cell_faults(table: Editable, layout: Layout, check: CellCheck) -> Iterator[Fault]:
    """Yield a fault for each cell that its column refuses, whatever the other cells hold."""
    reading, skipped = reading_of(table, layout), skipped_rows(table, layout)
    columns = [column for column in layout.columns if column.name in reading.positions]
    for number, cells in reading.body:
        row = number - table.first_number
        for column in () if row in skipped or reading.is_comment(cells) else columns:
            at = reading.positions[column.name]
            try:
                value = value_of(cell := cell_at(cells, at), column, Row("", {}))
                if cell:
                    check(column.name, value)
            except InputError as error:
                cause = str(error).removeprefix(": ")
                yield Fault(cause, row, at, suggestions(cause, cell))


def lone_gaps(table: Editable, layout: Layout) -> dict[str, Fault]:
    """Return a doubt for each column of numbers that has just one empty cell, by its name."""
    positions, skipped = table.positions(layout), skipped_rows(table, layout)
    rows = {row: cells for row, cells in enumerate(table.rows) if row not in skipped and any(cells)}
    gaps = {}
    for column in layout.columns if len(rows) >= _FEWEST_FOR_A_GAP else ():
        at = positions.get(column.name)
        if at is None or column.required or column.kind not in ("whole", "real"):
            continue
        if len(empty := [row for row, cells in rows.items() if not cells[at]]) == 1:
            cause = f"only this row has no '{column.name}', so it is played with the default"
            gaps[column.name] = Fault(cause, empty[0], at)
    return gaps


def fault_in(message: str, name: str, table: Editable, layout: Layout) -> Fault | None:
    """Place a game's message in the table, if it is about the file of this name."""
    if not (found := _PLACE.fullmatch(message.partition(name)[2])):
        return None
    cause, row = without_advice(found[2]), int(found[1] or 0) - table.first_number
    quoted = _QUOTED.findall(cause)
    if not 0 <= row < len(table.rows):
        names = [column.name for column in layout.columns if column.name in quoted]
        places = [at for at, heading in enumerate(table.headings) if heading in quoted]
        choices = [(at, name) for at in places for name in (*names, "")] if found[1] else []
        return Fault(cause, choices=choices)
    cells = table.rows[row]
    at = _column_at_fault(cause, quoted, cells, table.positions(layout))
    return Fault(cause, row, at, () if at is None else suggestions(cause, cells[at]))


def without_advice(message: str) -> str:
    """Remove a reader's advice on `#column=heading`, which is for the command line."""
    return _ADVICE.sub("", message)


def _column_at_fault(
    cause: str, quoted: Sequence[str], cells: Sequence[str], positions: Mapping[str, int]
) -> int | None:
    folded = [cell.casefold() for cell in cells]
    for word in quoted:
        if word in positions:
            return positions[word]
        if word.casefold() in folded:
            return folded.index(word.casefold())
    named = (at for name, at in positions.items() if re.search(rf"\b{name.rstrip('s')}s?\b", cause))
    return next((at for at in named if cells[at] and cells[at] in cause), None)


def suggestions(cause: str, cell: str) -> list[str]:
    """Return the texts that a message offers for a cell, or that plainly follow from it."""
    if found := re.search(
        r"Did you mean '(.+)'\?| and '(.+)' differ only in|Write '(\w+)' ", cause
    ):
        return [found[1] or found[2] or found[3]]
    if found := re.search(r"Choose from: (.+)\.$", cause):
        return [name.strip("'") for name in re.findall(r"'.+?'(?=, |$)|[^, ][^,]*", found[1])]
    if found := re.search(r"could be (\d+) or (\d+)", cause):
        return [found[1], found[2]]
    if "must be yes or no" in cause:
        return ["yes", "no"]
    numbers = re.findall(_NUMBER, cell.replace(",", ".").replace("−", "-"))
    if (found := re.search(rf"out of range \(({_NUMBER}) to ({_NUMBER})\)", cause)) and numbers:
        low, number, high = float(found[1]), float(numbers[0]), float(found[2])
        unsigned = [numbers[0].lstrip("-")] * (number < low < -number <= high)
        return [*unsigned, found[1] if number < low else found[2]]
    if "must be a whole number" in cause and numbers:
        return [str(int(float(numbers[0]) // 1) + up) for up in (0, 1)]
    if "must be a number" in cause:
        return [str(_SMALL.index(cell.casefold()))] if cell.casefold() in _SMALL else numbers[:2]
    return []


class Mending:
    """A table whose known faults are patched over, so that a reader goes on to the next."""

    def __init__(self, table: Editable, layout: Layout, check: CellCheck) -> None:
        self.original, self.table, self.layout = table, table, layout
        self.lacks_rows = False
        cells = list(cell_faults(table, layout, check))
        self.faults = [*missing_columns(table, layout), *cells]
        numbers = {column.name for column in layout.columns if column.kind != "text"}
        places = {at for name, at in table.positions(layout).items() if name in numbers}
        for fault in cells:  # any number will do in place of one that is refused
            self._patch(replace(fault, texts=fault.texts or ["1"] * (fault.column in places)))

    def take(self, fault: Fault, is_found_in: Callable[[Editable], bool]) -> bool:
        """Note a fault that the game's reader has found. Return whether to look for more.

        A fault that may only follow from a patch is not noted.
        """
        if fault.row is None:
            self.faults += [] if self.faults else [fault]
            return False
        old, new = self.original.rows[fault.row], self.table.rows[fault.row]
        if old != new and (fault.column is None or old[fault.column] != new[fault.column]):
            self._patch(replace(fault, texts=()))
            return any(new)
        is_like_another = _kind(fault) in map(_kind, self.faults)
        is_twin = re.search(r"\bis in (row|line) \d+ already", fault.cause)
        if self.lacks_rows and not (
            is_like_another or is_twin or is_found_in(self.table.with_only([fault.row]))
        ):
            return False
        self.faults.append(fault)
        self._patch(fault)
        return True

    def _patch(self, fault: Fault) -> None:
        assert fault.row is not None
        if fault.texts and fault.column is not None and any(self.table.rows[fault.row]):
            self.table = self.table.with_cell(fault.row, fault.column, fault.texts[0])
            return
        self.lacks_rows = True
        for at in range(len(self.table.header)):
            self.table = self.table.with_cell(fault.row, at, "")


def _kind(fault: Fault) -> str:
    return re.sub(r"'.+?'|\d+", "", fault.cause)
