"""Finds the rows that only sum up the others, such as totals and averages.

A label alone does not decide, since a card may be called `Total`: the row's numbers are checked.
"""

import re
from collections.abc import Iterator, Sequence
from statistics import mean, median

from balance.errors import InputError
from balance.tables.columns import Column, number_in, without_unit
from balance.tables.entries import UNCOMPUTED, Grid
from balance.tables.headers import Reading, cell_at

_SUM_WORDS = {"total", "totals", "subtotal", "subtotals", "sum"}
_SUM_WORDS |= {"summe", "gesamt", "insgesamt", "gesamtsumme", "zwischensumme"}
_SIZE_WORDS = {"count", "size", "anzahl"}  # alone, as in `Count` or `Size 3`, these may be names
_STATISTIC_WORDS = {"average", "averages", "avg", "mean", "median", "minimum", "maximum", "stdev"}
_STATISTIC_WORDS |= {"durchschnitt", "schnitt", "mittelwert", "ø"}
_SHORT_STATISTICS = {"min", "max"}  # these are also people's names
# These words may stand beside the others in a label, as in `Grand total` or `Deck size`.
_FILLER_WORDS = {"grand", "sub", "all", "overall", "of", "in", "the", "per", "number", "weighted"}
_FILLER_WORDS |= {"deck", "card", "cards", "tiles", "copies", "game", "games", "karten"}
_DIGIT = re.compile(r"\d")

Rows = Sequence[Sequence[str]]


def summary_rows(reading: Reading, data: Grid) -> dict[int, str]:
    """Return the reason to skip each summary row, by its number. Refuse one that is in doubt."""
    headings = {word for heading in reading.header for word in _words(heading)}
    labels = {number: _Label(cells, headings) for number, cells in data}
    ordinary = [cells for number, cells in data if not labels[number].is_summary]
    reasons: dict[int, str] = {}
    above: list[list[str]] = []
    section_start = 0  # in `above`: the first row after the latest summary
    for number, cells in data:
        label, is_last = labels[number], number == data[-1][0]
        if label.may_be_summary or is_last:
            others = [row for row in ordinary if row is not cells]
            row = _Candidate(reading, cells, label, [others, above, above[section_start:]])
            if row.is_summary():
                reasons[number] = "statistics" if label.is_statistic else "totals"
                section_start = len(above)
                continue
            if doubt := row.doubt():
                raise InputError(
                    f"{reading.sheet.unit} {number}: '{label.text}' {doubt}. If it sums up other "
                    "rows, start it with # or delete it. If not, rename it or fill its empty cells"
                )
        above.append(cells)
    return reasons


def _words(text: str) -> set[str]:
    return set(re.findall(r"[^\W\d_]+", text.casefold()))


class _Label:
    """A row's first cell that is not a number, and what its words suggest."""

    def __init__(self, cells: Sequence[str], headings: set[str]) -> None:
        texts = (at for at, cell in enumerate(cells) if cell and number_in(cell) is None)
        self.position = next(texts, 0)
        self.text = cells[self.position]
        words = _words(self.text)
        self.is_statistic = bool(words & _STATISTIC_WORDS) or (
            len(words) == 1 and words <= _SHORT_STATISTICS
        )
        marks = _SUM_WORDS | _STATISTIC_WORDS | (_SIZE_WORDS if len(words) > 1 else set())
        # `Total cards` and `Average cost` are labels and nothing else. `Total War` may be a name.
        self.is_summary = bool(words & marks) and words <= marks | _FILLER_WORDS | headings
        is_vague = (
            bool(words) and words <= _FILLER_WORDS | _SIZE_WORDS and not _DIGIT.search(self.text)
        )
        self.may_be_summary = (
            self.is_summary or self.is_statistic or is_vague or bool(words & _SUM_WORDS)
        )


