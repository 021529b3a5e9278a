"""Text whose cells are separated by commas, or by something else."""

import csv
import re
from collections.abc import Sequence

from balance.tables.entries import NUMBER, Sheet

_DELIMITERS = ",;\t|"
_ANY_DELIMITER = re.compile(f"[{re.escape(_DELIMITERS)}]")
_END = "\ue000"  # added as a last line: it ends up inside a cell if a quote is still open


def delimited_sheets(text: str) -> list[Sheet]:
    """A sheet for each delimiter in the text. A space is one only if most lines have no other."""
    lines = [f"{line}\n" for line in text.split("\n")]
    filled = [line for line in lines if line.strip() and not line.startswith("#")]
    delimiters = [delimiter for delimiter in _DELIMITERS if delimiter in text] or [","]
    if sum(1 for line in filled if _ANY_DELIMITER.search(line)) < len(filled) / 2:
        delimiters.append(" ")
    return [_sheet(lines, delimiter) for delimiter in delimiters]


def _sheet(lines: Sequence[str], delimiter: str) -> Sheet:
    sheet, first = Sheet(delimiter=delimiter), 1  # the line on which the next row starts
    reader = csv.reader([*lines, _END], delimiter=delimiter, skipinitialspace=True)
    try:
        for cells in reader:
            if first > len(lines):
                break
            if reader.line_num > len(lines):
                sheet.fault = f'row {first}: a quote (") is opened and never closed'
            elif reader.line_num > first and _quote_swallows_rows(
                lines[first - 1 : reader.line_num], delimiter
            ):
                sheet.fault = (
                    f'row {first}: a quote (") is opened here and closed in row {reader.line_num}, '
                    "which makes one cell of the rows between. Close it, or remove it"
                )
            else:
                sheet.add(first, cells)
            if sheet.fault:
                break
            first = reader.line_num + 1
    except csv.Error:  # only for a cell of over 128 KB
        sheet.fault = f'row {first}: a cell is too long; is a quote (") opened and never closed?'
    return sheet


def _quote_swallows_rows(lines: Sequence[str], delimiter: str) -> bool:
    """Whether a quoted cell that spans these lines is a mistake.

    A note may span several lines, if it ends at its closing quote and holds no rows of data. Such
    a row would be spaced like the first line, and have its numbers in the same columns.
    """
    try:
        (cells,) = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    except csv.Error:
        return True
    numbered = [at for at, cell in enumerate(cells) if NUMBER.fullmatch(cell.strip())]
    is_spaced = f"{delimiter} " in lines[0].partition('"')[0]

    def is_row(line: str) -> bool:
        parts = [part.strip() if is_spaced else part for part in line.split(delimiter)]
        if len(parts) <= max(numbered, default=1):
            return False
        return any(NUMBER.fullmatch(parts[at]) for at in numbered or range(len(parts)))

    return any(is_row(line) for cell in cells for line in cell.split("\n")[1:])
