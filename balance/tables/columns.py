"""A table's columns, and what their cells may hold."""

import math
import re
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, Literal

from balance.errors import InputError
from balance.tables.entries import NESTED, NUMBER, UNCOMPUTED, tidy
from balance.words import noun_forms

OPEN_AND_SAVE = (
    "is a formula that was never computed. Open the workbook in a spreadsheet, and save it once "
    "(in LibreOffice, after Data > Calculate > Recalculate Hard)"
)
SHEET_ERROR = re.compile(r"#([A-Z/0]+[!?]|N/A|NV)|Err:\d{3}")
NOTHING_WORDS = {"na", "n/a", "n.a.", "nan", "nil", "null", "none", "keine"}
NOTHING_WORDS |= {"-", "--", "–", "—", "−"}
YES_WORDS, NO_WORDS = {"yes", "true", "ja", "wahr"}, {"no", "false", "nein", "falsch"}

UNKNOWN = re.compile(r"[?–—−-]+|n[/.]?a\.?|nan", re.IGNORECASE)

_YES = {*YES_WORDS, "y", "t", "x", "j"}
_NO = {*NO_WORDS, *NOTHING_WORDS, "", "n", "f"}
_THOUSANDS = re.compile(r"[1-9]\d{0,2}[.,]000")  # 2.000 could mean 2 or 2000
_TIMES = re.compile(r"(\d+) ?[x×]|[x×] ?(\d+)", re.IGNORECASE)
_WITH_UNIT = re.compile(r"([+−-]?[\d.,]*\d) ?([^\W\d][^\d]*)")
_LONGEST_HEADING = 200


@dataclass(frozen=True)
class Column:
    name: str
    aliases: str = ""  # separated by commas; case, spaces and punctuation do not matter
    # A count is a whole number that is not negative, or else a yes or a no, which reads as a bool.
    kind: Literal["text", "whole", "real", "flag", "count"] = "text"
    required: bool = True
    hash_names: bool = True  # whether a text such as #12 is a name, and not the start of a comment
    most: int = 1000  # the largest whole number; `2.000` is refused if it could mean 2000
    yes_and_no: tuple[str, str] = ("", "")  # a flag's own words for them, with commas between
    is_remark: bool = False  # if so, a cell that holds no plain value reads as empty

    @property
    def keys(self) -> list[str]:
        return [heading_key(name) for name in (self.name, *self.aliases.split(",")) if name]

    @property
    def counts_copies(self) -> bool:
        return "copies" in (self.name, *self.aliases.split(","))


@dataclass(frozen=True)
class Row:
    place: str  # the file and the row, for messages
    values: dict[str, Any]  # None where an optional cell is empty
    # The columns with an empty cell; an empty flag reads as False.
    empty: set[str] = field(default_factory=set)
    number: int = 0  # the row's line, worksheet row or JSON entry, counted from 1

    def __getitem__(self, column: str) -> Any:
        return self.values[column]

    def error(self, cause: str) -> InputError:
        return InputError(f"{self.place}: {cause}")


@lru_cache(maxsize=10_000)  # each row near the top is tried against every name of every column
def heading_key(heading: str) -> str:
    """A heading without its case, punctuation and any unit in brackets. A symbol stays itself."""
    without_unit = re.sub(r"(?<=.)[(\[].*[)\]]", "", heading[:_LONGEST_HEADING])
    return re.sub(r"[\W_]", "", without_unit).casefold() or as_written(heading)


def as_written(heading: str) -> str:
    """A whole heading, without only its case, its spaces and the marks that colour an emoji."""
    return re.sub("[ \ufe0e\ufe0f]", "", tidy(heading)).casefold()


def number_in(cell: str) -> float | None:
    """The number that a cell holds, or None."""
    numeral = cell.replace("−", "-").removeprefix("'")
    return float(numeral.replace(",", ".")) if NUMBER.fullmatch(numeral) else None


def without_unit(cell: str, column: Column) -> str:
    """Turn `3 VP` into `3` if the word is one of the column's names, and `12x` copies into `12`."""
    if column.counts_copies and (times := _TIMES.fullmatch(cell)):
        return times[1] or times[2]
    if found := _WITH_UNIT.fullmatch(cell):
        names = {form for key in column.keys for form in noun_forms(key)}
        if names.intersection(noun_forms(heading_key(found[2]))):
            return found[1]
    return cell


def value_of(cell: str, column: Column, row: Row) -> Any:
    """The cell's text as the column's kind of value. Raises an error that names the row."""
    if not cell and column.required:
        raise row.error(f"'{column.name}' is empty")
    if column.is_remark and (cell in (UNCOMPUTED, NESTED) or SHEET_ERROR.fullmatch(cell)):
        return None
    if cell == UNCOMPUTED:
        raise row.error(f"'{column.name}' {OPEN_AND_SAVE}")
    if cell == NESTED:
        raise row.error(f"'{column.name}' must be one value, not a list or an object")
    if SHEET_ERROR.fullmatch(cell):
        raise row.error(f"'{column.name}' holds the spreadsheet error {cell}")
    if column.kind in ("whole", "real"):
        cell = without_unit(cell, column)
    number = number_in(cell)
    if column.kind == "flag":
        yes, no = ({*words.split(",")} - {""} for words in column.yes_and_no)
        if number is None and cell.casefold() not in _YES | _NO | yes | no:
            raise row.error(f"'{column.name}' must be yes or no, not '{cell}'")
        return cell.casefold() in _YES | yes or bool(number)
    if column.kind == "count":
        if cell.casefold() in _YES | _NO:
            return cell.casefold() in _YES
        if number is None or number < 0:
            raise row.error(f"'{column.name}' must be yes, no or a number from 0, not '{cell}'")
    if column.kind == "text" or not cell:
        return cell or None
    if number is None:
        raise row.error(f"'{column.name}' must be a number, not '{cell}'")
    if not math.isfinite(number):
        raise row.error(f"'{column.name}' is too large")
    if column.kind == "real":
        return number
    if _THOUSANDS.fullmatch(cell.removeprefix("'")) and 1000 * number <= column.most:
        raise row.error(f"'{cell}' could be {number:g} or {round(1000 * number)}; write it plainly")
    if not number.is_integer():
        raise row.error(f"'{column.name}' must be a whole number, not '{cell}'")
    return int(number)
