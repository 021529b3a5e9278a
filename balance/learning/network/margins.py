"""A seat's lead in points, on the scale from −1 to 1 on which the network learns it."""

from typing import Any

from balance.engine.authoring.contract import CAPPED
from balance.engine.kernel import fast_kernel


@fast_kernel
def margin_of(state: Any, players: int, seat: int, typical: float) -> float:
    """Return a seat's lead over the mean of the others, from −1 to 1."""
    if state.out[seat] or state.end == CAPPED:
        return -1.0
    lead = 0
    for other in range(players):
        lead += state.score[seat] - state.score[other]
    return squashed_lead(lead, players, typical)


@fast_kernel
def squashed_lead(lead: float, players: int, typical: float) -> float:
    """Turn the sum of a seat's leads over the others into a margin from −1 to 1."""
    mean_lead = lead / max(1, players - 1)
    return mean_lead / (abs(mean_lead) + 3 * typical)
