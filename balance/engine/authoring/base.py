"""The base records, from which every game derives its rules and its state."""

from collections.abc import Mapping, Sequence
from typing import Self

from balance.engine.authoring.records import Array, Record, field
from balance.engine.authoring.visibility import MAX_SEATS, bookkeeping, per_seat, seat_number

__all__ = ["MAX_SEATS", "BaseRules", "BaseState", "member_names", "name_members"]

_NAMES = "_member_names"  # kept beside a rules record's bytes, since only Python reads them


class BaseRules(Record):
    """Parameters, packed for kernels. Nothing in here causes a recompile."""

    players: int

    def copy(self) -> Self:
        twin = super().copy()
        name_members(twin, member_names(self))
        return twin


def member_names(rules: BaseRules) -> Mapping[str, Sequence[str]]:
    """Return `Setup.members` of these rules: the names of cards, routes and so on, by number."""
    return vars(rules).get(_NAMES, {})


def name_members(rules: BaseRules, names: Mapping[str, Sequence[str]]) -> None:
    vars(rules)[_NAMES] = names


class BaseState(Record):
    """A whole position in one flat record, blank before `setup`. Seats count from 0."""

    seat: int = seat_number()  # who decides next
    over: bool = bookkeeping()
    end: int = bookkeeping()  # an index into the game's endings, or CAPPED
    turns: int = bookkeeping()  # completed so far, by all seats
    rounds: int  # the round being played, from 1
    score: Array = per_seat()
    tie_break: Array = bookkeeping(field("i8", MAX_SEATS))  # among equal scores, more is better
    out: Array = per_seat(field("u1", MAX_SEATS))  # eliminated: ranks last, and never wins
