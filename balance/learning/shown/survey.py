"""Choosing the network's inputs from what some games have shown."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np

from balance.engine.authoring.description import BaseGame
from balance.learning.network.inputs import SHOWN, Input, Inputs, first_inputs_of
from balance.learning.network.model import Model
from balance.learning.network.numbers import FLOAT_UNIT, OWN_SEAT
from balance.learning.shown.things import AS_A_SEAT, LENGTH, Number
from balance.learning.training.growing import with_inputs

_MOST_ROWS = 4000  # of each table. Every round of training sends them all to each worker
_MOST_LEVELS, _FEWEST_LEVELS = 128, 16
_FEWEST_SIGHTINGS = 3
_SHORT_LIST = 4  # a longer list of changing length is a bag, whose places mean nothing


@dataclass
class Sightings:
    """How often each number had each value, in the positions or the options of some games."""

    occasions: int = 0
    values: dict[str, Counter[int]] = field(default_factory=lambda: defaultdict(Counter))
    counts: set[str] = field(default_factory=set)  # the names of the numbers that count something

    def add(self, numbers: Iterable[Number], times: int) -> None:
        for name, value, is_count in numbers:
            self.values[name][value] += times
            if is_count:
                self.counts.add(name)

    def __reduce__(self) -> tuple[type, tuple[object, ...]]:
        return Sightings, (self.occasions, dict(self.values), self.counts)


def widened(
    model: Model, game: BaseGame, seen: Sequence[tuple[Sightings, Sightings]], seed: int
) -> Model:
    """Return the model with the inputs that these games call for.

    `seen` has the positions and the options of each player count.
    """
    first = first_inputs_of(game)
    first["position"] += [
        Input(SHOWN, (1,), None, ordered=False),
        Input(OWN_SEAT, tuple(range(game.players[1])), 0, ordered=False),
    ]
    inputs = {}
    for table, sightings in zip(first, zip(*seen, strict=True), strict=True):
        fixed = {one.name for one in first[table]}
        old = [one for name, one in model.inputs[table].by_name.items() if name not in fixed]
        inputs[table] = Inputs([*first[table], *_inputs(old, sightings, game.players[1], fixed)])
    return with_inputs(model, inputs, seed)


def _inputs(
    old: Sequence[Input], sightings: Sequence[Sightings], most_players: int, fixed: set[str]
) -> list[Input]:
    """Keep the old inputs, and add the commonest new ones for which there is room."""
    values: dict[str, Counter[int]] = defaultdict(Counter)
    for own in sightings:
        for name, counter in own.values.items():
            values[name].update(counter)
    counts = set().union(*(own.counts for own in sightings))
    occasions, bags = sum(own.occasions for own in sightings), tuple(_bags(sightings))
    known = {one.name: one for one in old}

    def is_telling(name: str) -> bool:
        times, (number, is_seat, _) = values[name].total(), name.partition(AS_A_SEAT)
        if is_seat and not all(-1 <= v / FLOAT_UNIT < most_players for v in values[number]):
            return False
        is_constant = len(values[name]) == 1 and times == occasions
        return times >= _FEWEST_SIGHTINGS and not is_constant and not name.startswith(bags)

    new = [name for name in list(values) if name not in {*fixed, *known} and is_telling(name)]
    names = [*known, *sorted(new, key=lambda name: (-values[name].total(), name))]
    most = _MOST_LEVELS
    while True:
        inputs = [_input(n, values[n], n in counts, known.get(n), most) for n in names]
        rows = np.cumsum([len(one.marks) for one in inputs])
        if most == _FEWEST_LEVELS or not len(rows) or rows[-1] <= _MOST_ROWS:
            return inputs[: np.searchsorted(rows, _MOST_ROWS, side="right")]
        most //= 2


def _bags(sightings: Sequence[Sightings]) -> Iterator[str]:
    """Yield how the names start of the places in each list that is a bag."""
    for own in sightings:
        for name, lengths in own.values.items():
            if name.endswith(LENGTH) and len(lengths) > 1 and max(lengths) > _SHORT_LIST:
                yield f"{name.removesuffix(LENGTH)}["


def _input(name: str, values: Counter[int], is_count: bool, old: Input | None, most: int) -> Input:
    """Give each value a level, or an even choice of them if they are many."""
    if (
        old
        and (len(old.marks) == most or not values.keys() - {*old.marks})
        and len(old.marks) <= most
    ):
        return old
    marks = sorted({*values, *(old.marks if old else ()), *[0] * is_count})
    if len(marks) > most:
        marks = [marks[round(place)] for place in np.linspace(0, len(marks) - 1, most).tolist()]
    if old or is_count:
        return Input(name, tuple(marks), old.usual if old else 0, ordered=True)
    ordered = sorted(values)
    middle = np.searchsorted(np.cumsum([values[value] for value in ordered]), values.total() / 2)
    return Input(name, tuple(marks), ordered[middle], ordered=True)
