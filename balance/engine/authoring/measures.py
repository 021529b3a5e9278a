"""What a game records: a row per game, a row per seat, and tallies over many members."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from balance.engine.authoring.moves import MAX_KINDS
from balance.engine.authoring.records import Array, Field, Record
from balance.engine.kernel import fast_kernel

WHOLE_WIN = 840  # a win in units that any tie of up to eight seats splits exactly
MISSING = -(2**31)  # an integer measure that has no value in this game
HOLDING_BITS = 64  # components in each word of a holding

TEAM = "Team"  # describes the measure `team`, which the engine adds to a game of teams
STAGES = tuple(f"{tenth}0%" for tenth in range(1, 10))  # the stages, in shares of a game's rounds
ROLLOUT_STAGES = tuple(range(0, 100, 10))  # in per cent of a game's moves, for `decided`
COMEBACKS = ("none", "from-behind", "from-last")
NO_COMEBACK, FROM_BEHIND, FROM_LAST = range(len(COMEBACKS))


@dataclass(frozen=True)
class Measure:
    description: str
    unit: str = ""
    labels: tuple[str, ...] = ()
    source: bool = False
    out_of: str = ""
    warning: bool = False
    key: bool = False
    dealt: bool = False


@dataclass(frozen=True)
class Tally:
    description: str
    of: str
    share: bool
    scale: int
    dealt: bool


@dataclass(frozen=True)
class Holding:
    of: str
    dealt: bool


def measure(
    description: str,
    unit: str = "",
    *,
    labels: tuple[str, ...] = (),
    source: bool = False,
    out_of: str = "",
    warning: bool = False,
    key: bool = False,
    dealt: bool = False,
) -> Any:
    """Declare a column of the results. An `int` or `float` gives a mean, and a `bool` a share.

    labels:  the value is an index into these names, and each name gets its share.
    source:  a seat's points from one source; the sources add up to its score.
    out_of:  another seat measure; their ratio is reported as `<name>_rate`.
    warning: a `bool` that should never be true. A report says so when it is.
    key:     designers watch it, so a sweep or a variant gets a picture of it.
    dealt:   a seat's label that chance alone picks, so that its win share is a true effect.
    """
    return Field(about=Measure(description, unit, labels, source, out_of, warning, key, dealt))


def tally(
    members: int,
    description: str,
    *,
    of: str,
    share: bool = True,
    wins: bool = False,
    dealt: bool = False,
) -> Any:
    """Declare an amount per occasion, for each of up to `members` routes, cells or cards.

    of:    the key of the members' names in `Setup.members`.
    share: amounts are 0 or 1. Otherwise the estimate is a mean.
    wins:  amounts are `win` values of seat rows.
    dealt: with `wins`: chance alone gives a seat the member, so its win share is a true effect.
    """
    return Field("i8", (members, 2), Tally(description, of, share, WHOLE_WIN if wins else 1, dealt))


@fast_kernel
def note(counter: Array, member: int, amount: int) -> None:
    """Count one occasion for a member of a tally, with what came of it."""
    if not 0 <= member < len(counter):
        raise IndexError("note takes a member from 0 to one less than the size of its tally")
    counter[member, 0] += amount
    counter[member, 1] += 1


def holding(members: int, *, of: str, dealt: bool = False) -> Any:
    """Declare a seat's record of which of up to `members` components it had, for `balance ask`.

    of:    the key of their names in `Setup.members`.
    dealt: chance alone gave them to it.
    """
    return Field("u8", (-(-members // HOLDING_BITS),), Holding(of, dealt))


@fast_kernel
def hold(held: Array, member: int) -> None:
    """Add a component to a `holding`."""
    if not 0 <= member < HOLDING_BITS * len(held):
        raise IndexError("hold takes a member from 0 to one less than the size of its holding")
    held[member // HOLDING_BITS] |= np.uint64(1) << np.uint64(member % HOLDING_BITS)


@fast_kernel
def holds(held: Array, member: int) -> bool:
    return held[member // HOLDING_BITS] >> np.uint64(member % HOLDING_BITS) & np.uint64(1) != 0


class GameRow(Record):
    """A game's row of results. The engine fills these fields, and `measure()` adds a game's own."""

    finished: bool
    end: int
    was_offered: bool  # in an experiment: the seat could take the component in question
    turns: int = measure("Turns of all players together", "turns")
    rounds: int = measure("Rounds played", "rounds")
    margin: int = measure("Winner's lead over the next seat", "points")
    lead_changes: int = measure("Changes of the lead", "changes")
    comeback: int = measure("Winner's comeback since halfway", labels=COMEBACKS)


class SeatRow(Record):
    """A seat's row of results. The engine fills these fields before the game's `measure` runs."""

    score: int = measure("Final score", "points")
    win: int  # in WHOLE_WIN units: split by a tie, and none if capped or out
    rank: int  # 1 + the number of seats ahead


class Tallies(Record):
    """The base of a game's tallies. A game adds its own with `tally()`."""

    leader_win: Array = tally(
        len(STAGES), "Win share of the sole leader at a stage of the game", of="stages", wins=True
    )
    moves_of_kind: Array = tally(
        MAX_KINDS, "Moves of a kind that all seats make in a game", of="move_kinds", share=False
    )
