"""From a file's bytes to rows of text cells."""

import csv
import io
import re
import unicodedata
import warnings
import zipfile
from collections.abc import Iterator
from typing import Any

from balance.errors import InputError, located, unknown
from balance.tables.files import MAX_FILE_BYTES, DataFile, decode

MAX_ROWS = 20_000
_MAX_COLUMNS = 200
_DELIMITERS = ",;\t"

# The rows that are not empty, each with its number in the file.
Grid = list[tuple[int, list[str]]]


def is_workbook(file: DataFile) -> bool:
    return file.content.startswith(b"PK\x03\x04")


def grids(file: DataFile) -> Iterator[Grid]:
    """Each way to read the file: by every delimiter, or from every worksheet that it may mean."""
    if is_workbook(file):
        yield from _worksheets(file).values()
        return
    if file.content.startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError("this is an old or a locked Excel file; save it as .xlsx or .csv")
    text = decode(file.content)
    for delimiter in _DELIMITERS:
        reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
        try:
            yield _grid((reader.line_num, cells) for cells in reader)
        except csv.Error as error:
            raise InputError(f"row {reader.line_num}: {error}") from None


def worksheet_names(file: DataFile) -> list[str]:
    """Of the visible ones that hold anything. None for a file that is no workbook."""
    with located(file.name):
        return (
            [name for name, grid in _worksheets(file).items() if grid] if is_workbook(file) else []
        )


def tidy(cell: Any) -> str:
    """A cell as text, with one form for accents and for spaces."""
    text = unicodedata.normalize("NFC", "" if cell is None else str(cell))
    return " ".join(re.sub("[\ufeff\u200b\x00-\x08\x0e-\x1b\x7f]", "", text).split())


def _grid(rows: Iterator[tuple[int, Any]]) -> Grid:
    grid = []
    for number, raw in rows:
        cells = [tidy(cell) for cell in raw]
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            grid.append((number, cells))
        if len(grid) > MAX_ROWS:
            raise InputError(f"it has more than the limit of {MAX_ROWS:,} rows")
    return grid


def _worksheets(file: DataFile) -> dict[str, Grid]:
    import openpyxl

    try:
        unpacked = sum(
            item.file_size for item in zipfile.ZipFile(io.BytesIO(file.content)).filelist
        )
        if unpacked > 10 * MAX_FILE_BYTES:
            raise InputError(f"the workbook unpacks to more than {MAX_FILE_BYTES // 10**5} MB")
        with warnings.catch_warnings(action="ignore"):  # about styles and extensions
            book = openpyxl.load_workbook(io.BytesIO(file.content), read_only=True, data_only=True)
            sheets = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
            if file.sheet:
                wanted = tidy(file.sheet).casefold()
                sheets = [sheet for sheet in book if tidy(sheet.title).casefold() == wanted]
                if not sheets:
                    raise unknown("worksheet", file.sheet, book.sheetnames)
            for sheet in sheets:
                sheet.reset_dimensions()  # some programs store wrong ones
            return {
                sheet.title: _grid(
                    enumerate(sheet.iter_rows(max_col=_MAX_COLUMNS, values_only=True), 1)
                )
                for sheet in sheets
            }
    except InputError:
        raise
    except Exception as error:  # openpyxl raises whatever its parsers do
        raise InputError(f"this is not a readable .xlsx workbook ({error})") from None
