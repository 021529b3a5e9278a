"""Moves are integers: a kind, which a seat can be banned from, and a detail that the game defines.

A move without a detail equals its kind.
"""

from balance.engine.authoring.chance import Stream, below
from balance.engine.authoring.records import Array
from balance.engine.kernel import fast_kernel

_KIND_BITS = 5
DETAIL_BITS = 26
MAX_KINDS = 30
NO_MOVE = -1


@fast_kernel
def make_move(kind: int, detail: int) -> int:
    """Pack a kind and a detail into a move. `detail` lies in [0, 2**26)."""
    return kind | detail << _KIND_BITS


@fast_kernel
def kind_of(move: int) -> int:
    """Return a move's kind, as an index into the game's `move_kinds`."""
    return move & ((1 << _KIND_BITS) - 1)


@fast_kernel
def detail_of(move: int) -> int:
    """Return the detail that `make_move` packed into a move."""
    return move >> _KIND_BITS


@fast_kernel
def add_move(moves: Array, count: int, kind: int, detail: int) -> int:
    """Append to a list of `count` moves, and return its new length."""
    moves[count] = make_move(kind, detail)
    return count + 1


@fast_kernel
def is_banned(banned: int, kind: int) -> bool:
    return (banned >> kind) & 1 == 1


Best = tuple[int, float, int]
NO_BEST = (NO_MOVE, -1e300, 0)


@fast_kernel
def better(best: Best, move: int, value: float, whim: Stream) -> Best:
    """Fold one candidate into (move, value, ties), starting from NO_BEST. Ties are drawn by lot."""
    if value > best[1]:
        return int(move), float(value), 1
    if value == best[1]:
        ties = best[2] + 1
        return int(move) if below(whim, ties) == 0 else best[0], best[1], ties
    return best
