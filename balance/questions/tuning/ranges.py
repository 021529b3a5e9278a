"""What a study without a `[search]` table searches: the game's own levers and its gift."""

from collections.abc import Iterator

from balance.engine import for_seats
from balance.errors import InputError
from balance.experiments.levers import can_be_played, gift_of, levers_of, other_values
from balance.study import Cell, Study
from balance.study.space import Dimension


def usual_cell(study: Study) -> Cell:
    """Return the cell whose values a search starts from. It has a value for every seat."""
    return max(study.cells, key=lambda cell: cell.players)


def ranges_of_levers(study: Study) -> list[Dimension]:
    ranges = [*_of_levers(study), *_of_the_gift(study)]
    if not ranges:
        raise InputError(f"{study.game.title} has no levers to try, so give a [search] table")
    return ranges


def _of_levers(study: Study) -> Iterator[Dimension]:
    """A number spans the values that a report tries, as far as the game allows them."""
    described = study.game.parameters.described()
    for name in (name for name in levers_of(study.game) if name not in study.unused):
        info, now = described[name], usual_cell(study).parameters.value_of(name)
        values = [now, *other_values(info, now)]
        if type(now) not in (int, float):
            if len(values) > 1:
                yield Dimension(name, choices=tuple(values))
            continue
        low = min(values) if info.about.low is None else max(min(values), info.about.low)
        high = max(values) if info.about.high is None else min(max(values), info.about.high)
        if info.about.low is None and low == 0 < now and not can_be_played(study, {name: 0}):
            low = min(value for value in values if value)
        if low < high:
            yield Dimension(name, low, high, whole=isinstance(now, int))


def _of_the_gift(study: Study) -> Iterator[Dimension]:
    cell = usual_cell(study)
    if cell.players > 1 and (gift := gift_of(study.game)):
        name, most = gift
        limit = study.game.parameters.info(name).about.high
        now = for_seats(cell.parameters.value_of(name), cell.players)
        high = max(now) + most if limit is None else min(max(now) + most, limit)
        for seat in range(cell.players if min(now) < high else 0):
            yield Dimension(name, min(now), high, whole=True, seat=seat)
