"""A game's parameters: each with a default, a range, a description and a provenance."""

import sys
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Literal, Self, get_args, get_origin

import pydantic
from pydantic.fields import FieldInfo

from balance.engine.authoring.records import Record
from balance.errors import InputError, located, unknown
from balance.tables import DataFile

Provenance = Literal["rules", "sourced", "assumed"]
RULES: Provenance = "rules"
SOURCED: Provenance = "sourced"
ASSUMED: Provenance = "assumed"


def _as_list(value: Any) -> Any:
    return value if isinstance(value, list | tuple) else (value,)


# Lists also take a single value.
Numbers = Annotated[tuple[int, ...], pydantic.BeforeValidator(_as_list)]
Names = Annotated[tuple[str, ...], pydantic.BeforeValidator(_as_list)]


@dataclass(frozen=True)
class About:
    provenance: Provenance
    low: float | None
    high: float | None
    choices: tuple[str, ...]
    per_seat: bool
    declared_at: str = ""  # the file and the line, for a message about the declaration


def parameter(
    default: Any,
    description: str,
    provenance: Provenance = ASSUMED,
    *,
    low: float | None = None,
    high: float | None = None,
    choices: tuple[str, ...] = (),
    per_seat: bool = False,
) -> Any:
    """Declare a parameter. In a list, the range or the choices hold for each item."""
    info = pydantic.Field(default, description=description)
    caller = sys._getframe(1)
    place = f"{caller.f_code.co_filename}, line {caller.f_lineno}"
    info.metadata.append(About(provenance, low, high, choices, per_seat, place))
    return info


def for_seats(values: Sequence[int], players: int) -> list[int]:
    """A per-seat list cut to the player count, or padded with its last value."""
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
        """It may be left unset, which a stored study writes as None."""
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
        for item in _as_list(value):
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


class Parameters(pydantic.BaseModel):
    """Base of a game's parameters, and of groups of them such as `goods.iron`."""

    model_config = pydantic.ConfigDict(
        extra="forbid", frozen=True, arbitrary_types_allowed=True, defer_build=True
    )

    @classmethod
    def __pydantic_init_subclass__(cls, **options: Any) -> None:
        for info in cls.described().values():
            if info.is_file and isinstance(info.default, str | Path):
                file = f'DataFile.read("{Path(info.default).as_posix()}", Path(__file__).parent)'
                cause = f"the default of {info.name} must be a file, not its name; write {file}"
                if not info.about.declared_at:
                    raise TypeError(cause)
                raise InputError(f"{info.about.declared_at}: {cause}")

    @classmethod
    def described(cls) -> dict[str, ParameterInfo]:
        return {info.name: info for info in _walk(cls, "")}

    @classmethod
    def resolve(cls, settings: Mapping[str, Any], folder: Path = Path()) -> Self:
        """The defaults with `settings` (by dotted name) applied. Files are read from `folder`."""
        nested: dict[str, Any] = {}
        for name, value in cls.checked(settings, folder).items():
            *groups, last = name.split(".")
            table = nested
            for group in groups:
                table = table.setdefault(group, {})
            table[last] = value
        try:
            return cls.model_validate(nested)
        except pydantic.ValidationError as error:
            raise explain(error) from None

    @classmethod
    def checked(cls, settings: Mapping[str, Any], folder: Path = Path()) -> dict[str, Any]:
        """`settings` with each name and range checked on its own, and each file read."""
        known, checked = cls.described(), {}
        for name, value in settings.items():
            if name not in known:
                raise unknown("parameter", name, known)
            with located(name):
                if value is None and known[name].is_optional:
                    pass
                elif not known[name].is_file:
                    known[name].check(value)
                elif isinstance(value, str | Path):
                    value = DataFile.read(str(value), folder)
                elif not isinstance(value, DataFile):
                    raise InputError(f"{show_value(value)} is not the name of a file")
            checked[name] = value
        return checked

    def copy_into(self, rules: Record, players: int) -> None:
        """Copy each number, switch and per-seat list to the field of its name, if there is one."""
        described = self.described()
        for name, value in self.flat().items():
            if name in rules.fields and described[name].about.per_seat:
                getattr(rules, name)[:players] = for_seats(value, players)
            elif name in rules.fields and isinstance(value, int | float):
                setattr(rules, name, value)

    def flat(self) -> dict[str, Any]:
        """Every value by its dotted name."""
        values = {}
        for name in self.described():
            value: Any = self
            for part in name.split("."):
                value = getattr(value, part)
            values[name] = list(value) if isinstance(value, tuple) else value
        return values


def show_value(value: Any) -> str:
    """A value as a study file would write it."""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(show_value, value))}]"
    return "none" if value is None else f'"{value}"' if isinstance(value, str) else str(value)


def explain(error: pydantic.ValidationError) -> InputError:
    """The first of Pydantic's complaints, as one line."""
    first = error.errors()[0]
    key = ".".join(part for part in first["loc"] if isinstance(part, str))
    if first["type"] == "value_error":
        cause = str(first["ctx"]["error"])
    elif first["type"] == "missing":
        cause = "this key is required"
    else:
        wanted = first["msg"].replace("Input should", "must").replace("valid dictionary", "table")
        wanted = wanted.replace("valid tuple", "list").replace("a valid integer", "a whole number")
        cause = f"{wanted.split(',')[0].replace('valid ', '')}, not {show_value(first['input'])}"
    return InputError(f"{key}: {cause}" if key else cause)


def _walk(model: type[Parameters], prefix: str) -> Iterator[ParameterInfo]:
    for name, info in model.model_fields.items():
        kind = info.annotation
        if isinstance(kind, type) and issubclass(kind, Parameters):
            yield from _walk(kind, f"{prefix}{name}.")
        else:
            default = list(info.default) if isinstance(info.default, tuple) else info.default
            yield ParameterInfo(prefix + name, kind, default, info.description or "", _about(info))


def _about(info: FieldInfo) -> About:
    declared = (item for item in info.metadata if isinstance(item, About))
    return next(declared, About(ASSUMED, None, None, (), False))
