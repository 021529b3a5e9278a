"""What a person at the table needs of a game, whether it is compiled or a plain function."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from balance.engine.authoring.bots import Player
from balance.engine.authoring.records import Array


@dataclass(frozen=True)
class Option:
    """A legal move in words."""

    move: int
    steps: tuple[str, ...]  # the words, in the steps by which a person can choose among many
    remark: str = ""  # what it costs or gives

    @property
    def text(self) -> str:
        return " ".join(self.steps)

    def __str__(self) -> str:
        return f"{self.text} ({self.remark})" if self.remark else self.text


@dataclass(frozen=True)
class Ending:
    """How a game came out."""

    lines: Sequence[str]
    end: str  # one of the game's endings, or "capped"
    rounds: int
    turns: int
    scores: Sequence[float]
    wins: Sequence[float]  # each seat's share of the win


class Position:
    """One moment of one deal. It never changes, so to take a move back is to keep the old one.

    A `viewer` is a seat, and is shown nothing that this seat cannot see.
    """

    moves: tuple[int, ...]  # those that led here from the deal
    seat: int  # who decides next
    round: int
    is_over: bool
    why_no_playouts = ""  # the reason, for a kind of game that cannot give any

    def options(self) -> Sequence[Option]:
        raise NotImplementedError

    def after(self, move: int, thinking: Player | None = None) -> "Position":
        """Return the position after a legal move.

        A bot that is `thinking` along in this seat keeps its plans up to date, whatever is played.
        """
        raise NotImplementedError

    def after_bot(self, bot: Player) -> "Position":
        """Return the position after the move that the bot would make in a run."""
        raise NotImplementedError

    def choices(self, bot: Player, count: int) -> list[int]:
        """Return what the bot would choose in this seat, `count` times with other whims."""
        raise NotImplementedError

    def poll(self, bot: Player, count: int, memories: dict[Any, Any]) -> list[int]:
        """Return what `count` copies of the bot would choose, each with its own tastes and plans.

        They keep those in `memories`. Start with an empty one, and pass it to each of a seat's
        positions in turn.
        """
        return self.choices(bot, count)

    def playouts(self, bot: Player, move: int, worlds: range) -> Array:
        """Make the move, let the bot play on in every seat, and return this seat's win each time.

        What the seat cannot see is dealt afresh. A world's number alone decides that, the luck and
        the whims, so moves can be compared in pairs.
        """
        raise NotImplementedError

    def news(self, viewer: int) -> list[str]:
        """Tell what the viewer saw of the move that led here, or of the deal."""
        raise NotImplementedError

    def lines(self, viewer: int) -> list[str]:
        """Tell what the viewer sees on the table."""
        raise NotImplementedError

    def picture(self, viewer: int, names: Sequence[str], with_words: bool = True) -> Any:
        """Return a `Picture` of what the viewer sees, or None if the game has none."""
        return None

    def ending(self, names: Sequence[str]) -> Ending:
        """Score a game that is over. `names` says who sat in each seat."""
        raise NotImplementedError
