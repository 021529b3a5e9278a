"""The worksheets of a workbook, with each cell as the spreadsheet shows it."""

import io
import zipfile
from bisect import bisect_right
from copy import deepcopy
from functools import lru_cache
from typing import Literal

from balance.errors import InputError
from balance.tables import ods, xls, xlsx
from balance.tables.entries import MAX_COLUMNS, Sheet
from balance.tables.files import MAX_FILE_BYTES
from balance.tables.worksheets import Worksheet
from balance.words import few_of

Format = Literal["xlsx", "xls", "ods"]

ZIP_START, XLS_START = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"

_MOST_UNPACKED_BYTES = 10 * MAX_FILE_BYTES
_READERS = {"xlsx": xlsx.worksheets, "xls": xls.worksheets, "ods": ods.worksheets}


def format_of(content: bytes) -> Format:
    """A workbook's format, by its content. An .xlsm file counts as xlsx."""
    if content.startswith(XLS_START):
        return "xls"
    archive = zipfile.ZipFile(io.BytesIO(content))
    if sum(item.file_size for item in archive.filelist) > _MOST_UNPACKED_BYTES:
        raise InputError(f"the workbook unpacks to more than {_MOST_UNPACKED_BYTES // 10**6} MB")
    if "[Content_Types].xml" in archive.namelist():
        return "xlsx"
    if "content.xml" in archive.namelist():
        return "ods"
    raise InputError("this is an archive or a Numbers file; save it as .xlsx")


def workbook_sheets(content: bytes, with_hidden: bool) -> list[Sheet]:
    return deepcopy(_read(content, with_hidden))


@lru_cache(maxsize=4)
def _read(content: bytes, with_hidden: bool) -> list[Sheet]:
    try:
        worksheets = _READERS[format_of(content)](content)
        return [_sheet(one) for one in worksheets if with_hidden or one.is_visible]
    except InputError:
        raise
    except Exception as error:  # the libraries raise whatever their parsers do
        raise InputError(
            f"this is not a readable workbook ({error}). If it has a password, save it without one"
        ) from None


def _sheet(worksheet: Worksheet) -> Sheet:
    sheet = Sheet(worksheet.name)
    if worksheet.first_wide_row:
        sheet.notices.append(
            f"Cells beyond column {MAX_COLUMNS} are not used (row {worksheet.first_wide_row})."
        )
    if filled := _fill_down(worksheet):
        sheet.notices.append(f"Merged cells count for each of their rows: {few_of(filled)}.")
    for number, row in sorted(worksheet.values.items()):
        sheet.add(number, (row.get(column) for column in range(1, max(row) + 1)))
    return sheet


def _fill_down(worksheet: Worksheet) -> list[str]:
    """Copy each merged cell's value to its lower rows, and return the ranges that were filled."""
    values = worksheet.values
    numbers, filled = sorted(values), []
    for area in worksheet.merged:
        value = values.get(area.top, {}).get(area.left)
        below = numbers[bisect_right(numbers, area.top) : bisect_right(numbers, area.bottom)]
        if value is not None and below:
            filled.append(str(area))
            for number in below:
                values[number][area.left] = value
    return filled
