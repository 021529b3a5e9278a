"""A game's parameters, and how a study's settings are applied to them."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, Self

import pydantic
from pydantic.fields import FieldInfo

from balance.engine.authoring.parameter_info import (
    ASSUMED,
    About,
    ParameterInfo,
    as_list,
    for_seats,
    show_value,
)
from balance.engine.authoring.parameter_parts import Element, Part, TableCell, part_named
from balance.engine.authoring.records import Record
from balance.errors import InputError, located, unknown
from balance.tables import DataFile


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
    def part(cls, name: str) -> Part | None:
        """Return the element or the cell of this name, or None for a whole parameter."""
        known = cls.described()
        return None if name in known else part_named(name, known)

    @classmethod
    def info(cls, name: str) -> ParameterInfo:
        """Describe a parameter, an element of a list, or a cell of a table."""
        part = cls.part(name)
        return part.info if part else cls.described()[name]

    @classmethod
    def resolve(cls, settings: Mapping[str, Any], folder: Path = Path()) -> Self:
        """The defaults with `settings` (by dotted name) applied. Files are read from `folder`.

        An element or a cell is set after its list or its table.
        """
        known, checked = cls.described(), cls.checked(settings, folder)
        wholes = {name: value for name, value in checked.items() if name in known}
        parts = {name: part_named(name, known) for name in checked if name not in known}
        for name, part in parts.items():
            if isinstance(part, Element):
                values = as_list(wholes.get(part.whole.name, part.whole.default))
                with located(name):
                    wholes[part.whole.name] = part.set_in(list(values), checked[name])
        unedited = cls._built(wholes)
        cells = {name: part for name, part in parts.items() if isinstance(part, TableCell)}
        for name, cell in cells.items():
            cell.table.rows(unedited)  # a fault in the file is not the setting's
            with located(name):
                row = cell.row_in(unedited)
            file = wholes.get(cell.whole.name, cell.whole.default)
            wholes[cell.whole.name] = file.with_edit(row, cell.column, checked[name])
        return cls._built(wholes) if cells else unedited

    @classmethod
    def _built(cls, settings: Mapping[str, Any]) -> Self:
        nested: dict[str, Any] = {}
        for name, value in settings.items():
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
        """Return `settings` with each name and range checked on its own, and each file read."""
        known, checked = cls.described(), {}
        for name, value in settings.items():
            part = None if name in known else part_named(name, known)
            with located(name):
                if part:
                    value = part.info.as_cell(value)
                elif value is None and known[name].is_optional:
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

    def value_of(self, name: str) -> Any:
        """Return the value of a parameter, an element of a list, or a cell of a table."""
        part, values = self.part(name), self.flat()
        with located(name):
            if isinstance(part, TableCell):
                return part.table.rows(self)[part.row_in(self)][part.column]
            return part.value_in(values[part.whole.name]) if part else values[name]

    def edited_cells(self) -> list[str]:
        """Return the names of the cells that differ from their files, or were set to the same."""
        files = {name: file for name, file in self.flat().items() if isinstance(file, DataFile)}
        return [f"{name}.{row}.{column}" for name in files for row, column, _ in files[name].edits]


def explain(error: pydantic.ValidationError) -> InputError:
    """Return the first of Pydantic's complaints, as one line."""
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


def checked_keys(model: Any, keys: Mapping[str, Any]) -> Any:
    """Fill a Pydantic model from a table of a study file, or raise an error that names the key."""
    for key in keys:
        if key not in model.model_fields:
            raise unknown("key", key, model.model_fields)
    try:
        return model.model_validate(keys)
    except pydantic.ValidationError as error:
        raise explain(error) from None
