"""Writing changes into a user's file: new `numbers` in one column, or edited `rows`."""

import io
import json
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType
from typing import Any

from balance.errors import InputError
from balance.tables import ods, xlsx
from balance.tables.entries import Sheet
from balance.tables.workbooks import format_of
from balance.words import listed

# It takes the module `ods` or `xlsx` and a workbook, and gives the new one and what that has lost.
Change = Callable[[ModuleType, bytes], tuple[bytes, list[str]]]

LINE_END = re.compile(r"(\r{1,2}\n|\r|\n)")


@dataclass(frozen=True)
class Rewritten:
    name: str  # the file's name, without a folder
    content: bytes
    loss: str = ""  # a sentence on what the original has and this file lacks


@contextmanager
def rewriting(name: str) -> Iterator[None]:
    """Turn any failure to write the file into an InputError."""
    try:
        yield
    except Exception as error:  # the libraries raise whatever their writers do
        cause = f"{type(error).__name__}: {error}"
        raise InputError(f"{name} could not be rewritten ({cause})") from None


def changed_workbook(book: Rewritten, sheet: Sheet, change: Change) -> Rewritten:
    """Return the workbook with one sheet changed. An .xls file becomes an .xlsx of that sheet."""
    if format_of(book.content) == "xls":
        name = f"{Path(book.name).stem}.xlsx"
        loss = f"An .xls file cannot be written, so {name} has only the values of '{sheet.name}'."
        book = Rewritten(name, _values_as_workbook(sheet), loss)
    content, lost = change(ods if format_of(book.content) == "ods" else xlsx, book.content)
    loss = f"The new {book.name} leaves out {listed(lost)}." if lost else ""
    return Rewritten(book.name, content, book.loss or loss)


def json_like(original: str, data: Any) -> str:
    """Write the data as JSON, on one line if the original was."""
    indent = 2 if "\n" in original.strip() else None
    return json.dumps(data, ensure_ascii=False, indent=indent) + "\n"


def _values_as_workbook(sheet: Sheet) -> bytes:
    """Return a new .xlsx workbook that has only this sheet's values."""
    import openpyxl

    book, saved = openpyxl.Workbook(), io.BytesIO()
    book.active.title = sheet.name
    for row, cells in sheet.grid:
        for column, text in enumerate(cells, 1):
            xlsx.put(book.active.cell(row, column), text)
    book.save(saved)
    return saved.getvalue()