class _Candidate:
    """A row that may be a summary. `groups` are the sets of rows that it could sum up."""

    def __init__(
        self, reading: Reading, cells: Sequence[str], label: _Label, groups: Sequence[Rows]
    ) -> None:
        self._cells, self._label, self._groups, self._others = cells, label, groups, groups[0]
        self._columns: dict[int, Column] = {
            reading.positions[c.name]: c for c in reading.columns if c.name in reading.positions
        }
        self._names = [at for at, c in self._columns.items() if c.required and c.kind == "text"]
        filled = [at for at in self._columns if at != label.position and cell_at(cells, at)]
        self._numbers = {at: n for at in filled if (n := self._number(cells, at)) is not None}
        self._has_text = any(at not in self._numbers and cells[at] != UNCOMPUTED for at in filled)

    def is_summary(self) -> bool:
        label = self._label
        if not self._names:  # as in a log of games, where no row is called `Average`
            return label.is_summary or (label.may_be_summary and self._stands_among_numbers())
        if self._has_text or not label.may_be_summary:
            return False
        if not label.is_summary:  # `Total War` could have such numbers by chance, but not gaps too
            return (
                not label.is_statistic and self._has_gaps() and self._numbers_agree(fewest_rows=2)
            )
        if not self._numbers:
            return self._has_gaps() or sum(map(bool, self._cells)) > 1
        return self._lacks_a_required_cell() or self._numbers_agree(fewest_rows=1)

    def doubt(self) -> str:
        """Say why a row that is no proven summary cannot be taken as data either, or return ""."""
        is_named = bool(self._label.text) and self._label.position in self._names
        if self._has_text or not self._numbers or not is_named:
            return ""
        if not self._label.is_summary:
            may_be_total = self._label.may_be_summary and not self._label.is_statistic
            if (may_be_total or self._has_gaps()) and self._numbers_agree(fewest_rows=2):
                return "has only numbers that sum up the other rows"
            is_stale = self._label.may_be_summary and self._has_gaps() and self._exceeds_all()
        elif self._label.is_statistic:
            is_stale = True
        else:
            has_a_sum = any(
                self._is_among(at, self._sums(at, self._others)) for at in self._numbers
            )
            is_stale = self._exceeds_all() or (has_a_sum and any(map(self._exceeds, self._numbers)))
        return "looks like a summary, but its numbers do not fit the other rows" if is_stale else ""

    def _numbers_agree(self, fewest_rows: int) -> bool:
        """Whether every number sums up one group of rows. A total must have at least one sum."""
        for rows in (rows for rows in self._groups if len(rows) >= fewest_rows):
            sums = {at for at in self._numbers if self._is_among(at, self._sums(at, rows))}
            rest = self._numbers.keys() - sums
            has_a_sum = any(self._numbers[at] for at in sums)  # zeros prove nothing
            if (has_a_sum or self._label.is_statistic) and all(
                self._is_among(at, self._statistics(at, rows)) for at in rest
            ):
                return True
        return False

    def _sums(self, at: int, rows: Rows) -> Iterator[float]:
        """Yield a column's sum, and its sum weighted by the copies."""
        yield sum(self._values(at, rows))
        if copies := self._copies(rows):
            yield sum(n * (self._number(row, at) or 0) for n, row in zip(copies, rows, strict=True))

    def _statistics(self, at: int, rows: Rows) -> Iterator[float]:
        if values := self._values(at, rows):
            total, *weighted = self._sums(at, rows)
            yield from (mean(values), total / len(rows))
            yield from (one / sum(self._copies(rows)) for one in weighted)
            if self._label.is_statistic:
                yield from (median(values), min(values), max(values))

    def _is_among(self, at: int, results: Iterator[float]) -> bool:
        """Whether one of the results rounds to this row's number, at the digits that it shows."""
        decimals = re.search(r"[.,](\d+)", self._cells[at])
        tolerance = 0.5 * 10.0 ** -len(decimals[1] if decimals else "") + 1e-9
        return any(abs(result - self._numbers[at]) <= tolerance for result in results)

    def _copies(self, rows: Rows) -> list[float]:
        """Return each row's number of copies, or nothing if the table has no such column."""
        at = next((at for at, column in self._columns.items() if column.counts_copies), None)
        copies = [] if at is None else [self._number(row, at) or 0 for row in rows]
        return copies if sum(copies) else []

    def _number(self, cells: Sequence[str], at: int) -> float | None:
        return number_in(without_unit(cell_at(cells, at), self._columns[at]))

    def _values(self, at: int, rows: Rows) -> list[float]:
        return [value for row in rows if (value := self._number(row, at)) is not None]

    def _exceeds(self, at: int) -> bool:
        values = self._values(at, self._others)
        return bool(values) and self._numbers[at] > max(values)

    def _exceeds_all(self) -> bool:
        return all(map(self._exceeds, self._numbers))

    def _lacks_a_required_cell(self) -> bool:
        required = (at for at, column in self._columns.items() if column.required)
        return not all(cell_at(self._cells, at) for at in required)

    def _has_gaps(self) -> bool:
        """Whether this row leaves a column empty that every other row fills."""
        empty = (at for at in self._columns if not cell_at(self._cells, at))
        return any(all(cell_at(row, at) for row in self._others) for at in empty)

    def _stands_among_numbers(self) -> bool:
        """Whether the label occurs once, in a column that otherwise holds numbers or dates."""
        cells = [cell_at(row, self._label.position) for row in self._others]
        if self._label.text in cells or _DIGIT.search(self._label.text):
            return False
        cells = [cell for cell in cells if cell and cell.casefold() not in _SHORT_STATISTICS]
        return bool(cells) and all(map(_DIGIT.search, cells))
