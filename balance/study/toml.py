"""Parses a user's TOML, within limits that no real study comes near."""

import re
import tomllib
from collections.abc import Mapping
from typing import Any

import tomli_w

from balance.errors import InputError

MAX_DEPTH = 20  # how deep tables and lists may nest

_TOO_DEEP = f"it is nested more than {MAX_DEPTH} deep"
_TOO_LARGE = "it has a number of more than 19 digits"
# The parser takes minutes over a key with very many parts.
_ENDLESS_KEY = re.compile(r"""(?:\.[ \t]*+(?:[\w-]++|"[^"\n]*+"|'[^'\n]*+')[ \t]*+){100}""")


class NotToml(InputError):
    """The text does not follow TOML's syntax."""


def parse_toml(text: str) -> dict[str, Any]:
    if _ENDLESS_KEY.search(text):
        raise InputError(_TOO_DEEP)
    try:
        keys = tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        is_path = re.search(r'"[^"\n]*\\', text) and re.search("Unescaped|hex|Unicode", str(error))
        hint = ". Write a path with / instead of \\, or in 'single quotes'" if is_path else ""
        raise NotToml(f"this is not valid TOML: {error}{hint}") from None
    except RecursionError:
        raise InputError(_TOO_DEEP) from None
    except ValueError:
        raise InputError(_TOO_LARGE) from None
    check_size(keys)
    return keys


def toml_text(text: str) -> str:
    """The text as a TOML string, with its quotes and escapes."""
    return tomli_w.dumps({"v": text}).removeprefix("v = ").strip()


def check_size(value: Any, depth: int = 0) -> None:
    if depth > MAX_DEPTH:
        raise InputError(_TOO_DEEP)
    if isinstance(value, int) and abs(value) >= 10**19:
        raise InputError(_TOO_LARGE)
    if isinstance(value, Mapping | list | tuple):
        for item in value.values() if isinstance(value, Mapping) else value:
            check_size(item, depth + 1)
