"""The answer and the tables as an Excel workbook. Text stays text, and numbers stay numbers."""

import io
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import pandas as pd
from openpyxl import Workbook
from openpyxl.cell import WriteOnlyCell
from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE
from openpyxl.styles import Alignment, Font
from openpyxl.utils import get_column_letter

from balance.report.data import findings_frame, scorecard_frame
from balance.report.document import Document
from balance.words import capital

_MOST_ROWS = 1_000_000  # on a worksheet. A longer table goes on on another
_WIDTHS = 9, 90  # of a column, in letters
_FIGURES = "0.0000"

Run = tuple[Document, Mapping[str, pd.DataFrame]]


def workbook_bytes(runs: Sequence[Run]) -> bytes:
    """Return the workbook. With several runs, each table's first column names the run."""
    by_name: dict[str, list[pd.DataFrame]] = {}
    for number, (document, tables) in enumerate(runs, 1):
        for name, table in {**_of_the_opening(document), **tables}.items():
            if len(runs) > 1:
                table = table.copy()
                table.insert(0, "study", f"{number}. {document.title}", allow_duplicates=True)
            by_name.setdefault(name, []).append(table)
    book = Workbook(write_only=True)
    for name, frames in by_name.items():
        table = pd.concat(frames, ignore_index=True)
        for first in range(0, len(table), _MOST_ROWS):
            _add_sheet(book, capital(name), table[first : first + _MOST_ROWS])
    content = io.BytesIO()
    book.save(content)
    return content.getvalue()


def _of_the_opening(document: Document) -> dict[str, pd.DataFrame]:
    lines = [document.title, document.subtitle, *document.answer, *document.notices]
    return {
        "options": _options(document),
        "answer": pd.DataFrame({"answer": lines}),
        "scorecard": scorecard_frame(document),
        "findings": findings_frame(document),
    }


class _Share(float):
    """A figure that the workbook shows in per cent."""


def _options(document: Document) -> pd.DataFrame:
    table = document.decision.table if document.decision else None
    rows = [
        (
            option.label,
            row.players,
            row.goal.wish,
            row.goal.name,
            row.skill,
            row.verdict,
            *map(
                _Share if row.figure.share else float,
                (row.figure.estimate, row.figure.low, row.figure.high),
            ),
            int(row.figure.n),
        )
        for option in (table.options if table else ())
        for row in (table.rows(option.name) if table else ())
        if row.verdict != "not tested"
    ]
    columns = [
        "rules",
        "players",
        "goal",
        "figure",
        "skill",
        "verdict",
        "estimate",
        "low",
        "high",
        "n",
    ]
    return pd.DataFrame(rows, columns=columns, dtype=object)


def _add_sheet(book: Workbook, name: str, table: pd.DataFrame) -> None:
    sheet = book.create_sheet(name)
    sheet.freeze_panes = "A2"
    sheet.auto_filter.ref = f"A1:{get_column_letter(table.shape[1])}{len(table) + 1}"
    for number, (heading, column) in enumerate(table.items(), 1):
        texts = [value for value in column[:1000] if not isinstance(value, float)]
        longest = max(len(str(text)) for text in (heading, *texts)) + 3
        sheet.column_dimensions[get_column_letter(number)].width = min(
            max(longest, _WIDTHS[0]), _WIDTHS[1]
        )
    headings = list(_cells(sheet, table.columns))
    for cell in headings:
        cell.font = Font(bold=True)
    sheet.append(headings)
    for row in table.astype(object).where(table.notna(), None).itertuples(index=False):
        sheet.append(list(_cells(sheet, row)))


def _cells(sheet: Any, values: Sequence[Any]) -> Iterator[Any]:
    for value in values:
        if isinstance(value, float):
            cell = WriteOnlyCell(sheet, float(value))
            usual = "0" if value.is_integer() else _FIGURES
            cell.number_format = "0.0%" if isinstance(value, _Share) else usual
        elif value is None or isinstance(value, int):
            cell = value
        else:
            cell = WriteOnlyCell(sheet, ILLEGAL_CHARACTERS_RE.sub("", str(value)))
            cell.data_type = "s"  # or a text that starts with = would be a formula
            if len(cell.value) > _WIDTHS[1]:
                cell.alignment = Alignment(wrap_text=True, vertical="top")
        yield cell
