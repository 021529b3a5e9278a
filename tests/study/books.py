"""Writes small workbooks in each format, for tests to read."""

import io
import re
import zipfile

import odfdo
import openpyxl
import xlwt


def xlsx(rows, merged=None, date_format="d-mmm"):
    book, content = openpyxl.Workbook(), io.BytesIO()
    book.active.title = "Cards"
    for row in rows:
        book.active.append(row)
    for cell in (cell for row in book.active.rows for cell in row if cell.is_date):
        cell.number_format = date_format
    if merged:
        top, bottom, column = merged
        book.active.merge_cells(None, top, column, bottom, column)
    book.save(content)
    return content.getvalue()


def xls(rows, merged=None, date_format="d-mmm"):
    book, content = xlwt.Workbook(), io.BytesIO()
    sheet = book.add_sheet("Cards", cell_overwrite_ok=True)
    for number, row in enumerate(rows):
        for column, value in enumerate(row):
            style = xlwt.easyxf(num_format_str=date_format if hasattr(value, "year") else "General")
            if value == "#DIV/0!":
                sheet.row(number).set_cell_error(column, value)
            else:
                sheet.write(number, column, value, style)
    if merged:
        top, bottom, column = (number - 1 for number in merged)
        sheet.write_merge(top, bottom, column, column, rows[top][column])
    book.save(content)
    return content.getvalue()


def ods(rows, merged=None):
    """As LibreOffice does, it ends with a million empty rows that are stored once."""
    book, content, table = odfdo.Document("spreadsheet"), io.BytesIO(), odfdo.Table("Cards")
    for number, row in enumerate(rows):
        for column, value in enumerate(row):
            text = f"{value.day}-{value:%b}" if hasattr(value, "year") else None
            cell = value if isinstance(value, odfdo.Cell) else odfdo.Cell(value, text=text)
            table.set_cell((column, number), cell)
    if merged:
        top, bottom, column = (number - 1 for number in merged)
        table.set_span((column, top, column, bottom))
    table.append_row(odfdo.Row(width=1, repeated=1_000_000))
    book.body.clear()
    book.body.append(table)
    book.save(content)
    return content.getvalue()


def edited(content, *changes, added=()):
    """The archive with each (pattern, replacement) applied to its parts, and with added parts."""
    result = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(content)) as old, zipfile.ZipFile(result, "w") as new:
        parts = {name: old.read(name) for name in old.namelist()}
        for pattern, replacement in changes:
            before, parts = parts, {n: re.sub(pattern, replacement, p) for n, p in parts.items()}
            assert parts != before, pattern
        for name, part in (parts | dict(added)).items():
            new.writestr(name, part)
    return result.getvalue()
