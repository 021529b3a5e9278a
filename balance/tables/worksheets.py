"""A worksheet as each workbook format's reader gives it, and a cell's value as text."""

import re
from dataclasses import dataclass, field
from datetime import datetime, time
from typing import Any

from balance.tables.entries import MAX_COLUMNS, NUMBER

_DIGITS_SHOWN = 15  # a spreadsheet shows no more, so 50 × 1.1 is 55 and not 55.00000000000001
_DATE_OF_THE_LOCALE = ("mm-dd-yy", "m/d/yy")  # the format that differs from machine to machine
_FORMAT_PART = re.compile(r'"[^"]*"|\\.|\[[^\]]*\]|y+|m+|d+|;.*', re.IGNORECASE)
_DATE_CODES = {
    "yyyy": "{0.year}",
    "yy": "{0:%y}",
    "mmmm": "{0:%B}",
    "mmm": "{0:%b}",
    "mm": "{0:%m}",
    "m": "{0.month}",
    "dddd": "{0:%A}",
    "ddd": "{0:%a}",
    "dd": "{0:%d}",
    "d": "{0.day}",
}


@dataclass(frozen=True)
class Area:
    """A range of merged cells. Rows and columns count from 1, and both ends are included."""

    top: int
    left: int
    bottom: int
    right: int

    def __str__(self) -> str:
        from openpyxl.utils import get_column_letter as letter

        return f"{letter(self.left)}{self.top}:{letter(self.right)}{self.bottom}"


@dataclass
class Worksheet:
    name: str
    is_visible: bool
    values: dict[int, dict[int, str]] = field(default_factory=dict)  # by row, then column, from 1
    merged: list[Area] = field(default_factory=list)
    first_wide_row: int = 0  # the first row with a value beyond MAX_COLUMNS, if there is one

    def put(self, row: int, column: int, text: str) -> None:
        if text.strip() and column > MAX_COLUMNS:
            self.first_wide_row = self.first_wide_row or row
        elif text.strip():
            self.values.setdefault(row, {})[column] = text


@dataclass(frozen=True)
class NewRow:
    """What to write on one line of a file: a copy of an old line, with some cells changed."""

    line: int
    source: int  # the old line, or 0 to start from an empty one
    changed: dict[int, str]  # the new texts, by their columns from 0


def typed(text: str) -> str | float | None:
    """Return a cell's value: a number if it would be shown as this text, and else the text."""
    if NUMBER.fullmatch(text) and "," not in text and shown(number := float(text)) == text:
        return int(number) if number.is_integer() else number
    return text or None


def shown(value: Any, number_format: str = "") -> str:
    """A cell's value as text. Only a date follows the cell's format; a number keeps its value."""
    if isinstance(value, float):
        return f"{value:.{_DIGITS_SHOWN}g}"
    if isinstance(value, datetime) and value.time() == time():
        return _date(value, number_format)
    return "" if value is None else str(value)


def _date(day: datetime, number_format: str) -> str:
    def written(part: re.Match[str]) -> str:
        if part[0].startswith(('"', "\\")):
            return part[0].strip('"\\')
        return _DATE_CODES.get(part[0].lower(), "").format(day)

    if not number_format or number_format in _DATE_OF_THE_LOCALE or ":" in number_format:
        return day.date().isoformat()
    return _FORMAT_PART.sub(written, number_format)
