"""Keeping a candidate to a few changes. The sampler also picks which parameters may move."""

import math
from collections.abc import Mapping, Sequence
from itertools import combinations
from typing import Any

from balance.study.space import Dimension

Point = Mapping[str, Any]  # by dimension; a choice is given by its index


class FewChanges:
    """A parameter that was not picked keeps its present value.

    If that lies outside its range, the point leaves it out.
    """

    def __init__(self, most: int, dimensions: Sequence[Dimension], usual: Point) -> None:
        self._by_parameter: dict[str, list[Dimension]] = {}
        for dimension in dimensions:
            self._by_parameter.setdefault(dimension.parameter, []).append(dimension)
        self.parameters = list(self._by_parameter)
        self.most = min(most, len(self.parameters))
        self.picks = [f"change {number + 1}" for number in range(self.most)]
        self._usual = {
            d.name: usual[d.name]
            for own in self._by_parameter.values()
            if all(d.holds(usual[d.name]) for d in own)
            for d in own
        }

    def changed(self, point: Point) -> list[str]:
        return [
            name
            for name, own in self._by_parameter.items()
            if any(d.name in point and point[d.name] != self._usual.get(d.name) for d in own)
        ]

    def cut(self, point: Point, picks: Mapping[str, Any]) -> dict[str, Any]:
        """Undo all that the point changes, but for the picked parameters."""
        picked = (self._by_parameter[self.parameters[picks[name]]] for name in self.picks)
        return self._usual | {d.name: point[d.name] for own in picked for d in own}

    def picks_for(self, point: Point) -> dict[str, int]:
        """Return the picks that leave the point as it is."""
        numbers = [self.parameters.index(name) for name in self.changed(point)] or [0]
        return dict(zip(self.picks, numbers * self.most, strict=False))

    @property
    def size(self) -> float:
        """How many candidates there are."""
        others = [
            math.prod(d.size for d in own) - (own[0].name in self._usual)
            for own in self._by_parameter.values()
        ]
        others = [count for count in others if count]
        sets = (some for n in range(1, self.most + 1) for some in combinations(others, n))
        return bool(self._usual) + sum(map(math.prod, sets))
