"""What a seat sees of a position, as the state's declarations say."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from balance.engine.authoring.piles import Piles, hidden_pools
from balance.engine.authoring.records import Array, Record
from balance.engine.authoring.visibility import Declared, declarations

FieldPath = tuple[str, ...]  # a field's name, and then those within a nested record


@dataclass(frozen=True)
class Sight:
    """Some numbers that a seat sees. Each is the sum over the last axis of `terms`."""

    name: str
    terms: Array
    about: Declared


def observation(state: Record, players: int, seat: int) -> dict[str, Array]:
    """Return what a seat sees of a state, by name.

    Seats count from the observer: its own row comes first, and its own number is 0. It sees the
    size of each hidden pile, what each pool of such piles holds together, and the cards that it
    remembers in each hand.
    """

    def numbers(path: FieldPath) -> Array:
        values: Any = state.raw
        for name in path:
            values = values[name]
        return np.asarray(values[0])

    seen = {}
    for sight in sights(type(state), players, seat, numbers):
        values = sight.terms.sum(axis=-1)
        if sight.about.holds_seat:
            values = np.where(values < 0, values, (values - seat) % players)
        seen[sight.name] = values
    return seen


def sights(
    state: type[Record], players: int, seat: int, numbers: Callable[[FieldPath], Array]
) -> Iterator[Sight]:
    """Yield each group of numbers that a seat sees.

    `numbers` gives an array in the shape of a field: its values, or where they lie.
    """
    seats = [(seat + step) % players for step in range(players)]
    for name, about in declarations(state).items():
        if about.remembers:
            yield Sight(name, numbers((name,))[seat][seats][..., np.newaxis], Declared())
        for path in () if about.bookkeeping else field_paths(state.dtype[name], (name,)):
            values, label = numbers(path), ".".join(path)
            values = values[seats] if about.per_seat else values
            if about.seen_by != "nobody":
                visible = values[0] if about.seen_by == "owner" else values
                yield Sight(label, np.asarray(visible)[..., np.newaxis], about)
            if about.is_pile and about.is_hidden:
                yield Sight(f"{label}.size", values, Declared())
    for pool in hidden_pools(state):
        yield from _unseen(pool, seats, numbers)


def field_paths(dtype: np.dtype[Any], path: FieldPath) -> Iterator[FieldPath]:
    if dtype.base.names is None:
        yield path
    for name in dtype.base.names or ():
        yield from field_paths(dtype.base[name], (*path, name))


def _unseen(
    pool: Piles, seats: list[int], numbers: Callable[[FieldPath], Array]
) -> Iterator[Sight]:
    about = next(iter(pool.values()))
    name = f"unseen {about.components.table}"
    groups = [[owner] for owner in seats] if about.personal else [seats]
    for step, owners in enumerate(groups):
        piles = []
        for field, declared in pool.items():
            if not declared.per_seat:
                piles.append(numbers((field,)))
            else:
                unseen = [o for o in owners if o != seats[0] or declared.seen_by == "nobody"]
                piles += list(numbers((field,))[unseen])
        if piles:
            label = f"{name} of seat +{step}" if about.personal else name
            yield Sight(label, np.stack(piles, axis=-1), Declared())
