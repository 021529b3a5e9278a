"""The rows of text cells into which every file format is read."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

MAX_ROWS = 20_000
MAX_COLUMNS = 200
UNCOMPUTED = "#UNCOMPUTED!"  # stands for a formula whose result the workbook does not hold
NESTED = "#NESTED!"  # stands for a JSON value that has other values inside it
KEYS = "(key)"  # the heading of the column that holds the keys of a JSON object of rows

NUMBER = re.compile(r"[+-]?(\d+([.,]\d*)?|[.,]\d+)(e[+-]?\d{1,3})?", re.IGNORECASE)
_INVISIBLE = re.compile("[\ufeff\u200b\x00-\x08\x0e-\x1b\x7f\ud800-\udfff]")

# The rows that are not empty, each with its number in the file.
Grid = list[tuple[int, list[str]]]


@dataclass
class Sheet:
    """One way to read a file: by one delimiter, or from one worksheet or list."""

    name: str = ""  # the name of a worksheet, or of a list in JSON
    grid: Grid = field(default_factory=list)
    fault: str = ""  # why it cannot be used; reported only if no other sheet is used instead
    notices: list[str] = field(default_factory=list)
    unit: str = "row"  # what messages call a row: "entry" in JSON
    delimiter: str = ""  # empty unless the sheet comes from a text file

    def add(self, number: int, raw: Iterable[Any]) -> None:
        cells = [tidy(cell) for cell in raw]
        while cells and not cells[-1]:
            cells.pop()
        if len(self.grid) == MAX_ROWS and cells:
            self.fault = f"it has more than the limit of {MAX_ROWS:,} rows"
        elif len(cells) > MAX_COLUMNS:
            self.fault = f"{self.unit} {number} has more than the limit of {MAX_COLUMNS} columns"
        elif cells:
            self.grid.append((number, cells))


def tidy(cell: Any) -> str:
    """A cell as text, with one form for accents and for spaces."""
    if cell is None or cell == "":
        return ""
    return " ".join(_INVISIBLE.sub("", unicodedata.normalize("NFC", str(cell))).split())
