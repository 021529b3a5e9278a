"""The worksheets of an .xlsx file."""

import io
import warnings
import zipfile
from bisect import bisect_right
from copy import deepcopy
from functools import lru_cache
from typing import Any

from balance.errors import InputError
from balance.tables.entries import MAX_COLUMNS, UNCOMPUTED, Sheet
from balance.tables.files import MAX_FILE_BYTES
from balance.words import few_of

_MOST_UNPACKED_BYTES = 10 * MAX_FILE_BYTES

Values = dict[int, dict[int, Any]]  # by row, then by column, both from 1


def workbook_sheets(content: bytes, with_hidden: bool) -> list[Sheet]:
    return deepcopy(_read(content, with_hidden))


@lru_cache(maxsize=4)
def _read(content: bytes, with_hidden: bool) -> list[Sheet]:
    import openpyxl

    try:
        archive = zipfile.ZipFile(io.BytesIO(content))
        if sum(item.file_size for item in archive.filelist) > _MOST_UNPACKED_BYTES:
            raise InputError(
                f"the workbook unpacks to more than {_MOST_UNPACKED_BYTES // 10**6} MB"
            )
        if "[Content_Types].xml" not in archive.namelist():
            raise InputError("this is an archive, or an .ods or Numbers file; save it as .xlsx")
        with warnings.catch_warnings(action="ignore"):  # about styles and extensions
            book = openpyxl.load_workbook(io.BytesIO(content), read_only=True)
            shown = (s for s in book.worksheets if with_hidden or s.sheet_state == "visible")
            return [_sheet(worksheet) for worksheet in shown]
    except InputError:
        raise
    except Exception as error:  # openpyxl raises whatever its parsers do
        raise InputError(f"this is not a readable .xlsx workbook ({error})") from None


def _parsed(worksheet: Any, data_only: bool) -> tuple[list[dict[str, Any]], list[Any]]:
    """The cells that the file holds, and its merged ranges.

    This uses openpyxl's private parser, because its public readers also visit every empty cell up
    to the last formatted one.
    """
    from openpyxl.worksheet._reader import WorkSheetParser

    book = worksheet.parent
    with worksheet._get_source() as source:
        parser = WorkSheetParser(
            source, worksheet._shared_strings, data_only, book.epoch, book._date_formats
        )
        cells = [cell for _, row in parser.parse() for cell in row]
    return cells, list(parser.merged_cells.mergeCell) if parser.merged_cells else []


def _sheet(worksheet: Any) -> Sheet:
    sheet, values = Sheet(worksheet.title), Values()
    results, merged = _parsed(worksheet, data_only=True)
    formulas, _ = _parsed(worksheet, data_only=False)
    far_off = []
    for cell, as_written in zip(results, formulas, strict=True):
        value = cell["value"]
        if value is None and as_written["data_type"] == "f" and cell["data_type"] != "str":
            value = UNCOMPUTED  # a computed result of "" has the type "str"
        if value is not None and cell["column"] > MAX_COLUMNS:
            far_off.append(cell["row"])
        elif value is not None and str(value).strip():
            values.setdefault(cell["row"], {})[cell["column"]] = value
    if far_off:
        sheet.notices.append(f"Cells beyond column {MAX_COLUMNS} are not used (row {far_off[0]}).")
    if filled := _fill_down(values, merged):
        sheet.notices.append(f"Merged cells count for each of their rows: {few_of(filled)}.")
    for number in sorted(values):
        row = values[number]
        sheet.add(number, (row.get(column) for column in range(1, max(row) + 1)))
    return sheet


def _fill_down(values: Values, merged: list[Any]) -> list[str]:
    """Copy each merged cell's value to its lower rows, and return the ranges that were filled."""
    numbers, filled = sorted(values), []
    for area in merged:
        value = values.get(area.min_row, {}).get(area.min_col)
        below = numbers[bisect_right(numbers, area.min_row) : bisect_right(numbers, area.max_row)]
        if value is not None and below:
            filled.append(area.coord)
            for number in below:
                values[number][area.min_col] = value
    return filled
