"""Reads and changes .xlsx and .xlsm workbooks, with openpyxl."""

import io
import re
import warnings
import zipfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from copy import copy
from typing import Any

from balance.tables.entries import MAX_COLUMNS, UNCOMPUTED
from balance.tables.worksheets import Area, NewRow, Worksheet, shown, typed

# Programs that cannot compute formulas store 0 for each, and ask the spreadsheet to compute them.
_ASKS_TO_BE_COMPUTED = re.compile(rb"""fullCalcOnLoad=["'](1|true)""")
# What openpyxl may lose on saving, by a mark in the name or the content of a part of the file
_MAY_BE_LOST = {
    "sparklines": rb"sparklineGroup",
    "some of the conditional formats": rb"x14:conditionalFormatting",
    "some of the drop-down lists": rb"x14:dataValidation",
    "shapes and text boxes": rb"<xdr:sp[ >]",
    "the styles of charts": rb"^xl/charts/",
    "pictures in cells": rb"^xl/richData/",
    "slicers": rb"^xl/slicers/",
    "threads of comments": rb"^xl/threadedComments/",
    "data connections": rb"^xl/connections",
    "form controls": rb"<(\w+:)?controls>",
}


def worksheets(content: bytes) -> list[Worksheet]:
    import openpyxl

    parts = _parts(content, "workbook.xml")
    zero_is_placeholder = any(_ASKS_TO_BE_COMPUTED.search(part) for part in parts)
    with warnings.catch_warnings(action="ignore"):  # about styles and extensions
        book = openpyxl.load_workbook(io.BytesIO(content), read_only=True)
        return [_worksheet(source, zero_is_placeholder) for source in book.worksheets]


def _parts(content: bytes, ending: str) -> Iterator[bytes]:
    """The name and then the content of each part of the archive whose name has this ending."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        for name in archive.namelist():
            if name.endswith(ending):
                yield name.encode() + archive.read(name)


def _parsed(source: Any, data_only: bool) -> tuple[list[dict[str, Any]], list[Any]]:
    """The cells that the file holds, and its merged ranges.

    This uses openpyxl's private parser, because its public readers also visit every empty cell up
    to the last formatted one.
    """
    from openpyxl.worksheet._reader import WorkSheetParser

    book = source.parent
    formats = book._date_formats, book._timedelta_formats
    with source._get_source() as part:
        parser = WorkSheetParser(part, source._shared_strings, data_only, book.epoch, *formats)
        cells = [cell for _, row in parser.parse() for cell in row]
    return cells, list(parser.merged_cells.mergeCell) if parser.merged_cells else []


def _worksheet(source: Any, zero_is_placeholder: bool) -> Worksheet:
    from openpyxl.cell.read_only import ReadOnlyCell
    from openpyxl.utils.escape import unescape

    sheet = Worksheet(source.title, source.sheet_state == "visible")
    results, merged = _parsed(source, data_only=True)
    formulas, _ = _parsed(source, data_only=False)
    for cell, as_written in zip(results, formulas, strict=True):
        number_format = (
            ReadOnlyCell(source, **cell).number_format if cell["data_type"] == "d" else ""
        )
        text = unescape(shown(cell["value"], number_format))
        if as_written["data_type"] == "f":
            has_no_result = not text and cell["data_type"] != "str"  # "" is a result of that type
            if has_no_result or (zero_is_placeholder and text in ("0", "00:00:00", "0:00:00")):
                text = UNCOMPUTED
        sheet.put(cell["row"], cell["column"], text)
    sheet.merged = [Area(m.min_row, m.min_col, m.max_row, m.max_col) for m in merged]
    return sheet


def with_numbers(
    content: bytes, sheet: str, column: int, numbers: Mapping[int, float]
) -> tuple[bytes, list[str]]:
    """The workbook with new numbers in some rows of one column, and what it has lost."""

    def change(cells: Any) -> None:
        values = dict(numbers)
        for area in list(cells.merged_cells.ranges):
            rows = range(area.min_row, area.max_row + 1)
            if area.min_col == column and any(row in rows for row in numbers):
                values = dict.fromkeys(rows, cells.cell(area.min_row, column).value) | values
                cells.unmerge_cells(area.coord)
        for row, number in values.items():
            cells.cell(row, column).value = number

    return _changed(content, sheet, change)


def with_rows(content: bytes, sheet: str, rows: Sequence[NewRow]) -> tuple[bytes, list[str]]:
    """Return the workbook with these rows, and what it has lost. A row takes its formats along."""
    from openpyxl.formula.translate import Translator

    def change(cells: Any) -> None:
        touched = {row.line for row in rows}
        for area in list(cells.merged_cells.ranges):
            lines = range(area.min_row, area.max_row + 1)
            if touched.intersection(lines):
                cells.unmerge_cells(area.coord)
                for line in lines:
                    cells.cell(line, area.min_col).value = cells.cell(lines[0], area.min_col).value
        width = min(cells.max_column, MAX_COLUMNS)
        sources = {
            row.source: [copy(cells.cell(row.source, at + 1)) for at in range(width)]
            for row in rows
            if row.source
        }
        for row in rows:
            for at in range(width):
                cell = cells.cell(row.line, at + 1)
                cell.value = None
                if row.source:
                    old = sources[row.source][at]
                    cell.value, cell._style = old.value, copy(old._style)
                    cell.data_type = old.data_type
                    if old.data_type == "f" and isinstance(old.value, str):
                        moved = Translator(old.value, old.coordinate)
                        cell.value = moved.translate_formula(cell.coordinate)
            for at, text in row.changed.items():
                put(cells.cell(row.line, at + 1), text)

    return _changed(content, sheet, change)


def put(cell: Any, text: str) -> None:
    """Write a text or a number into a cell. A text that starts with = does not become a formula."""
    cell.value = typed(text)
    if isinstance(cell.value, str):
        cell.data_type = "s"


def _changed(content: bytes, sheet: str, change: Callable[[Any], None]) -> tuple[bytes, list[str]]:
    import openpyxl

    has_macros = any(b"macroEnabled.main" in part for part in _parts(content, "Types].xml"))
    saved = io.BytesIO()
    with warnings.catch_warnings(action="ignore"):  # openpyxl warns of the losses in _MAY_BE_LOST
        book = openpyxl.load_workbook(io.BytesIO(content), rich_text=True, keep_vba=has_macros)
        change(book[sheet])
        book.save(saved)
    if book.vba_archive:
        book.vba_archive.close()  # openpyxl leaves it open
    parts = list(_parts(content, ".xml"))
    lost = [what for what, mark in _MAY_BE_LOST.items() if any(re.search(mark, p) for p in parts)]
    return saved.getvalue(), lost
