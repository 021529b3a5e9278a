"""Names in users' tables, which are not always spelled alike."""

import re
import unicodedata
from collections.abc import Iterator, Sequence

from balance.errors import unknown
from balance.tables.columns import Row

_SHORTEST_WITH_SLIPS = 4  # letters
_ACCENTS = re.compile("[\u0300-\u036f]")
_DASHES = re.compile("[-\u2010-\u2015\u2212]+")
_STROKED = str.maketrans("łøđħı", "lodhi")
_UMLAUTS = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "ø": "oe", "å": "aa", "æ": "ae"})
_BETWEEN_LETTERS = re.compile(r"(?<=[^\W\d_])[\s.'’_–-]+(?=[^\W\d_])")


class Spellings:
    """Names that match whatever their case or a final full stop. The first spelling is kept."""

    def __init__(self, names: Sequence[str] = ()) -> None:
        self._by_folded: dict[str, str] = {}
        self._by_plain_form: dict[str, str] = {}
        self.merged: dict[str, str] = {}  # each other spelling that was met, and the one kept
        for name in names:
            self.add(name)

    def __contains__(self, name: str) -> bool:
        return _folded(name) in self._by_folded

    def __iter__(self) -> Iterator[str]:
        return iter(self._by_folded.values())

    def add(self, name: str, row: Row | None = None) -> str:
        """Add a name, and return the spelling that is kept.

        If `row` is given, a new name is refused when it differs from a known one only in accents,
        spaces or punctuation.
        """
        if name not in self:
            for form in _plain_forms(name):
                twin = self._by_plain_form.setdefault(form, name)
                if row and twin != name:
                    raise row.error(
                        f"'{name}' and '{twin}' differ only in accents, spaces or punctuation. "
                        "Spell them alike if they are the same, and otherwise rename one"
                    )
        kept = self._by_folded.setdefault(_folded(name), name)
        if kept != name:
            self.merged[name] = kept
        return kept

    def find(self, name: str, what: str, row: Row) -> str:
        if name not in self:
            raise row.error(str(unknown(what, name, self)))
        return self.add(name)


def row_key(name: str) -> str:
    """Return a key that is equal for names that differ only in case, spacing or the kind of
    dash.
    """
    return _DASHES.sub("-", "".join(_folded(name).split()))


def find_row(name: str, rows: Sequence[str], what: str = "row") -> str:
    """The row that a user means.

    Its words may come in another order, as a ticket's cities may, and `3` will do for `region 3`.
    """
    for key in (str, row_key, _words):
        fitting = [row for row in rows if key(row) == key(name)]
        if len(fitting) == 1:
            return fitting[0]
    numbered = [row for row in rows if name.isdigit() and re.fullmatch(rf"\D+ {name}", row)]
    if len(numbered) == 1:
        return numbered[0]
    raise unknown(what, name, rows)


def is_one_slip_from(name: str, other: str) -> bool:
    """Say whether a name is another with one letter added, dropped, changed or swapped.

    Short names and numbers do not count, since `Pier 1` and `Pier 2` are meant to differ.
    """
    old, new = _folded(name), _folded(other)
    is_long = min(len(old), len(new)) >= _SHORTEST_WITH_SLIPS
    while old and old[:1] == new[:1]:
        old, new = old[1:], new[1:]
    while old and old[-1:] == new[-1:]:
        old, new = old[:-1], new[:-1]
    is_slip = max(len(old), len(new)) == 1 or (len(old) == 2 and old == new[::-1])
    return is_slip and (old + new).isalpha() and is_long


def _words(name: str) -> str:
    return " ".join(sorted(re.findall(r"\w+", _folded(name))))


def _folded(name: str) -> str:
    return unicodedata.normalize("NFKC", name).casefold().rstrip(".")


def _plain_forms(name: str) -> list[str]:
    """Two ways in which people type the name: without accents, and with umlauts spelled out."""
    joined = _BETWEEN_LETTERS.sub("", _folded(name))
    forms = joined.translate(_STROKED), joined.translate(_UMLAUTS)
    return [_ACCENTS.sub("", unicodedata.normalize("NFD", form)) for form in forms]
