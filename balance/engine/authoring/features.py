"""What a game may tell the learned bot, beyond what its state shows."""

import dataclasses
from collections.abc import Callable, Mapping
from typing import Any

from balance.engine.authoring.base import MAX_SEATS
from balance.engine.authoring.records import Array, Record, field
from balance.engine.kernel import fast_kernel

MAX_FEATURES = 48  # the most features of a move, and also of a position
LOWEST, HIGHEST = -16, 31  # a feature's value is cut to this range
FEATURE_LEVELS = HIGHEST - LOWEST + 1
FIRST_FEATURE_ROW = 33
MOST_NOTES = 31
MOST_TRIED_MOVES = 16
USUAL_SELF_PLAY = 0.2


class Notes(Record):
    """What is known of a move or a position, as rows of the learned bot's tables."""

    count: int = field("i2")
    rows: Array = field("i2", MOST_NOTES)


@fast_kernel
def add_row(notes: Notes, row: int) -> None:
    count = notes.count  # read once, so that the compiler can follow it from row to row
    if count < MOST_NOTES:
        notes.rows[count] = row
        notes.count = count + 1


@fast_kernel
def feature(notes: Notes, number: int, value: float) -> None:
    """Give a feature its value, as a whole number from −16 to 31. One that is left out is 0."""
    if not 0 <= number < MAX_FEATURES:
        raise IndexError("a feature's number must be an index of the features' names")
    level = int(min(max(value, LOWEST), HIGHEST)) - LOWEST
    add_row(notes, FIRST_FEATURE_ROW + number * FEATURE_LEVELS + level)


@fast_kernel
def _no_position_features(state: Any, rules: Any, bot: Any, mind: Any, notes: Notes) -> None:
    pass


@fast_kernel
def _no_move_features(state: Any, rules: Any, bot: Any, mind: Any, move: int, notes: Notes) -> None:
    pass


@fast_kernel
def _no_shortlist(state: Any, rules: Any, bot: Any, mind: Any, moves: Array) -> int:
    return 0


@dataclasses.dataclass(frozen=True)
class LookAhead:
    """How the learned bot tries its likeliest moves before it chooses one.

    The default bot finishes the turn, and the learned bot then judges the position. That pays in
    games of placing, where a move's worth lies in the position after it, provided that the
    position's features describe the board. It makes the bot ten times slower, or more.

    `moves` is the most moves that it tries, and `worlds` the most worlds for each. It needs many
    worlds where luck comes into the look. With `replies` the others take their turns too, so that
    it judges the start of its own next turn. `trust` weighs the network's first impression of a
    move against one world; raise it where one world says little. With more than `most_players`,
    the bot looks ahead only if a study asks.
    """

    moves: int = 4
    worlds: int = 1
    replies: bool = False
    trust: float = 0.01
    most_players: int = MAX_SEATS

    def __post_init__(self) -> None:
        if not 2 <= self.moves <= MOST_TRIED_MOVES:
            raise ValueError(f"a look ahead tries from 2 to {MOST_TRIED_MOVES} moves")
        if self.worlds < 1 or not 0 <= self.trust < float("inf"):
            raise ValueError("a look ahead needs at least one world, and a trust of 0 or more")


@dataclasses.dataclass(frozen=True)
class Features:
    """The features that a game gives the learned bot.

    Its kernels call `feature`. They get the default bot and its mind, just after its advice. Like a
    bot, they must not read what the seat cannot see.
    """

    move: tuple[str, ...] = ()  # names, in the order of the features' numbers
    of_move: Callable[[Any, Any, Any, Any, int, Notes], None] = _no_move_features
    position: tuple[str, ...] = ()
    of_position: Callable[[Any, Any, Any, Any, Notes], None] = _no_position_features
    # Where hundreds of moves are legal, this kernel lists the likely ones and returns their count,
    # or 0 for all. The bot weighs those against "any other move", and weighs all moves only if it
    # picks that.
    shortlist: Callable[[Any, Any, Any, Any, Array], int] = _no_shortlist
    # The fields of the state, and kinds of move, whose exact values the bot need not learn
    skipped_fields: tuple[str, ...] = ()
    skipped_kinds: tuple[str, ...] = ()
    # Weights for the default bot, when it advises the learned bot
    adviser: Mapping[str, float] = dataclasses.field(default_factory=dict)
    # How far the bot judges a move by what came of it, and not by its next guess, from 0 to 1.
    # Raise it where the bot cannot see what a move prepares, as on a large map.
    patience: float = 0.85
    margin_weight: float = 1.0  # how much a lead in points counts, beside the win
    look_ahead: LookAhead | None = None
    # The share of its training games with over two players in which an advised bot takes every
    # seat. Raise it where a table of experts plays quite unlike one of default bots.
    self_play: float = USUAL_SELF_PLAY

    def __post_init__(self) -> None:
        if not 0 <= self.self_play <= 1:
            raise ValueError(f"self_play is a share from 0 to 1, not {self.self_play}")
        for names in (self.move, self.position):
            if len(set(names)) < len(names) or len(names) > MAX_FEATURES:
                raise ValueError(f"features need different names, and {MAX_FEATURES} at most")
