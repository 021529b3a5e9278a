"""Numbers and lists as they are written in sentences."""

import math
import os
import re
import shlex
import subprocess
from collections.abc import Iterable, Sequence
from functools import lru_cache

_SMALL = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth")

# Each is a pattern for the end of a plural, and the singular's end. The first that fits is taken.
_PLURAL_ENDINGS = (
    (r"\b(d)ice", r"\1ie"),
    (r"(species|series|ss|us|is)", r"\1"),
    (r"(\b[dlpt]ie|(cook|faer|gen|mov|pix|prair|rook|valkyr|zomb)ie|axe|cache|niche)s", r"\1"),
    (r"ies", "y"),
    (r"(ss|sh|ch|x|bonus|bus|status|virus|cargo|domino|hero|potato|tomato|volcano)es", r"\1"),
    (r"(dwar|el|hal|lea|loa|thie|whar|wol)ves", r"\1f"),
    (r"(kni|\bli|wi)ves", r"\1fe"),
    (r"s", ""),
)

NO_VALUE = "–"


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


@lru_cache(maxsize=1024)  # a play log asks for each of its cells
def singular(plural: str) -> str:
    """Return the singular of an English noun, such as a table's name: `cities` gives `city`."""
    for ending, own in _PLURAL_ENDINGS:
        word, fits = re.subn(f"{ending}$", own, plural, flags=re.IGNORECASE)
        if fits:
            return word
    return plural


def noun_forms(noun: str) -> list[str]:
    """Return a noun and all that may be its singular, to match what a user has written."""
    forms = singular(noun), noun.removesuffix("s"), noun.removesuffix("es"), noun
    return list(dict.fromkeys(forms))


def spelled(count: int) -> str:
    return _SMALL[count] if count < len(_SMALL) else f"{count:,}"


def players_in_words(count: int) -> str:
    return "one player" if count == 1 else f"{spelled(count)} players"


def ordinal(seat: int) -> str:
    """Return the ordinal word for a seat that is counted from 1."""
    return _ORDINALS[seat - 1]


def listed(items: Sequence[str], last: str = "and") -> str:
    return f"{', '.join(items[:-1])} {last} {items[-1]}" if len(items) > 1 else "".join(items)


def in_natural_order(names: Iterable[str]) -> list[str]:
    """Sort names as a reader would: whatever their case, and with 2 before 10."""
    return sorted(names, key=lambda name: (natural_key(name.casefold()), name))


def natural_key(text: str) -> str:
    """Return the text with its numbers padded, so that A2 sorts before A10."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(12), text)


def amounts(counts: Iterable[int], names: Iterable[str]) -> str:
    """Return a pile in words: `2 red and 1 blue`. Empty if it holds nothing."""
    return listed([f"{n} {name}" for n, name in zip(counts, names, strict=True) if n])


def number(value: float, decimals: int = 1, signed: bool = False) -> str:
    if not math.isfinite(value):
        return NO_VALUE
    text = f"{abs(value):,.{decimals}f}"
    if not round(value, decimals):
        return text
    return f"−{text}" if value < 0 else f"+{text}" if signed else text


def percent(share: float, decimals: int = 1) -> str:
    return f"{number(100 * share, decimals)}%" if math.isfinite(share) else NO_VALUE


def round_percent(share: float) -> str:
    """Write an exact share, such as a fair one, as a percentage: 25%, 33.3%."""
    return f"{100 * share:.3g}%" if share < 1 else "100%"


def rounded(value: float, digits: int = 3) -> str:
    """Write a number as one would say it, with at most `digits` digits: `36.5`, `0.25`, `120`."""
    if not math.isfinite(value):
        return NO_VALUE
    size = abs(value)
    decimals = 0 if size >= 10 ** (digits - 1) else 1 if size >= 0.95 else 2 if size >= 0.01 else 3
    text = number(value, decimals)
    return text.rstrip("0").removesuffix(".") if decimals else text


def plain_percent(share: float) -> str:
    """Write a share in whole per cent, but never as 0% or 100% if it is neither."""
    if 0 < share < 0.001:
        return "under 0.1%"
    if 0.999 < share < 1:
        return "over 99.9%"
    return percent(share, 1 if 0 < share < 0.0095 or 0.995 <= share < 1 else 0)


def spaced(name: str) -> str:
    """Return a game's identifier as words: `river_length` and `action-cards` get spaces."""
    return re.sub(r"[_.-]+", " ", name)


def with_interval(
    estimate: float, low: float, high: float, unit: str = "", signed: bool = False
) -> str:
    """Write a figure with its interval, as in `29.1% (28.8–29.4)`.

    A narrow interval gets up to three digits. `unit` is appended.
    """
    if not math.isfinite(estimate):
        return NO_VALUE
    if low == high == round(estimate):  # the figure never varied
        return number(estimate, 0, signed) + unit
    most = 3 if 0 < abs(estimate) < 0.1 else 2 if abs(estimate) < 10 else 1
    decimals = 1
    while 0 < high - low < 4 * 10**-decimals and decimals < most:
        decimals += 1
    text = number(estimate, decimals, signed) + unit
    if not (math.isfinite(low) and math.isfinite(high)):
        return f"{text} (too few deals for an interval)"
    if low < high and round(low, decimals) == round(high, decimals):  # never claim certainty
        low, high = (
            cut(end * 10**decimals) / 10**decimals
            for cut, end in ((math.floor, low), (math.ceil, high))
        )
    dash = " to " if signed or round(low, decimals) < 0 else "–"
    return f"{text} ({number(low, decimals, signed)}{dash}{number(high, decimals, signed)})"


def duration(seconds: float) -> str:
    if seconds < 100:
        return f"{seconds:.1f} s" if seconds < 10 else f"{seconds:.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 6000 else f"{seconds / 3600:.1f} h"


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]


def quoted_title(title: str) -> str:
    """Quote a title for the middle of a sentence, without its capital."""
    return f"“{title[:1].lower()}{title[1:]}”"


def sentence(text: str) -> str:
    """Give a text its capital and its full stop.

    `text` must not start with a user's name for something.
    """
    return f"{capital(text)}."


def some_of(names: Sequence[str], plural: str, most: int = 3) -> str:
    """Return the names if they are few, and otherwise their count."""
    if len(names) > most:
        return f"{len(names):,} {plural}"
    return listed([f"“{name}”" for name in names])


def few_of(items: Sequence[str], most: int = 6) -> str:
    """Return a list that is cut short if it is long: `a, b and 7 more`."""
    if len(items) <= most:
        return listed(items)
    return listed([*items[: most - 1], f"{len(items) - most + 1:,} more"])


def command_line(words: Iterable[str]) -> str:
    """Quote a command so that it works in the shells of Linux, macOS and Windows, if it can."""

    def quoted(word: str) -> str:
        if re.fullmatch(r"[\w+=:,./-]+", word):
            return word
        if not re.search(r'["$`!%\n]|\\(\\|$)', word):
            return f'"{word}"'
        return subprocess.list2cmdline([word]) if os.name == "nt" else shlex.quote(word)

    return " ".join(map(quoted, words))
