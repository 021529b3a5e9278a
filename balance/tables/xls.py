"""Reads the .xls workbooks of Excel 97 to 2003, with xlrd."""

import io
from datetime import timedelta
from typing import Any

from balance.tables.worksheets import Area, Worksheet, shown

_SECONDS_IN_A_DAY = 86_400


def worksheets(content: bytes) -> list[Worksheet]:
    import xlrd

    book = xlrd.open_workbook(
        file_contents=content, formatting_info=True, ragged_rows=True, logfile=io.StringIO()
    )
    return [_worksheet(book, source) for source in book.sheets()]


def _worksheet(book: Any, source: Any) -> Worksheet:
    sheet = Worksheet(source.name, source.visibility == 0)
    for row, cells in enumerate(source.get_rows(), 1):
        for column, cell in enumerate(cells, 1):
            sheet.put(row, column, _text(book, cell))
    for top, bottom, left, right in source.merged_cells:  # from 0, and without their ends
        sheet.merged.append(Area(top + 1, left + 1, bottom, right))
    return sheet


def _text(book: Any, cell: Any) -> str:
    import xlrd

    if cell.ctype == xlrd.XL_CELL_ERROR:
        return xlrd.error_text_from_code.get(cell.value, "#VALUE!")
    if cell.ctype == xlrd.XL_CELL_BOOLEAN:
        return shown(bool(cell.value))
    if cell.ctype == xlrd.XL_CELL_DATE:
        number_format = book.format_map[book.xf_list[cell.xf_index].format_key].format_str
        if cell.value < 1 or "[h" in number_format.lower():  # a time, or a length of time
            return shown(timedelta(seconds=round(cell.value * _SECONDS_IN_A_DAY)))
        return shown(xlrd.xldate_as_datetime(cell.value, book.datemode), number_format)
    return shown(cell.value)
