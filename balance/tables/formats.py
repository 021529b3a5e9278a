"""Turns a file's bytes into sheets, whatever its format."""

import re
from collections.abc import Iterator

from balance.errors import InputError, located, unknown
from balance.tables.columns import OPEN_AND_SAVE
from balance.tables.delimited import delimited_sheets
from balance.tables.entries import UNCOMPUTED, Grid, Sheet, tidy
from balance.tables.files import DataFile, decode, guessed_encoding
from balance.tables.json_lists import json_sheets
from balance.tables.workbooks import XLS_START, ZIP_START, workbook_sheets
from balance.words import listed

_JSON_START = re.compile(r'\s*(\{\s*["}]|\[\s*[\[\]{])')
_OTHER_FORMATS = {
    b"%PDF": "a PDF",
    b"<?xml": "XML",
    b"<!DOCTYPE": "a web page",
    b"{\\rtf": "rich text",
}


def is_workbook(file: DataFile) -> bool:
    return file.content.startswith((ZIP_START, XLS_START))


def sheets_of(file: DataFile) -> list[Sheet]:
    """Return each way to read the file, or only the worksheet or list that its name picks."""
    for start, other_format in _OTHER_FORMATS.items():
        if file.content.startswith(start):
            raise InputError(f"this is {other_format}; save it as .xlsx or .csv")
    if is_workbook(file):
        return _sheets_named(
            workbook_sheets(file.content, with_hidden=bool(file.sheet)), file.sheet
        )
    text = decode(file.content)
    if file.path.casefold().endswith(".json") or _JSON_START.match(text):
        sheets = _sheets_named(json_sheets(text), file.sheet)
    else:
        sheets = delimited_sheets(text)
    if encoding := guessed_encoding(file.content):
        found = re.findall(r'[^\s,;"]{1,40}', text)
        words = list(dict.fromkeys(word for word in found if not word.isascii()))
        for sheet in sheets:
            sheet.notices.append(
                f"It is not UTF-8, and was read as {encoding}. If "
                f"{listed(words[:3], 'or')} is misspelled, save it as UTF-8."
            )
    return sheets


def _sheets_named(sheets: list[Sheet], name: str) -> list[Sheet]:
    if not name:
        return sheets
    wanted = [sheet for sheet in sheets if tidy(sheet.name).casefold() == tidy(name).casefold()]
    if not wanted:
        raise unknown("worksheet", name, [sheet.name for sheet in sheets])
    return wanted


def grids(file: DataFile) -> Iterator[Grid]:
    """The cells of each sheet, for a file that has no named columns, such as a board."""
    for sheet in sheets_of(file):
        if sheet.fault:
            raise InputError(sheet.fault)
        for number, cells in sheet.grid:
            if UNCOMPUTED in cells:
                raise InputError(f"row {number}: a cell {OPEN_AND_SAVE}")
        yield sheet.grid


def worksheet_names(file: DataFile) -> list[str]:
    """The names of the visible worksheets, or of the lists in JSON, that are not empty."""
    with located(file.name):
        return [sheet.name for sheet in sheets_of(file) if sheet.name and sheet.grid]
