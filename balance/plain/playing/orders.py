"""What a worker is asked to play, and what it hands back. All of it is plain data."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

WHOLE_WIN, TALLY_GROUPS = 840, 64  # as in the engine, which a worker need not import

NUMBERS_OF_A_GAME = 5  # in `Played.games`

Cells = Mapping[str, Mapping[str, Any]]  # by row, then by column
Kind = Literal["count", "real", "flag", "label"]


@dataclass(frozen=True)
class Script:
    """Where a game's code lies."""

    game: str  # its name
    entry: str  # a Python file, or a pickled game
    folder: str  # the working folder in which it runs
    paths: tuple[str, ...]  # the folders from which it imports
    key: str  # it differs for any other code
    seconds: float  # how long a game may run without a decision
    uses_numpy: bool = True
    copy_of: tuple[str, str] = ("", "")  # for a copy: its root, and the original's

    def with_original_paths(self, text: str) -> str:
        return text.replace(*self.copy_of) if self.copy_of[0] else text


@dataclass(frozen=True)
class Question:
    """The kinds of move among one question's options, by their numbers."""

    other: int  # the kind of an option that is neither one of the words nor a row
    words: Mapping[str | None, int] = field(default_factory=dict)
    tables: Mapping[str, int] = field(default_factory=dict)
    has_parts: bool = False  # some of its rows lie inside tuples or lists


@dataclass(frozen=True)
class Settings:
    """One set of rules at one player count."""

    players: int
    keywords: Mapping[str, Any]
    sheets: Mapping[str, Cells]
    role_dealing: Mapping[str, Any]  # the fields of the engine's `RoleDealing`
    changes: tuple[str, ...] = ()  # the rules that differ from their defaults, as NAME=VALUE


@dataclass(frozen=True)
class BotOrder:
    function: str = ""  # the name of one of the author's bots; none plays at random
    weights: Mapping[str, Any] = field(default_factory=dict)
    noise: float = 0.0
    banned_kinds: frozenset[int] = frozenset()
    banned_rows: frozenset[tuple[str, str]] = frozenset()  # each is a table and a row
    # Something that decides in place of a function. `policy.for_dealer(dealer)` gives a `Policy`.
    policy: Any = None


@dataclass(frozen=True)
class Forcing:
    """Seat N of seating N must take this row once, from a random one of the first `rounds` on."""

    table: str
    row: str
    kinds: frozenset[int]
    rounds: int


@dataclass(frozen=True)
class Order:
    settings: Settings
    questions: Mapping[str, Question]
    is_cooperative: bool | None  # None until a game has shown it
    bots: Sequence[BotOrder]
    seatings: Sequence[Sequence[int]]  # each seat's index of `bots`
    seed: int
    deals: range
    first_seating: int = 0
    forcing: Forcing | None = None
    lowest_leads: bool = False  # among the standings that the game gives to `end_round`


class Placing(NamedTuple):
    """How a game came out, seat by seat."""

    finished: bool
    scores: tuple[float, ...]
    wins: tuple[int, ...]  # in WHOLE_WIN units
    ranks: tuple[int, ...]
    out: tuple[bool, ...]
    teams: tuple[int, ...]  # empty if the game has none
    margin: float | None = None
    has_scores: bool = True  # otherwise a winner has 1, and any other seat 0
    is_cooperative: bool = False
    is_ranked: bool = False  # each seat plays to beat the others


@dataclass
class Column:
    """A measure's values in the games or the seats that noted one."""

    is_of_seats: bool
    kind: Kind
    rows: list[int]
    values: list[Any]


@dataclass
class Played:
    """Some games. A seat's row is its game's row times the players, plus the seat."""

    placings: list[Placing] = field(default_factory=list)  # each different one
    # For each game: its placing's index, its decisions, turns and rounds, and `was_offered`
    games: list[int] = field(default_factory=list)
    columns: dict[str, Column] = field(default_factory=dict)
    roles: list[int] = field(default_factory=list)  # by seat's row
    # For games that gave standings: the row, the changes of the lead, and the kind of comeback
    drama: list[tuple[int, int, int | None]] = field(default_factory=list)
    leaders: list[tuple[int, int, int]] = field(default_factory=list)  # a row, a stage and a win
    moves: dict[int, list[int]] = field(default_factory=dict)  # by group: how many of each kind
    # By table and group: how often each row was offered, and taken
    offered: dict[tuple[str, int], Mapping[int, int]] = field(default_factory=dict)
    taken: dict[tuple[str, int], Mapping[int, int]] = field(default_factory=dict)
    held: dict[str, list[int]] = field(default_factory=dict)  # by table: a seat's row, a row, …
