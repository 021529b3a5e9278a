"""What `choose` shows a seat, in words for a person."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from balance.plain.playing.narrating import in_words
from balance.plain.playing.rows import Row, cells_of
from balance.words import capital, spaced

_ADDRESS = re.compile(r" at 0x[0-9a-fA-F]+")  # a default `repr` has one, and it differs each time
_MOST_ROWS_EXPLAINED = 24


class Offer(NamedTuple):
    """An option in words. It stands for all that are equal to it, such as copies of a card."""

    places: list[int]  # their indexes among the options
    steps: tuple[str, ...]
    remark: str


def offers_of(question: str, options: Sequence[Any]) -> list[Offer]:
    """Return each different option once. No two have the same words."""
    by_steps: dict[tuple[str, ...], list[list[int]]] = {}
    for place, option in enumerate(options):
        alike = by_steps.setdefault(_steps(option), [])
        if not (equal := next((own for own in alike if options[own[0]] == option), [])):
            alike.append(equal)
        equal.append(place)
    # A number that is typed picks a line of the menu, so an option needs a word to be named by.
    has_words = all(any(map(str.isalpha, "".join(steps))) for steps in by_steps)
    lead = () if has_words else (f"{question.rstrip(':? ')}:",)
    offers = []
    for steps, alike in by_steps.items():
        for number, places in enumerate(alike, 1):
            which = (f"(no. {number})",) if len(alike) > 1 else ()
            option = options[places[0]]
            remark = _cells(option) if type(option) is Row else ""
            offers.append(Offer(places, (*lead, *steps, *which), remark))
    return offers


def lines_of(sees: Any, options: Sequence[Any]) -> list[str]:
    """Write each thing that the seat sees, and then the cells of the rows that it meets.

    A name that starts with an underscore is for bots alone.
    """
    named = {name: thing for name, thing in _by_name(sees).items() if not str(name).startswith("_")}
    lines = [line for name, thing in named.items() for line in _entry(name, thing)]
    rows = {id(row): row for row in _rows_among([named, options]) if _cells(row)}
    for option in options:  # the menu gives these cells
        rows.pop(id(option), None)
    if 0 < len(rows) <= _MOST_ROWS_EXPLAINED:
        explained = ", ".join(f"{row} ({_cells(row)})" for row in sorted(rows.values()))
        lines.append(f"From the sheet: {explained}")
    return lines


def _words(thing: Any) -> str:
    if isinstance(thing, float):
        return f"{thing:g}"
    if isinstance(thing, Counter):
        thing = +thing
    if isinstance(thing, Mapping):
        return "; ".join(f"{_words(key)}: {_words(own)}" for key, own in thing.items()) or "nothing"
    if isinstance(thing, list | tuple) and not hasattr(thing, "_asdict"):
        parts = (f"({_words(one)})" if _is_nested(one) else _words(one) for one in thing)
        return ", ".join(parts) or "nothing"
    return _ADDRESS.sub("", in_words(thing))


def _is_nested(thing: Any) -> bool:
    return isinstance(thing, list | tuple | set | frozenset | Mapping)


def _steps(option: Any) -> tuple[str, ...]:
    if not isinstance(option, tuple):
        return (_words(option) or "nothing",)
    labels = [f"{spaced(name)} " for name in getattr(option, "_fields", ())] or [""] * len(option)
    parts = [
        label + _words(part) for label, part in zip(labels, option, strict=True) if part is not None
    ] or ["nothing"]
    return (*(f"{part}," for part in parts[:-1]), parts[-1])


def _by_name(sees: Any) -> Mapping[Any, Any]:
    if isinstance(sees, Mapping):
        return sees
    if hasattr(sees, "_asdict"):
        return sees._asdict()
    has_own_text = any("__str__" in vars(kind) for kind in type(sees).__mro__[:-1])
    return {"you see": sees} if has_own_text or not hasattr(sees, "__dict__") else vars(sees)


def _entry(name: Any, thing: Any) -> list[str]:
    """Write one thing on a line, or on several if it is a drawing or a list of lists."""
    label = capital(spaced(_words(name)))
    is_grid = isinstance(thing, list | tuple) and len(thing) > 1 and all(map(_is_nested, thing))
    texts = list(map(_words, thing)) if is_grid else _words(thing).splitlines()
    if len(texts) > 1:
        return [f"{label}:", *(f"  {text}" for text in texts)]
    return [f"{label}: {texts[0] if texts else 'nothing'}"]


def _rows_among(thing: Any) -> Iterator[Row]:
    if type(thing) is Row:
        yield thing
    elif _is_nested(thing):
        for part in thing.items() if isinstance(thing, Mapping) else thing:
            yield from _rows_among(part)


def _cells(row: Row) -> str:
    cells = cells_of(row).items()
    shown = ((name, cell) for name, cell in cells if name != "copies" and cell not in ("", None))
    return ", ".join(f"{spaced(name)} {_words(cell)}" for name, cell in shown)
