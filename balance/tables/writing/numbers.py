"""A user's table with new numbers in one column, and all else as it was."""

import json
import re
from collections.abc import Mapping
from pathlib import Path

from balance.tables.entries import KEYS, NUMBER
from balance.tables.files import DataFile, encoding_of
from balance.tables.formats import is_workbook
from balance.tables.headers import Reading, cell_at
from balance.tables.json_lists import rows_in
from balance.tables.writing import LINE_END, Rewritten, changed_workbook, json_like, rewriting

Numbers = Mapping[int, float]  # by `Row.number`


def rewritten(file: DataFile, reading: Reading, column: str, numbers: Numbers) -> Rewritten:
    """Return the file with new numbers in `column`. Raise InputError if it cannot be written."""
    at, name, sheet = reading.positions[column], Path(file.path).name, reading.sheet
    with rewriting(file.path):
        if is_workbook(file):
            return changed_workbook(
                Rewritten(name, file.content),
                sheet,
                lambda writer, content: writer.with_numbers(content, sheet.name, at + 1, numbers),
            )
        encoding = encoding_of(file.content) or "utf-8"
        rewrite = _delimited if sheet.delimiter else _json
        text = rewrite(file.content.decode(encoding), reading, at, numbers)
        return Rewritten(name, text.encode(encoding))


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
    return json_like(text, data)


def _delimited(text: str, reading: Reading, at: int, numbers: Numbers) -> str:
    """Replace the numbers' own characters in a text file, so quotes, spaces and line ends stay."""
    delimiter, pieces = reading.sheet.delimiter, LINE_END.split(text)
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
