"""Overrides as they are written on a command line, in both directions."""

import re
import shlex
import tomllib
from collections.abc import Mapping
from typing import Any

from balance.errors import InputError
from balance.study.spec import dotted

_RANGE = re.compile(r"(-?\d+)\.\.(-?\d+)(?::(\d+))?")
_MOST_IN_RANGE = 10_000
_FLAGS = {"players", "bots", "games", "seed", "fixed_seats", "rules", "sweep"}
_FLAGS |= {"precision", "max_games", "robust", "budgets", "trials", "seconds", "plugins"}


def parse_value(text: str) -> Any:
    """A TOML value, where text needs no quotes and a list needs no brackets."""
    items = _split(text)
    if len(items) > 1:
        return [parse_value(item) for item in items]
    text = text.strip()
    if text.startswith("[") and text.endswith("]"):
        return [parse_value(item) for item in _split(text[1:-1]) if item.strip()]
    try:
        value = tomllib.loads(f"value = {text.lower() if text in ('True', 'False') else text}")
    except tomllib.TOMLDecodeError:
        return text
    return value["value"] if isinstance(value["value"], str | int | float) else text


def parse_values(text: str) -> list[Any]:
    """Values between commas. `6..10` is each whole number, and `6..10:2` every second one."""
    values: list[Any] = []
    for item in _split(text):
        if span := _RANGE.fullmatch(item.strip()):
            first, last, step = int(span[1]), int(span[2]), int(span[3] or 1)
            if not step or not 0 <= (last - first) // step < _MOST_IN_RANGE:
                raise InputError(f"{item} is not a rising range of under {_MOST_IN_RANGE:,} values")
            values += range(first, last + 1, step)
        else:
            values.append(parse_value(item))
    return values


def parse_assignment(text: str, flag: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not (equals and name.strip() and value.strip()):
        raise InputError(f"{flag} takes NAME=VALUE, not '{text}'")
    return name.strip(), value


def flag_value(value: Any) -> str:
    """The inverse of `parse_value`."""
    if isinstance(value, list | tuple):
        return f"[{','.join(map(flag_value, value))}]"
    return str(value).lower() if isinstance(value, bool) else str(value)


def command_for(study: str, overrides: Mapping[str, Any], verb: str = "run") -> str:
    """The command that repeats a run, or the Python call if flags cannot say it."""
    if not all(
        key in _FLAGS or (key == "bot" and isinstance(v, str)) for key, v in overrides.items()
    ):
        arguments = "".join(f", {key}={value!r}" for key, value in overrides.items())
        return f"balance.{verb}({study!r}{arguments})"
    words = ["balance", verb, study]
    for key, value in overrides.items():
        flag = f"--{key.replace('_', '-')}"
        if key == "rules":
            for name, setting in dotted(value).items():
                words += ["--set", f"{name}={flag_value(setting)}"]
        elif key == "plugins":
            paths = value if isinstance(value, list) else [value]
            words += [word for path in paths for word in ("--plugin", path)]
        elif key == "sweep":
            for name, values in dotted(value).items():
                words += ["--sweep", f"{name}={flag_value(values)[1:-1]}"]
        elif isinstance(value, bool):
            words += [flag] * value
        else:
            text = flag_value(value)
            words += [flag, text[1:-1] or "none" if isinstance(value, list) else text]
    return shlex.join(words)


def _split(text: str) -> list[str]:
    """At the commas outside brackets and quotes."""
    items, depth, quoted = [""], 0, False
    for character in text:
        quoted ^= character == '"'
        depth += 0 if quoted else (character == "[") - (character == "]")
        if character == "," and depth == 0 and not quoted:
            items.append("")
        else:
            items[-1] += character
    return items
