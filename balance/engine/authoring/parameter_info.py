"""One parameter: its default, its range, its description and its provenance."""

import math
import sys
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Annotated, Any, Literal, get_args, get_origin

import pydantic

from balance.errors import InputError, unknown
from balance.tables import DataFile, Row, Table, tidy
from balance.tables.names import row_key

Provenance = Literal["rules", "sourced", "assumed"]
RULES: Provenance = "rules"
SOURCED: Provenance = "sourced"
ASSUMED: Provenance = "assumed"


def as_list(value: Any) -> Any:
    return value if isinstance(value, list | tuple) else (value,)


# Lists also take a single value.
Numbers = Annotated[tuple[int, ...], pydantic.BeforeValidator(as_list)]
Names = Annotated[tuple[str, ...], pydantic.BeforeValidator(as_list)]


@dataclass(frozen=True)
class TableInfo:
    """Describes a parameter that names the file of a table of components."""

    components: Any  # the Components class
    columns: Mapping[str, "ParameterInfo"]  # what a cell of each may hold
    rows: Callable[[Any], Mapping[str, Mapping[str, Any]]]  # from parameters to its cells
    is_read_by_engine: bool
    # From parameters to the table as read, and by each name its row, or a row for each copy
    source: Callable[[Any], tuple[Table, Mapping[str, Row | Sequence[Row]]]] | None = None


@dataclass(frozen=True)
class About:
    provenance: Provenance
    low: float | None
    high: float | None
    choices: tuple[str, ...]
    per_seat: bool
    declared_at: str = ""  # the file and the line, for a message about the declaration
    table: TableInfo | None = None
    label: str = ""


def parameter(
    default: Any,
    description: str,
    provenance: Provenance = ASSUMED,
    *,
    low: float | None = None,
    high: float | None = None,
    choices: tuple[str, ...] = (),
    per_seat: bool = False,
    label: str = "",
) -> Any:
    """Declare a parameter. In a list, the range or the choices hold for each item.

    label: what a report's sentences call it, if not by its name.
    """
    return declare(default, description, provenance, low, high, choices, per_seat, label=label)


def declare(
    default: Any,
    description: str,
    provenance: Provenance,
    low: float | None = None,
    high: float | None = None,
    choices: tuple[str, ...] = (),
    per_seat: bool = False,
    table: TableInfo | None = None,
    label: str = "",
) -> Any:
    """Make the field behind `parameter` or `table`, and note the line that called them."""
    info = pydantic.Field(default, description=description)
    author = sys._getframe(2)
    place = f"{author.f_code.co_filename}, line {author.f_lineno}"
    info.metadata.append(About(provenance, low, high, choices, per_seat, place, table, label))
    return info


def for_seats(values: Sequence[int], players: int) -> list[int]:
    """Cut a per-seat list to the player count, or pad it with its last value."""
    return [*values, *[values[-1] if values else 0] * players][:players]


@dataclass(frozen=True)
class ParameterInfo:
    """One parameter, under its dotted name."""

    name: str
    annotation: Any
    default: Any
    description: str
    about: About

    @property
    def is_file(self) -> bool:
        return DataFile in (self.annotation, *get_args(self.annotation))

    @property
    def is_optional(self) -> bool:
        """Whether the parameter may be left unset, which a stored study writes as None."""
        return type(None) in get_args(self.annotation)

    @property
    def is_list(self) -> bool:
        return get_origin(self.annotation) is tuple

    @property
    def choices(self) -> tuple[str, ...]:
        literal = get_origin(self.annotation) is Literal
        return get_args(self.annotation) if literal else self.about.choices

    @property
    def allowed(self) -> str:
        """The range in words."""
        low, high = self.about.low, self.about.high
        if self.is_file:
            return "a file"
        if self.annotation is bool:
            return "true or false"
        if self.choices:
            return ("any of " if self.is_list else "one of ") + ", ".join(self.choices)
        if low is None or high is None:
            span = f"{low} or more" if low is not None else "any value"
            span = f"up to {high}" if high is not None else span
        else:
            span = f"{low} to {high}"
        if self.is_list:
            return f"{'per seat' if self.about.per_seat else 'a list'}, each {span}"
        return span

    def check(self, value: Any) -> None:
        """Refuse a value outside the range. Pydantic checks the type afterwards."""
        for item in as_list(value):
            if self.choices and item not in self.choices:
                raise unknown("value", show_value(item).strip('"'), self.choices)
            if isinstance(item, bool) != (self.annotation is bool):
                raise InputError(f"{show_value(item)} is not allowed ({self.allowed})")
            low, high = self.about.low, self.about.high
            if low is None and high is None:
                continue
            if not isinstance(item, int | float):
                raise InputError(f"{show_value(item)} is not a number ({self.allowed})")
            if not ((low is None or item >= low) and (high is None or item <= high)):
                raise InputError(f"{item} is out of range ({self.allowed})")

    def as_cell(self, value: Any) -> Any:
        """Check one value of a table or a list, and return it. A choice gets its own spelling."""
        if isinstance(value, list | tuple | Mapping) or value is None:
            raise InputError(f"it takes one value, not {show_value(value)}")
        if self.annotation is str:
            text = tidy(show_value(value) if isinstance(value, bool) else value)
            value = next((c for c in self.choices if row_key(c) == row_key(text)), text)
        self.check(value)
        if self.annotation in (int, float) and not _is_number(value):
            raise InputError(f"{show_value(value)} is not a number")
        if self.annotation is int and value != int(value):
            raise InputError(f"it must be a whole number, not {value}")
        return int(value) if self.annotation is int else value


def _is_number(value: Any) -> bool:
    return isinstance(value, int) or (isinstance(value, float) and math.isfinite(value))


def show_value(value: Any) -> str:
    """Write a value as a study file would."""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(show_value, value))}]"
    return "none" if value is None else f'"{value}"' if isinstance(value, str) else str(value)
