"""A user's table with new numbers in one column, and all else as it was."""

import io
import json
import re
from collections.abc import Mapping

from balance.tables.entries import NUMBER
from balance.tables.files import DataFile, encoding_of
from balance.tables.formats import is_workbook
from balance.tables.headers import Reading, cell_at
from balance.tables.json_lists import rows_in

Numbers = Mapping[int, float]  # by `Row.number`

_LINE_END = re.compile(r"(\r{1,2}\n|\r|\n)")


def rewritten(file: DataFile, reading: Reading, column: str, numbers: Numbers) -> bytes:
    at = reading.positions[column]
    if is_workbook(file):
        return _workbook(file.content, reading.sheet.name, at, numbers)
    encoding = encoding_of(file.content) or "utf-8"
    rewrite = _delimited if reading.sheet.delimiter else _json
    return rewrite(file.content.decode(encoding), reading, at, numbers).encode(encoding)


def _workbook(content: bytes, sheet: str, at: int, numbers: Numbers) -> bytes:
    import openpyxl

    book, saved = openpyxl.load_workbook(io.BytesIO(content), rich_text=True), io.BytesIO()
    for area in list(book[sheet].merged_cells.ranges):
        if area.min_col == at + 1 and any(area.min_row <= row <= area.max_row for row in numbers):
            shared = book[sheet].cell(area.min_row, at + 1).value
            book[sheet].unmerge_cells(area.coord)
            numbers = {**dict.fromkeys(range(area.min_row, area.max_row + 1), shared), **numbers}
    for row, number in numbers.items():
        book[sheet].cell(row, at + 1).value = number
    book.save(saved)
    return saved.getvalue()


def _json(text: str, reading: Reading, at: int, numbers: Numbers) -> str:
    data = json.loads(text)
    rows = rows_in(data, reading.sheet.name)
    has_names = isinstance(data, dict) and not reading.sheet.name  # they are the first column
    for entry, number in numbers.items():
        row = rows[entry - 1]
        if isinstance(row, dict):
            keys = [*(["name"] if has_names else []), *(key for other in rows for key in other)]
            row[list(dict.fromkeys(keys))[at]] = number
        else:
            place = at - 1 if has_names else at
            row.extend([None] * (place + 1 - len(row)))
            row[place] = number
    return json.dumps(data, ensure_ascii=False, indent=2 if "\n" in text.strip() else None) + "\n"


def _delimited(text: str, reading: Reading, at: int, numbers: Numbers) -> str:
    """Only the numbers' own characters change, so quotes, spaces and line ends stay."""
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
    """The row begins at `start`. If it ends before the cell, it is padded."""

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
