"""The column that is to be priced: checked against the game, and set to other values."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from balance.analysis.components import dealt_metric_of
from balance.engine import BaseRules
from balance.engine.authoring.components import columns_of, copies_column, number_columns
from balance.engine.authoring.parameter_info import TableInfo
from balance.engine.authoring.taking import taken_tables
from balance.engine.playing.deals import Deals
from balance.errors import InputError, located, unknown
from balance.runs.manifest import Manifest
from balance.study import Cell, Study
from balance.study.spec import PriceSpec
from balance.tables.columns import Column, heading_key
from balance.tables.names import find_row
from balance.words import listed

Values = Mapping[str, float]  # by row

_TIMES_THE_LARGEST = 30  # of the old values, beyond which no search goes
_LESSONS = 32  # sets of values that a learned bot trains on
_FAR_CHANGES = 2  # rows in each of them that take any value of the range


@dataclass(frozen=True)
class PricedColumn:
    study: Study
    table: str
    name: str
    info: TableInfo
    old: Values
    judged: list[str]  # the rows that are in the game, without the staples
    fixed: Sequence[str]  # rows that keep their values
    only: Sequence[str]  # if any are named, the only rows that may change
    keeps_total: bool
    is_dealt: bool

    @cached_property
    def movable(self) -> list[str]:
        rows = (row for row in self.judged if row not in self.fixed)
        return [row for row in rows if not self.only or row in self.only]

    @property
    def limits(self) -> tuple[float, float]:
        about = self.info.columns[self.name].about
        assert about.low is not None
        assert about.high is not None
        return about.low, about.high

    @property
    def reach(self) -> tuple[float, float]:
        """The range to search. A column that declares none would otherwise reach to a million."""
        furthest = _TIMES_THE_LARGEST * max(1, *map(abs, self.old.values()))
        return max(self.limits[0], -furthest), min(self.limits[1], furthest)

    @property
    def is_a_cost(self) -> bool:
        """Whether its name suggests that a higher value makes a row weaker."""
        return "cost" in self.name or "price" in self.name

    @property
    def is_whole(self) -> bool:
        return self.info.columns[self.name].annotation is int

    @cached_property
    def spread(self) -> float:
        """A usual difference between two rows' values."""
        values = [self.old[row] for row in self.judged]
        return float(np.std(values)) or abs(values[0]) / 2 or min(1, np.diff(self.limits)[0] / 4)

    @cached_property
    def unit(self) -> float:
        """The least change."""
        return 1 if self.is_whole else 10 ** math.floor(math.log10(self.spread / 10))

    @cached_property
    def nudge(self) -> float:
        """A change that is small for this column, but large enough to show."""
        return self.unit * max(1, round(self.spread / 3 / self.unit))

    def tidy(self, value: float) -> float:
        value = float(np.clip(value, *self.limits))
        return round(value) if self.is_whole else round(value, 9)

    def changes(self, values: Values) -> dict[str, float]:
        return {row: self.tidy(value) for row, value in values.items() if value != self.old[row]}

    def search_seed(self, round_number: int) -> int:
        """Return the seed for a round of the search, so that each round has its own deals."""
        return (Deals.PRICE_SEARCH.seed(self.study.seed) + round_number) % 2**63

    def cells_with(self, values: Values, variant: str = "") -> tuple[Cell, ...]:
        """The study's cells. It raises InputError if the game refuses these values."""
        cells = []
        for cell in self.study.cells:
            file = getattr(cell.parameters, self.table)
            for row, value in self.changes(values).items():
                file = file.with_edit(row, self.name, value)
            parameters = cell.parameters.model_copy(update={self.table: file})
            setup, name = self.study.game.prepare(parameters, cell.players), variant or cell.variant
            cells.append(
                replace(cell, variant=name, family=name, parameters=parameters, setup=setup)
            )
        return tuple(cells)

    def spread_of_rules(self) -> list[BaseRules]:
        """Rules for a learned bot to train on. Most rows stay near their values; a few go far."""
        rng, rows, rules = np.random.default_rng(1), self.movable, []
        usual = [self.old[row] for row in rows]
        low, high = min(usual) - 3 * self.nudge, max(usual) + 3 * self.nudge
        for _ in range(_LESSONS):
            values = np.array(usual) + self.nudge * rng.integers(-1, 2, len(rows))
            far = rng.permutation(len(rows))[: max(_FAR_CHANGES, len(rows) // 3)]
            values[far] = (
                rng.uniform(max(low, self.limits[0]), min(high, self.limits[1]), len(far))
                // self.unit
                * self.unit
            )
            try:
                cells = self.cells_with(
                    {row: self.tidy(v) for row, v in zip(rows, values, strict=True)}
                )
            except InputError:
                continue
            rules += [cell.setup.rules for cell in cells]
        return rules


def priced_column(study: Study, manifest: Manifest, asked: PriceSpec) -> PricedColumn:
    if len({cell.variant for cell in study.cells}) > 1 or study.precision or study.robust:
        raise InputError("price takes a study without variants, sweep, precision or robust")
    described = study.game.parameters.described().items()
    tables = {name: info.about.table for name, info in described if info.about.table}
    if not tables:
        raise InputError(
            f"{study.game.title} has no table to price; balance tune searches its rules"
        )
    table = _chosen("table", asked.table, {name: [heading_key(name)] for name in tables})
    info, stored = tables[table], next(t for t in manifest.component_tables if t.table == table)
    column = _number_column(table, info, asked.column)
    is_dealt = bool(dealt_metric_of(manifest.game, stored))
    if not is_dealt and table not in taken_tables(study.game):
        raise InputError(
            f"no seat is dealt the {table} or takes them, so they have no effects to even out"
        )
    values = [
        {row: own[column] for row, own in info.rows(c.parameters).items()} for c in study.cells
    ]
    if any(other != values[0] for other in values):
        raise InputError(f"the {table} differ between the player counts; price one count at a time")
    old, copies = values[0], copies_column(info.components)
    rows = info.rows(study.cells[0].parameters)
    judged = [row for row in old if row not in stored.staples and rows[row].get(copies) != 0]
    with located("fixed"):
        fixed = [find_row(row, list(old)) for row in asked.fixed]
    with located("only"):
        only = [find_row(row, list(old)) for row in asked.only]
        if stuck := next((row for row in only if row in fixed or row not in judged), None):
            why = "is also fixed" if stuck in fixed else "is a staple, or has no copies"
            raise InputError(f"'{stuck}' {why}, so it cannot be priced")
    found = PricedColumn(
        study, table, column, info, old, judged, fixed, only, asked.keep_total, is_dealt
    )
    if len(found.movable) < 1 + found.keeps_total:
        why = "; one row cannot change alone and keep the total" if found.movable else ""
        raise InputError(f"too few rows of {table} are free to change{why}")
    return found


def _number_column(table: str, info: TableInfo, written: str) -> str:
    keys = {
        name: Column(name, about.aliases).keys
        for name, about in columns_of(info.components).items()
    }
    numbers = number_columns(info.components)
    if not numbers:
        raise InputError(f"the table {table} has no column of numbers")
    if other := next(
        (n for n in keys if n not in numbers and heading_key(written) in keys[n]), None
    ):
        raise InputError(f"the column {other} is not a number; choose {listed(numbers, 'or')}")
    return _chosen("column", written, {name: keys[name] for name in numbers})


def _chosen(what: str, written: str, keys: Mapping[str, Sequence[str]]) -> str:
    """The table or column that the user named. Where there is only one, it needs no naming."""
    choices = listed(list(keys), "or")
    if not written and len(keys) > 1:
        raise InputError(f"say which {what} to price, with --{what}: {choices}")
    for name in keys:
        if not written or heading_key(written) in keys[name]:
            return name
    error = str(unknown(what, written, keys))
    raise InputError(
        error if all(name in error for name in keys) else f"{error} The choices: {choices}"
    )
