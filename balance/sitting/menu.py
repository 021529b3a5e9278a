"""Choosing among many legal moves: in steps, or by a part of a move's words."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from balance.engine.playing.position import Option
from balance.words import natural_key

MOST_LISTED = 24  # more moves than these are chosen in steps
_SHORTEST_PART = 3  # letters of a word, so that a slip of one key makes no move


@dataclass(frozen=True)
class Entry:
    """One line of a menu: a move, or the first words that several moves share."""

    text: str
    options: Sequence[Option]


def entries(options: Sequence[Option]) -> list[Entry]:
    """List few moves whole. Group many by the first step in which they differ."""
    depth = _first_difference(options) if len(options) > MOST_LISTED else None
    if depth is None:
        verbs = [option.steps[0] for option in options]
        by_verb = sorted(options, key=lambda option: verbs.index(option.steps[0]))
        return [Entry(str(option), [option]) for option in by_verb]
    groups: dict[tuple[str, ...], list[Option]] = {}
    for option in options:
        groups.setdefault(option.steps[: depth + 1], []).append(option)
    if len(groups) > MOST_LISTED:
        groups = dict(sorted(groups.items(), key=lambda group: _in_order(group[0])))
    return [
        Entry(f"{' '.join(steps)} … ({len(own)} ways)" if len(own) > 1 else str(own[0]), own)
        for steps, own in groups.items()
    ]


def matching(options: Sequence[Option], typed: str) -> list[Option]:
    """Return the moves that have all the typed words, whatever their case and accents.

    A move's exact words come first, then whole words in a row, then in any order, and last their
    parts. A number must be typed whole, so that A1 never finds A10.
    """
    wanted = _words(typed)
    moves = [(option, _words(option.text)) for option in options] if wanted else []
    return (
        [option for option, words in moves if words == wanted]
        or [option for option, words in moves if _spaced(wanted) in _spaced(words)]
        or [option for option, words in moves if Counter(wanted) <= Counter(words)]
        or [option for option, words in moves if _has_parts(words, wanted)]
    )


def _spaced(words: Sequence[str]) -> str:
    return f" {' '.join(words)} "


def _has_parts(words: Sequence[str], wanted: Sequence[str]) -> bool:
    numbers = Counter(part for part in wanted if part[-1].isdigit())
    parts = [part for part in wanted if part not in words]
    is_clear = numbers <= Counter(words) and all(len(part) >= _SHORTEST_PART for part in parts)
    return is_clear and all(part in _spaced(words) for part in parts)


def _first_difference(options: Sequence[Option]) -> int | None:
    depths = range(max(len(option.steps) for option in options))
    return next((d for d in depths if len({o.steps[: d + 1] for o in options}) > 1), None)


def _in_order(steps: Sequence[str]) -> str:
    """Return a key that sorts by the alphabet, and puts A2 before A10."""
    return natural_key(" ".join(_words(" ".join(steps))))


def _words(text: str) -> list[str]:
    letters = unicodedata.normalize("NFKD", text.casefold())
    return re.findall(r"\w+", "".join(one for one in letters if not unicodedata.combining(one)))
