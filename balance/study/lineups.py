"""Assigns a study's bots to seats."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import cycle, islice, permutations
from math import factorial, prod

_MOST_ORDERS = 120  # beyond this, too few deals would be played, so orders are sampled


def seatings(
    names: Sequence[str], players: int, fixed: bool = False, most: int = _MOST_ORDERS
) -> list[tuple[str, ...]]:
    """Every seating that plays each deal, so that each bot sits equally often in every seat.

    The names are read in a circle from each starting name to fill the seats. Each such line-up
    plays in all its distinct orders, or in a balanced sample of them if they are over `most`.
    `fixed` keeps only the first line-up, in the order given.
    """
    line_ups = [tuple(islice(cycle(names), start, start + players)) for start in range(len(names))]
    if fixed:
        return line_ups[:1]
    distinct = list({tuple(sorted(line_up)): line_up for line_up in reversed(line_ups)}.values())
    if sum(map(_orders_of, distinct)) > most:
        return [order for line_up in reversed(distinct) for order in _balanced_orders(line_up)]
    return list(dict.fromkeys(order for line_up in line_ups for order in permutations(line_up)))


def _orders_of(line_up: Sequence[str]) -> int:
    return factorial(len(line_up)) // prod(map(factorial, Counter(line_up).values()))


def _balanced_orders(line_up: Sequence[str]) -> Iterator[tuple[str, ...]]:
    """A Williams design: each member takes every seat, and follows every other, equally often."""
    size = len(line_up)
    zigzag = [(seat + 1) // 2 * (1 if seat % 2 else -1) for seat in range(size)]
    for shift in range(size):
        order = tuple(line_up[(member + shift) % size] for member in zigzag)
        yield order
        if size % 2:  # an odd number needs the mirror images too
            yield order[::-1]
