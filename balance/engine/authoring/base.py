"""The records that every game's own start from."""

from balance.engine.authoring.records import Array, Record, field, ints

MAX_SEATS = 8


class BaseRules(Record):
    """Parameters, packed for kernels. Nothing in here causes a recompile."""

    players: int


class BaseState(Record):
    """A whole position in one flat record, blank before `setup`. Seats count from 0."""

    seat: int  # who decides next
    over: bool
    end: int  # an index into the game's endings, or CAPPED
    turns: int  # completed so far, by all seats
    rounds: int  # the round being played, from 1
    score: Array = ints(MAX_SEATS)
    tie_break: Array = field("i8", MAX_SEATS)  # among equal scores, more is better
    out: Array = field("u1", MAX_SEATS)  # eliminated: ranks last, and never wins
