"""What it means to do well in a game. Fair shares, verdicts, search and tuning follow from it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Ranked:
    """Each seat plays for itself, and the best score wins."""


@dataclass(frozen=True)
class Cooperative:
    """All seats win or lose together. It also suits a solo game."""

    won_by: tuple[str, ...]  # the endings that are wins


@dataclass(frozen=True)
class Teams:
    """The team with the best score wins, and each of its seats gets that whole win.

    A team's score and tie-break are the sums of its seats'. It is out once all its seats are.

    `team_of(state, rules, seat)` is a kernel that gives the index of a seat's team. Add
    `dealt=True` if that does not follow from the seat and the rules alone. Otherwise the seat gap
    is the gap between the teams, and a tournament gives each team to one bot. Leads and margins are
    the teams'.
    """

    names: tuple[str, ...]
    team_of: Callable[[Any, Any, int], int]  # the kernel (state, rules, seat) -> an index of names
    dealt: bool = False  # chance or play decides who is in which team, not the seat


@dataclass(frozen=True)
class Payoff:
    """Each seat wants the highest mean score, whatever its rank, as in a game for money.

    Its `win` is its score on a scale from 0 at `least` to 1 at `most`.

    That scale has steps of 1/840 for each game. The usual tolerance between seats is 4% of it.
    """

    least: float
    most: float


Outcome = Ranked | Cooperative | Teams | Payoff
