"""The placements that the planner has valued, and how it takes the best of them in order."""

from balance.engine import Stream, below, kernel
from balance.games.oregon.bots.mind import PlannerMind

# A placement holds a piece, a cell and the use of the joker.
# An entry holds a value, then a lot to break ties, then a placement.
_CELL_BITS = 9
_PLACEMENT_BITS = _CELL_BITS + 4
_LOT_BITS = 16
_VALUE_SHIFT = _PLACEMENT_BITS + _LOT_BITS
ABOVE_ALL = 2**62  # entries
NO_VALUE = -(2**30)

Listing = tuple[int, int]  # the number of entries, and the best value among them


@kernel
def placement_of(piece: int, cell: int, joker: bool) -> int:
    return ((piece + 1) << _CELL_BITS | cell) << 1 | int(joker)


@kernel
def parts_of(placement: int) -> tuple[int, int, bool]:
    cell = placement >> 1 & (1 << _CELL_BITS) - 1
    return (placement >> _CELL_BITS + 1) - 1, cell, placement & 1 == 1


@kernel
def enter(mind: PlannerMind, listing: Listing, placement: int, value: int) -> Listing:
    count, top = listing
    mind.entries[count] = int(value) << _VALUE_SHIFT | placement
    return count + 1, max(top, value)


@kernel
def keep_from(mind: PlannerMind, count: int, least: int, whim: Stream) -> int:
    """Drop the entries below this value, draw lots for the rest, and count them."""
    kept = 0
    for index in range(count):
        entry = mind.entries[kept] = mind.entries[index]
        kept += entry >> _VALUE_SHIFT >= least
    for index in range(kept):
        mind.entries[index] |= int(below(whim, 1 << _LOT_BITS)) << _PLACEMENT_BITS
    return int(kept)


@kernel
def next_best(mind: PlannerMind, count: int, previous: int) -> int:
    best = -ABOVE_ALL
    for index in range(count):
        entry = mind.entries[index]
        best = max(best, entry if entry < previous else -ABOVE_ALL)
    return int(best)


@kernel
def read_entry(entry: int) -> tuple[int, int]:
    """Its placement and its value."""
    return entry & (1 << _PLACEMENT_BITS) - 1, entry >> _VALUE_SHIFT
