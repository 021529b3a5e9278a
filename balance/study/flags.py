"""Converts a study's overrides to and from command-line flags."""

import re
from collections.abc import Mapping
from typing import Any

from balance.errors import InputError
from balance.study.spec import dotted
from balance.study.toml import MAX_DEPTH, NotToml, parse_toml, toml_text
from balance.words import command_line

_RANGE = re.compile(r"(-?\d{1,18})\.\.(-?\d{1,18})(?::(\d{1,18}))?")
_PLAIN_TEXT = re.compile(r"""(?!.*\d\.\.-?\d)[^,\[\]'"\s][^,\[\]\n]*""")
_MOST_IN_RANGE = 10_000
_QUOTES = "'\""
_FLAGS = {"players", "bots", "games", "seed", "fixed_seats", "rules", "sweep"}
_FLAGS |= {"precision", "max_games", "robust", "budgets", "trials", "seconds", "plugins"}
_FLAGS |= {"effort", "unadvised", "fresh", "exploit"}
_FLAGS |= {"panel", "panel_games", "focus", "playtests", "minutes_per_turn", "experiments"}
_FLAGS |= {"skills", "remedy", "most_changes"}
_FLAGS |= {"table", "column", "fixed", "only", "keep_total"}


def parse_value(text: str) -> Any:
    """Parse a TOML value, where text needs no quotes and a list needs no brackets."""
    items = _split(text)
    if len(items) > 1:
        return [parse_value(item) for item in items]
    text = text.strip()
    if text.startswith("[") and text.endswith("]"):
        return [parse_value(item) for item in _split(text[1:-1]) if item.strip()]
    try:
        keys = parse_toml(f"value = {text.lower() if text in ('True', 'False') else text}")
    except NotToml:
        return text
    # TOML would cut the text off at a #.
    is_whole_text = len(keys) == 1 and ("#" not in text or text[0] in _QUOTES)
    return keys["value"] if is_whole_text and isinstance(keys["value"], str | int | float) else text


def parse_values(text: str) -> list[Any]:
    """Parse a list with commas. `6..10` is each whole number, and `6..10:2` every second one."""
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
    """Format a value for a variant's name."""
    if isinstance(value, list | tuple):
        return f"[{','.join(map(flag_value, value))}]"
    return str(value).lower() if isinstance(value, bool) else str(value)


def _exact_value(value: Any) -> str:
    """Format a value so that `parse_value` reads it back, with quotes where they are needed."""
    if isinstance(value, list | tuple):
        return f"[{','.join(map(_exact_value, value))}]"
    if not isinstance(value, str) or (_PLAIN_TEXT.fullmatch(value) and parse_value(value) == value):
        return flag_value(value)
    if "'" in value or not value.isprintable():
        return toml_text(value)
    return f"'{value}'"


def command_for(study: str, overrides: Mapping[str, Any], verb: str = "run") -> str:
    """The command that repeats a run, or the Python call if flags cannot say it."""
    has_flags = all(
        key in _FLAGS or (key == "bot" and isinstance(v, str)) for key, v in overrides.items()
    )
    bots = overrides.get("bots", [])
    is_an_object = study.endswith("()")
    if (
        is_an_object
        or not has_flags
        or any("," in name for name in ([bots] if isinstance(bots, str) else bots))
    ):
        arguments = "".join(f", {key}={value!r}" for key, value in overrides.items())
        first = study.removesuffix("()") if is_an_object else repr(study)
        return f"balance.{verb}({first}{arguments})"
    words = ["balance", verb, study]
    for key, value in overrides.items():
        flag = f"--{key.replace('_', '-')}"
        if key == "rules":
            for name, setting in dotted(value).items():
                words += ["--set", f"{name}={_exact_value(setting)}"]
        elif key == "plugins":
            paths = value if isinstance(value, list) else [value]
            words += [word for path in paths for word in ("--plugin", path)]
        elif key == "sweep":
            for name, values in dotted(value).items():
                words += ["--sweep", f"{name}={_exact_value(values)[1:-1]}"]
        elif key in ("panel", "experiments", "remedy"):
            words.append(flag if value else f"--no-{key}")
        elif isinstance(value, bool):
            words += [flag] if value else []
        else:
            text = flag_value(value)
            words += [flag, text[1:-1] or "none" if isinstance(value, list) else text]
    return command_line(words)


def _split(text: str) -> list[str]:
    """Split at the commas outside brackets and quotes. A quote counts only at a value's start."""
    items, depth, quote, escaped, last = [""], 0, "", False, ","
    for character in text:
        if quote:
            quote = "" if character == quote and not escaped else quote
            escaped = quote == '"' and character == "\\" and not escaped
        elif character in _QUOTES and last in ",[":
            quote = character
        elif character in "[]":
            depth += 1 if character == "[" else -1
        if depth > MAX_DEPTH:
            raise InputError(f"lists are nested more than {MAX_DEPTH} deep")
        if character == "," and depth == 0 and not quote:
            items.append("")
        else:
            items[-1] += character
        last = last if character.isspace() else character
    return items
