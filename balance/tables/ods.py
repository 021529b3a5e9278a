"""Reads and changes the .ods workbooks of LibreOffice, with odfdo."""

import io
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any

from balance.errors import InputError
from balance.tables.entries import MAX_COLUMNS, MAX_ROWS, UNCOMPUTED
from balance.tables.worksheets import Area, NewRow, Worksheet, shown, typed

_ROWS = "table:table-row | *//table:table-row"  # some lie in groups
_CELLS = "table:table-cell | table:covered-table-cell"
_COVERED = "table:covered-table-cell"  # a cell that a merged cell covers
# The styles that hide a worksheet. They lie in content.xml, and styles.xml is optional.
_HIDING = "//style:style[style:table-properties/@table:display='false']"
_VALUES = ("value-type", "value", "string-value", "boolean-value", "date-value", "time-value")


def worksheets(content: bytes) -> list[Worksheet]:
    import odfdo

    book = odfdo.Document(io.BytesIO(content))
    hidden = {style.get_attribute("style:name") for style in book.content.get_elements(_HIDING)}
    return [_worksheet(table, table.style not in hidden) for table in book.body.tables]


def _runs(elements: Iterable[Any], unit: str) -> Iterator[tuple[range, Any]]:
    """Each row or cell with the numbers that it stands for. Equal neighbours are stored once."""
    first = 1
    for element in elements:
        count = element.get_attribute_integer(f"table:number-{unit}-repeated") or 1
        yield range(first, first + count), element
        first += count


def _worksheet(table: Any, is_visible: bool) -> Worksheet:
    sheet = Worksheet(table.name, is_visible)
    for rows, row in _runs(table.get_elements(_ROWS), "rows"):
        for columns, cell in _runs(row.get_elements(_CELLS), "columns"):
            if not (text := _text(cell)).strip():
                continue
            if len(sheet.values) > MAX_ROWS or len(rows) > MAX_ROWS:
                raise InputError(f"'{table.name}' has more than the limit of {MAX_ROWS:,} rows")
            for number in rows:
                for column in columns[: MAX_COLUMNS + 1]:
                    sheet.put(number, column, text)
            if area := _merged_area(cell, rows.start, columns.start):
                sheet.merged.append(area)
    return sheet


def _merged_area(cell: Any, row: int, column: int) -> Area | None:
    height = cell.get_attribute_integer("table:number-rows-spanned") or 1
    width = cell.get_attribute_integer("table:number-columns-spanned") or 1
    return Area(row, column, row + height - 1, column + width - 1) if height * width > 1 else None


def _text(cell: Any) -> str:
    """Return a cell's text as it is shown, or a number's exact value, which the file also holds."""
    if cell.tag == _COVERED:
        return ""
    lines = [paragraph.inner_text for paragraph in cell.get_elements("text:p")]
    kind = cell.get_attribute_string("office:value-type")
    if kind in ("float", "percentage", "currency") and lines not in (["TRUE"], ["FALSE"]):
        return shown(float(cell.get_attribute_string("office:value")))
    if kind in ("boolean", "time"):
        return shown(cell.value)
    if cell.formula and not kind and not lines:
        return UNCOMPUTED
    return "\n".join(lines)


def with_numbers(
    content: bytes, sheet: str, column: int, numbers: Mapping[int, float]
) -> tuple[bytes, list[str]]:
    """The workbook with new numbers in some rows of one column."""

    def change(table: Any) -> None:
        for area in _worksheet(table, True).merged:
            if area.left == column and any(area.top <= row <= area.bottom for row in numbers):
                _unmerge(table, area)
        for row, number in numbers.items():
            _put(table, (column - 1, row - 1), number)

    return _changed(content, sheet, change)


def with_rows(content: bytes, sheet: str, rows: Sequence[NewRow]) -> tuple[bytes, list[str]]:
    """Return the workbook with these rows.

    A row that moves takes its formats along, and has its formulas replaced by their values.
    """
    import odfdo

    def change(table: Any) -> None:
        for area in _worksheet(table, True).merged:
            if any(area.top <= row.line <= area.bottom for row in rows):
                _unmerge(table, area)
        moved = [row for row in rows if row.source != row.line]
        sources = [table.get_row(row.source - 1) if row.source else odfdo.Row() for row in moved]
        for row, source in zip(moved, sources, strict=True):
            source.repeated = None
            for cell in source.get_elements(_CELLS):
                cell.set_attribute("table:formula", None)
            table.set_row(row.line - 1, source)
        for row in rows:
            for at, text in row.changed.items():
                _put(table, (at, row.line - 1), typed(text))

    return _changed(content, sheet, change)


def _put(table: Any, place: tuple[int, int], value: Any) -> None:
    import odfdo

    table.set_cell(place, odfdo.Cell(value, style=table.get_cell(place).style))


def _unmerge(table: Any, area: Area) -> None:
    """Split a merged cell, and give its value to each of its rows."""
    table.del_span((area.left - 1, area.top - 1))
    shared = table.get_cell((area.left - 1, area.top - 1), keep_repeated=False)
    for row in range(area.top + 1, area.bottom + 1):
        table.set_cell((area.left - 1, row - 1), shared)


def _changed(content: bytes, sheet: str, change: Callable[[Any], None]) -> tuple[bytes, list[str]]:
    """Return the changed workbook and what it has lost, which in this format is nothing."""
    import odfdo

    book, saved = odfdo.Document(io.BytesIO(content)), io.BytesIO()
    change(next(table for table in book.body.tables if table.name == sheet))
    for cell in book.body.get_elements("descendant::table:table-cell[@table:formula]"):
        _forget_result(cell)
    book.save(saved)
    return saved.getvalue(), []


def _forget_result(cell: Any) -> None:
    """Delete a formula's stored result, which LibreOffice would show though its inputs changed."""
    for name in (*(f"office:{value}" for value in _VALUES), "calcext:value-type"):
        cell.set_attribute(name, None)
    for paragraph in cell.get_elements("text:p"):
        cell.delete(paragraph)
