"""Conditions on stored games, such as `rounds > 30 and end = trains`. Nothing is run as code."""

import operator
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from balance.errors import InputError

OPERATORS = {
    **dict.fromkeys(("=", "==", "is", "has"), operator.eq),
    **dict.fromkeys(("!=", "<>"), operator.ne),
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
_WORD = re.compile(r"""\s*("[^"]*"|'[^']*'|[<>=!]+|[^\s<>=!"'][^\s<>=!]*|\S)""")
_FORM = "write it as in 'rounds > 30 and end = trains', with quotes around a value that has 'and'"


@dataclass(frozen=True)
class Comparison:
    name: str
    operator: str
    value: str  # a number, a label, a component, or the name of another column


# A condition holds if all the comparisons in any one of its lists do
Condition = list[list[Comparison]]


def condition(name: str, value: str) -> str:
    """Return the text that says that a column has this value."""
    quote = "'" if '"' in value else '"'
    return f"{name} = {value if re.fullmatch(r'[a-z-]{4,}', value) else quote + value + quote}"


def parse(text: str) -> Condition:
    words = _WORD.findall(text)
    return [
        [_comparison(part, text) for part in _split(some, "and")] for some in _split(words, "or")
    ]


def _split(words: Sequence[str], joint: str) -> Iterator[list[str]]:
    part: list[str] = []
    for word in words:
        if word.casefold() == joint:
            yield part
            part = []
        else:
            part.append(word)
    yield part


def _comparison(words: Sequence[str], text: str) -> Comparison:
    if len(words) == 1:
        return Comparison(words[0], "=", "true")
    if len(words) == 2 and words[0] == "not":
        return Comparison(words[1], "=", "false")
    if len(words) < 3 or words[1] not in OPERATORS or any(w[0] in "<>=!" for w in words[2:]):
        raise InputError(f"cannot read the condition '{text}'; {_FORM}")
    value = " ".join(words[2:])
    is_quoted = len(words) == 3 and len(value) > 1 and value[0] == value[-1] and value[0] in "\"'"
    return Comparison(words[0], words[1], value[1:-1] if is_quoted else value)
