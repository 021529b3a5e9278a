"""Writes an edited table back into the file that it came from, and leaves the rest as it was."""

import csv
import io
import json
from collections.abc import Sequence
from copy import deepcopy
from itertools import chain, count
from typing import Any

from balance.errors import InputError
from balance.tables.editable import Editable, cells_of_line, editable, sheet_as_shown
from balance.tables.entries import KEYS, Sheet
from balance.tables.files import DataFile, encoding_of
from balance.tables.formats import is_workbook, sheets_of
from balance.tables.headers import cell_at
from balance.tables.json_lists import rows_in
from balance.tables.workbooks import format_of
from balance.tables.worksheets import NewRow, typed
from balance.tables.writing import LINE_END, Rewritten, changed_workbook, json_like, rewriting


def written_back(original: bytes, tables: Sequence[Editable]) -> Rewritten:
    """Return the file with the rows of these tables, which all came from it."""
    new = Rewritten(tables[0].file, original)
    for table in tables:
        file = DataFile(table.file, original, table.sheet)
        sheet = _sheet_of(file, table)
        if not (rows := _new_rows(sheet, table)):
            continue
        with rewriting(new.name):
            if not is_workbook(file):
                new = Rewritten(new.name, _as_text(new.content, sheet, table, rows))
                continue
            new = _as_workbook(new, sheet, rows)
        if format_of(original) == "xls":  # the new workbook has no other sheet
            break
    return new


def _as_workbook(book: Rewritten, sheet: Sheet, rows: Sequence[NewRow]) -> Rewritten:
    return changed_workbook(
        book, sheet, lambda writer, old: writer.with_rows(old, sheet.name, rows)
    )


def _sheet_of(file: DataFile, table: Editable) -> Sheet:
    if not table.has_columns and not is_workbook(file):
        lines, _ = editable(file, None)
        return Sheet(grid=list(zip(lines.lines, lines.rows, strict=True)))
    sheet = next(one for one in sheets_of(file) if one.delimiter == table.delimiter)
    return sheet_as_shown(file, sheet)


def _new_rows(sheet: Sheet, table: Editable) -> list[NewRow]:
    """Return the lines that change. The rows fill the old rows' lines, and then those below."""
    old = dict(sheet.grid)
    old_lines = [line for line in old if line >= table.first_line]

    def new_row(line: int, source: int, cells: Sequence[str]) -> NewRow:
        before = old.get(source, []) if source or line == 0 else []
        return NewRow(
            line, source, {at: c for at, c in enumerate(cells) if c != cell_at(before, at)}
        )

    filled = [(s, cells) for s, cells in zip(table.lines, table.rows, strict=True) if any(cells)]
    free = chain(old_lines, count(max(old, default=0) + 1))
    rows = [new_row(line, *row) for row, line in zip(filled, free, strict=False)]
    rows += [NewRow(line, 0, {}) for line in old_lines[len(filled) :]]
    if table.header_line is not None:
        rows.append(new_row(table.header_line, table.header_line, table.header))
    return [row for row in rows if row.changed or row.source != row.line]


def _as_text(content: bytes, sheet: Sheet, table: Editable, rows: Sequence[NewRow]) -> bytes:
    encoding = encoding_of(content) or "utf-8"
    text = content.decode(encoding)
    is_json = table.has_columns and not table.delimiter
    text = _as_json(text, table, rows) if is_json else _as_lines(text, sheet, rows)
    try:
        return text.encode("utf-8" if encoding == "ascii" else encoding)
    except UnicodeEncodeError:  # a new letter that the old encoding lacks
        return text.encode("utf-8-sig")


def _as_lines(text: str, sheet: Sheet, rows: Sequence[NewRow]) -> str:
    """Rewrite only the rows that change, so the others keep their quotes and spaces."""
    lines, ending = LINE_END.split(text)[::2], next(iter(LINE_END.findall(text)), "\n")
    starts = [line for line, _ in sheet.grid]
    records, gaps = {}, {}  # by the line on which a row starts: its text, and the blanks after it
    for start, stop in zip(starts, [*starts[1:], len(lines) + 1], strict=True):
        own, gaps[start] = lines[start - 1 : stop - 1], list[str]()
        while len(own) > 1 and not own[-1].strip(f' "{sheet.delimiter}') and own[-1] != '"':
            gaps[start].insert(0, own.pop())
        records[start] = ending.join(own)
    new = dict(records)
    for row in rows:
        new[row.line] = _with_cells(records.get(row.source, ""), row.changed, sheet.delimiter)
    last_gap = gaps.pop(starts[-1])
    body = ([new[line], *gaps.get(line, [])] for line in sorted(new) if new[line])
    return ending.join([*lines[: starts[0] - 1], *chain(*body), *last_gap])


def _with_cells(record: str, changed: dict[int, str], delimiter: str) -> str:
    if not changed or not delimiter:
        return changed.get(0, record)
    cells, text = cells_of_line(record, delimiter), io.StringIO()
    width = max(len(cells), max(changed) + 1)
    new = [changed.get(at, cell_at(cells, at)) for at in range(width)]
    csv.writer(text, delimiter=delimiter).writerow(new)
    return text.getvalue().removesuffix("\r\n")


def _as_json(text: str, table: Editable, rows: Sequence[NewRow]) -> str:
    data = json.loads(text)
    old = rows_in(data, table.sheet)
    has_names = isinstance(data, dict) and not table.sheet  # they are the first column
    are_objects = isinstance(old[0], dict)
    keys = list(dict.fromkeys(key for entry in old if are_objects for key in entry))
    keys = [KEYS] * has_names + keys
    keys += table.header[len(keys) :]
    entries = dict(enumerate(zip(data if has_names else [""] * len(old), old, strict=True), 1))
    new = dict(entries)
    for row in (row for row in rows if row.line):  # line 0 is the header, made of the keys
        name, entry = deepcopy(entries.get(row.source, ("", {} if are_objects else [])))
        for at, cell in row.changed.items():
            if has_names and at == 0:
                name = cell
            elif are_objects:
                entry[keys[at]] = _json_value(cell, [other.get(keys[at]) for other in old])
            else:
                entry += [None] * (at - has_names + 1 - len(entry))
                entry[at - has_names] = typed(cell)
        new[row.line] = name, entry
    kept = [(name, entry) for _, (name, entry) in sorted(new.items()) if name or entry]
    if has_names and len(dict(kept)) < len(kept):
        raise InputError("two rows have the same name")
    listing: Any = dict(kept) if has_names else [entry for _, entry in kept]
    data = data | {table.sheet: listing} if table.sheet else listing
    return json_like(text, data)


def _json_value(cell: str, column: Sequence[Any]) -> Any:
    """Return a cell as the kind of value that its column has."""
    if any(isinstance(value, list) for value in column):
        return [typed(word) for word in cell.split() if word != "-"]
    if any(isinstance(value, bool) for value in column) and cell.casefold() in ("true", "false"):
        return cell.casefold() == "true"
    return typed(cell)
