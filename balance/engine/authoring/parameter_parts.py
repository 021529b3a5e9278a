"""Parts of parameters that are set on their own: `health.2`, and `cards.Smith.cost`."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, get_args

from balance.engine.authoring.components import columns_of
from balance.engine.authoring.parameter_info import ParameterInfo, TableInfo, for_seats
from balance.engine.authoring.visibility import MAX_SEATS
from balance.errors import InputError, located, unknown
from balance.tables.columns import Column, heading_key
from balance.tables.names import find_row
from balance.words import counted


@dataclass(frozen=True)
class Element:
    """One element of a list."""

    whole: ParameterInfo
    number: int  # from 1

    @property
    def info(self) -> ParameterInfo:
        about = replace(self.whole.about, per_seat=False)
        return replace(self.whole, annotation=get_args(self.whole.annotation)[0], about=about)

    def value_in(self, values: list[Any]) -> Any:
        return self._long_enough(values)[self.number - 1]

    def set_in(self, values: list[Any], value: Any) -> list[Any]:
        values = self._long_enough(values)
        values[self.number - 1] = value
        return values

    def _long_enough(self, values: list[Any]) -> list[Any]:
        if self.whole.about.per_seat:  # one more, since later seats repeat the last value
            return for_seats(values, max(len(values), self.number + 1))
        if self.number > len(values):
            raise InputError(f"{self.whole.name} has only {counted(len(values), 'element')}")
        return list(values)


@dataclass(frozen=True)
class TableCell:
    """One cell of a table. Its row is as the user wrote it."""

    whole: ParameterInfo
    table: TableInfo
    row: str
    column: str

    @property
    def info(self) -> ParameterInfo:
        return self.table.columns[self.column]

    def row_in(self, parameters: Any) -> str:
        """Return the row's name as the reports write it."""
        return find_row(self.row, list(self.table.rows(parameters)))


Part = Element | TableCell


def part_named(name: str, known: Mapping[str, ParameterInfo]) -> Part:
    """Return the element or the cell that a name outside `known` stands for.

    If there is none, raise the error that says what is wrong with the name.
    """
    whole = next((info for info in known.values() if name.startswith(f"{info.name}.")), None)
    if whole is None:
        raise _unknown_parameter(name, known)
    rest = name.removeprefix(f"{whole.name}.").strip()
    with located(name):
        if whole.about.table:
            return _cell(whole, whole.about.table, rest)
        if whole.is_list:
            return _element(whole, rest)
        raise InputError(f"{whole.name} is set as a whole, since it is no list or table")


def _unknown_parameter(name: str, known: Mapping[str, ParameterInfo]) -> InputError:
    first, *rest = name.split(".")
    tables = [info.name for info in known.values() if info.about.table]
    if len(rest) > 1 and tables and not any(other.startswith(f"{first}.") for other in known):
        return InputError(f"{name}: {unknown('table', first, tables)}")
    lists = [f"{info.name}.{rest[-1]}" for info in known.values() if rest and info.is_list]
    return unknown("parameter", name, [*known, *lists] if rest and rest[-1].isdigit() else known)


def _cell(whole: ParameterInfo, table: TableInfo, rest: str) -> TableCell:
    row, _, written = rest.rpartition(".")
    if not row.strip():
        raise InputError(
            f"write {whole.name}.ROW.COLUMN, where the columns are {', '.join(table.columns)}"
        )
    for column, about in columns_of(table.components).items():
        if heading_key(written) in Column(column, about.aliases).keys:
            return TableCell(whole, table, row, column)
    raise unknown("column", written, table.columns)


def _element(whole: ParameterInfo, rest: str) -> Element:
    if not re.fullmatch(r"[1-9][0-9]{0,5}", rest):
        raise InputError(f"a list's elements are numbered from 1, as in {whole.name}.1")
    if whole.about.per_seat and int(rest) > MAX_SEATS:
        raise InputError(f"there is no seat {rest}")
    return Element(whole, int(rest))
