"""The errors that users see, and the wording that they share."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches

_MOST_NAMES_LISTED = 12


class InputError(ValueError):
    """Something the user gave cannot be used. The message says where and why."""


class NoSuchTable(InputError):
    """A file does not hold the kind of table that was looked for."""


def nearest(name: str, known: Iterable[str]) -> str:
    """A hint for a mistyped name: the closest valid one, or the valid ones if they are few."""
    by_folded = {candidate.casefold(): candidate for candidate in known}
    few = len(by_folded) <= _MOST_NAMES_LISTED
    close = get_close_matches(name.casefold(), by_folded, n=1, cutoff=0.6 if few else 0)
    if close:
        return f"Did you mean '{by_folded[close[0]]}'?"
    names = ", ".join(f"'{known}'" if "," in known else known for known in by_folded.values())
    return f"Choose from: {names}." if by_folded else "There are none."


def unknown(what: str, name: object, known: Iterable[str]) -> InputError:
    return InputError(f"unknown {what} '{name}'. {nearest(str(name), known)}")


@contextmanager
def located(place: str | None) -> Iterator[None]:
    """Put `place` (a file, a key, a row) before the message of any input error inside."""
    try:
        yield
    except InputError as error:
        if not place:
            raise
        raise type(error)(f"{place}: {error}") from None


class Notice(UserWarning):
    """Something to know about how balance runs here. The command line prints it as a note."""
