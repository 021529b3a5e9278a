"""Who sits where."""

from collections.abc import Sequence
from itertools import cycle, islice, permutations


def seatings(names: Sequence[str], players: int, fixed: bool = False) -> list[tuple[str, ...]]:
    """Every seating that plays each deal, so that each bot sits equally often in every seat.

    The names are read in a circle from each starting name to fill the seats, and each such table
    plays in all its distinct orders. `fixed` keeps only the first table, in the order given.
    """
    tables = [tuple(islice(cycle(names), start, start + players)) for start in range(len(names))]
    if fixed:
        return tables[:1]
    return list(dict.fromkeys(order for table in tables for order in permutations(table)))
