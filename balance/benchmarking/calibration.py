"""A fixed loop that tells how fast this machine is just now.

Stored figures count its steps, so it must never change, and shares no code with the engine. Like a
game it mixes small tables, integer arithmetic, and branches of which some cannot be foreseen.
"""

from collections.abc import Callable
from functools import cache

import numba
import numpy as np

from balance.engine.authoring.records import Array

STEPS = 100_000
_PLACES = 64


def calibration_loop() -> int:
    """Take STEPS steps without holding the GIL. The result is always the same."""
    return int(_compiled()(np.zeros(_PLACES, np.int32), STEPS))


@cache
def _compiled() -> Callable[[Array, int], int]:
    return numba.njit(nogil=True)(_walk)


def _walk(table: Array, steps: int) -> int:
    word, total = 1, 0
    for _ in range(steps):
        for _ in range(4):
            word = (word * 1_664_525 + 1_013_904_223) & 0xFFFFFFFF
            place, best = (word >> 26) % _PLACES, 0
            for offset in range(2 + (word >> 20) % 8):
                other = (place + 7 * offset) % _PLACES
                best = max(best, (table[other] * 5 + offset) & 1023)
            if (word >> 14) % 4:
                table[place] = (best + total) & 1023
            else:
                total += best
    return total
