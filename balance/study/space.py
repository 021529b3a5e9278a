"""The `[search]` table: what `tune` may change, and within what."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from typing import Any

from balance.engine.authoring.description import BaseGame
from balance.engine.authoring.parameter_info import ParameterInfo
from balance.errors import InputError, located, unknown

_RANGE_KEYS = ("min", "max", "step")


@dataclass(frozen=True)
class Dimension:
    """One number or choice that the search varies. A per-seat range gives one for each seat."""

    parameter: str
    low: float = 0
    high: float = 0
    step: float | None = None
    whole: bool = False
    choices: tuple[Any, ...] = ()  # as written
    seat: int | None = None

    @property
    def name(self) -> str:
        return self.parameter if self.seat is None else f"{self.parameter}, seat {self.seat + 1}"

    @property
    def steps(self) -> int | None:
        """How many steps lead from `low` to `high`, or None if any number between them will do."""
        step = self.step or int(self.whole)
        return _steps_between(self.low, self.high, step) if step else None

    @property
    def size(self) -> float:
        """How many values it can take."""
        return len(self.choices) or (math.inf if self.steps is None else self.steps + 1)

    def holds(self, position: Any) -> bool:
        """Say whether the search can reach this value. None is a choice that is not listed."""
        if self.choices or position is None:
            return position is not None
        return self.low <= position <= self.high and self.nearest(position) == position

    def after(self, steps: int) -> float:
        """The value that lies so many steps above `low`."""
        return _after(self.low, steps, self.step or 1, self.whole)

    def nearest(self, value: float) -> float:
        """The nearest value on a step, free of rounding errors such as 0.30000000000000004."""
        return self.after(round((value - self.low) / self.step)) if self.step else value


def _as_written(number: float) -> Fraction:
    """Take 0.1 as a tenth. In binary it is a little more, so only nine of it fit into 1."""
    return Fraction(str(number))


def _steps_between(low: float, high: float, step: float) -> int:
    return (_as_written(high) - _as_written(low)) // _as_written(step)


def _after(low: float, steps: int, step: float, whole: bool) -> float:
    value = _as_written(low) + steps * _as_written(step)
    return int(value) if whole else float(value)


def read_space(
    game: BaseGame, table: Mapping[str, Any], seats: int, folder: Path
) -> Iterator[Dimension]:
    for name, span in _entries(table, ""):
        info = game.parameters.info(name)
        if isinstance(span, list):
            if not span:
                raise InputError(f"{name}: the list of choices is empty")
            if info.is_list and not all(isinstance(choice, list) for choice in span):
                raise InputError(f"{name}: is a list itself, so its choices are a list of lists")
            for choice in span:
                game.checked({name: choice}, folder)
            yield Dimension(name, choices=tuple(span))
        else:
            with located(name):
                low, high, step, whole = _range(info, span)
            for seat in range(seats) if info.about.per_seat else [None]:
                yield Dimension(name, low, high, step, whole, seat=seat)


def _entries(table: Mapping[str, Any], prefix: str) -> Iterator[tuple[str, Any]]:
    for key, value in table.items():
        if (
            isinstance(value, Mapping)
            and value
            and all(isinstance(v, Mapping | list) for v in value.values())
        ):
            yield from _entries(value, f"{prefix}{key}.")
        else:
            yield prefix + key, value


def _range(info: ParameterInfo, span: Any) -> tuple[float, float, float | None, bool]:
    if not isinstance(span, Mapping):
        raise InputError("needs a list of choices, or a range such as { min = 1, max = 5 }")
    if info.annotation not in (int, float, int | None) and not info.about.per_seat:
        raise InputError("is not a number, so it needs a list of choices")
    whole = info.annotation is not float
    for key, value in span.items():
        if key not in _RANGE_KEYS:
            raise unknown("key", key, _RANGE_KEYS)
        if type(value) not in ((int,) if whole else (int, float)):
            raise InputError(f"{key} must be a {'whole number' if whole else 'number'}")
    if missing := [key for key in ("min", "max") if key not in span]:
        raise InputError(f"the range has no {missing[0]}")
    low, high, step = span["min"], span["max"], span.get("step")
    info.check([low, high])
    if not low < high:
        raise InputError(f"the range from {low} to {high} is empty; min must be below max")
    if step is None:
        return low, high, None, whole
    if not 0 < step < math.inf or not (steps := _steps_between(low, high, step)):
        raise InputError(f"a step of {step} does not fit the range")
    return low, _after(low, steps, step, whole), step, whole
