"""Estimates as arrays. A large sweep has millions, which would not fit in memory as objects."""

from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import compress

import numpy as np

from balance.stats.intervals import Floats
from balance.views import Estimate

FIELDS = ("estimate", "low", "high", "n", "sure_low", "sure_high")


class EstimateRows(Mapping[str, Estimate]):
    """One metric's estimates by member. They are some rows of a table with the columns FIELDS."""

    __slots__ = ("_change", "_first", "_places", "_share", "_table")

    def __init__(
        self, members: Sequence[str], table: Floats, first: int, share: bool, change: bool
    ) -> None:
        self._places, self._table, self._first = _places(tuple(members)), table, first
        self._share, self._change = share, change

    def __getitem__(self, member: str) -> Estimate:
        estimate, low, high, n, *sure = self._table[self._first + self._places[member]].tolist()
        return Estimate(estimate, low, high, int(n), sure[0], sure[1], self._share, self._change)

    def __iter__(self) -> Iterator[str]:
        return iter(self._places)

    def __len__(self) -> int:
        return len(self._places)

    def as_array(self) -> Floats:
        """Return the estimates as an array. If members share a name, the last one counts."""
        return self._table[self._first :].take(list(self._places.values()), axis=0)


@lru_cache(maxsize=4096)
def _places(members: tuple[str, ...]) -> dict[str, int]:
    """Map each member to its row. Cells with the same members share the mapping."""
    return {member: place for place, member in enumerate(members)}


def as_array(estimates: Mapping[str, Estimate]) -> Floats:
    """Return the estimates as an array shaped (member, FIELDS)."""
    if isinstance(estimates, EstimateRows):
        return estimates.as_array()
    rows = [[getattr(estimate, name) for name in FIELDS] for estimate in estimates.values()]
    return np.array(rows, float).reshape(-1, len(FIELDS))


def moved(changes: Mapping[str, Estimate]) -> set[str]:
    """Return the members whose change surely differs from zero."""
    *_, sure_low, sure_high = as_array(changes).T
    return set(compress(changes, (sure_low > 0) | (sure_high < 0)))
