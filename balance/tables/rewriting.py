"""A user's table with new numbers in one column, and all else as it was."""

import io
import json
import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from balance.errors import InputError
from balance.tables import ods, xlsx
from balance.tables.entries import KEYS, NUMBER, Sheet
from balance.tables.files import DataFile, encoding_of
from balance.tables.formats import is_workbook
from balance.tables.headers import Reading, cell_at
from balance.tables.json_lists import rows_in
from balance.tables.workbooks import format_of
from balance.words import listed

Numbers = Mapping[int, float]  # by `Row.number`

_LINE_END = re.compile(r"(\r{1,2}\n|\r|\n)")


@dataclass(frozen=True)
class Rewritten:
    name: str  # the file's name, without a folder
    content: bytes
    loss: str = ""  # a sentence on what the original has and this file lacks


def rewritten(file: DataFile, reading: Reading, column: str, numbers: Numbers) -> Rewritten:
    """Return the file with new numbers in `column`. Raise InputError if it cannot be written."""
    try:
        return _rewritten(file, reading, column, numbers)
    except Exception as error:  # the libraries raise whatever their writers do
        cause = f"{type(error).__name__}: {error}"
        raise InputError(f"{file.path} could not be rewritten ({cause})") from None


def _rewritten(file: DataFile, reading: Reading, column: str, numbers: Numbers) -> Rewritten:
    at, name, sheet = reading.positions[column], Path(file.path).name, reading.sheet.name
    if not is_workbook(file):
        encoding = encoding_of(file.content) or "utf-8"
        rewrite = _delimited if reading.sheet.delimiter else _json
        text = rewrite(file.content.decode(encoding), reading, at, numbers)
        return Rewritten(name, text.encode(encoding))
    if format_of(file.content) == "ods":
        return Rewritten(name, ods.with_numbers(file.content, sheet, at + 1, numbers))
    if format_of(file.content) == "xls":
        new = f"{Path(name).stem}.xlsx"
        loss = f"An .xls file cannot be written, so {new} has only the values of '{sheet}'."
        content, _ = xlsx.with_numbers(values_as_workbook(reading.sheet), sheet, at + 1, numbers)
        return Rewritten(new, content, loss)
    content, lost = xlsx.with_numbers(file.content, sheet, at + 1, numbers)
    loss = f"The new {name} leaves out {listed(lost)}." if lost else ""
    return Rewritten(name, content, loss)


def values_as_workbook(sheet: Sheet) -> bytes:
    """Return a new .xlsx workbook that has only this sheet's values."""
    import openpyxl

    book, saved = openpyxl.Workbook(), io.BytesIO()
    book.active.title = sheet.name
    for row, cells in sheet.grid:
        for column, text in enumerate(cells, 1):
            xlsx.put(book.active.cell(row, column), text)
    book.save(saved)
    return saved.getvalue()


def _json(text: str, reading: Reading, at: int, numbers: Numbers) -> str:
    data = json.loads(text)
    rows = rows_in(data, reading.sheet.name)
    has_names = isinstance(data, dict) and not reading.sheet.name  # they are the first column
    for entry, number in numbers.items():
        row = rows[entry - 1]
        if isinstance(row, dict):
            keys = [*([KEYS] if has_names else []), *(key for other in rows for key in other)]
            row[list(dict.fromkeys(keys))[at]] = number
        else:
            place = at - 1 if has_names else at
            row.extend([None] * (place + 1 - len(row)))
            row[place] = number
    return json.dumps(data, ensure_ascii=False, indent=2 if "\n" in text.strip() else None) + "\n"


def _delimited(text: str, reading: Reading, at: int, numbers: Numbers) -> str:
    """Replace the numbers' own characters in a text file, so quotes, spaces and line ends stay."""
    delimiter, pieces = reading.sheet.delimiter, _LINE_END.split(text)
    field = re.compile(rf""" *(?:"(?:[^"]|"")*")?[^{re.escape(delimiter)}\r\n]*""")
    has_commas = any(re.fullmatch(r"-?\d*,\d+", cell_at(cells, at)) for _, cells in reading.body)
    for line in sorted(numbers, reverse=True):
        start = sum(map(len, pieces[: 2 * (line - 1)]))
        written = str(numbers[line]).replace(".", "," if has_commas and delimiter != "," else ".")
        text = _with_cell(text, field, delimiter, start, at, written)
    return text


def _with_cell(
    text: str, field: re.Pattern[str], delimiter: str, start: int, at: int, written: str
) -> str:
    """Write one cell of the row that begins at `start`, padding a row that ends before the cell."""

    def end_of(cell_start: int) -> int:
        found = field.match(text, cell_start)
        return found.end() if found else cell_start

    for passed in range(at):
        end = end_of(start)
        if not text.startswith(delimiter, end):
            return text[:end] + delimiter * (at - passed) + written + text[end:]
        start = end + 1
    cell, is_replaced = re.subn(
        f"−?{NUMBER.pattern}", written, text[start : end_of(start)], count=1
    )
    return text[:start] + (cell if is_replaced else written) + text[end_of(start) :]
