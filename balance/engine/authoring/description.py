"""What every game says of itself, whether it is compiled or a plain function."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any, ClassVar

from balance.engine.authoring.base import BaseRules, name_members
from balance.engine.authoring.bots import RANDOM, Player, Strategy
from balance.engine.authoring.components import Components
from balance.engine.authoring.features import Features
from balance.engine.authoring.measures import STAGES, TEAM, GameRow, SeatRow, Tallies, measure
from balance.engine.authoring.outcomes import Outcome, Payoff, Ranked, Teams
from balance.engine.authoring.parameter_info import Provenance
from balance.engine.authoring.parameter_parts import Element
from balance.engine.authoring.parameters import Parameters
from balance.engine.authoring.records import layout
from balance.engine.authoring.roles import matchups
from balance.engine.authoring.taking import check_ban, taken_tables
from balance.errors import InputError, unknown

# What a command may need of a game, besides a bot of some name. See `BaseGame.lacks`.
ROLLOUTS, CHOICES = "rollouts", "choices"


@dataclass(frozen=True)
class Setup:
    """A game's parameters at one player count, made ready to play."""

    rules: BaseRules
    members: Mapping[str, Sequence[str]] = field(default_factory=dict)  # names for the tallies
    facts: Mapping[str, Any] = field(default_factory=dict)  # JSON for the game's own pictures
    notices: Sequence[str] = ()  # what a reader must know about how these rules are played
    contents: Sequence[str] = ()  # what was read from each of the user's files, a sentence each
    # Kinds of move, measures and bots' weights that play no part under these rules. Where that
    # holds for all cells, reports leave them out, and neither `ablate` nor a tuning tries them.
    unused: Sequence[str] = ()


def unused_in_all(setups: Sequence[Setup]) -> list[str]:
    """Return the names that play no part in any of these set-ups."""
    names = setups[0].unused if setups else ()
    return [name for name in names if all(name in setup.unused for setup in setups)]


@dataclass(frozen=True)
class Gift:
    """Something that cannot hurt the seat that gets it, such as more cards or money."""

    parameter: str  # the name of a parameter that has a value for each seat
    amounts: Sequence[int]  # rising, and added to one seat's default


@dataclass(frozen=True, kw_only=True, eq=False)
class BaseGame:
    """A game's rules, bots and measures. Studies, experiments and reports need no more of it."""

    # Each kind of game names what plays it, and what trains its learned bot. Both are built on the
    # game, so they are imported only when they are first needed.
    SIMULATOR: ClassVar[str]
    TRAINER: ClassVar[str]

    name: str
    title: str
    version: int = 1  # the rules' version, which changes when the stored playthrough does
    players: tuple[int, int]  # fewest and most
    default_players: int | None = None  # None is the most

    parameters: type[Parameters]
    pack: Callable[[Any, int], Setup]  # raises InputError for rules that cannot be played
    # For `init --from`: `read` reads the data files alone; `complete` gives the settings that a
    # user's files still need in order to play, and notices.
    read: Callable[[Any], Any] | None = None
    complete: Callable[[Any], tuple[dict[str, Any], list[str]]] | None = None
    readings: tuple[tuple[Provenance, str], ...] = ()  # rules behind no parameter, beyond the text
    levers: tuple[str, ...] = ()  # the parameters to try first; the live page puts them on top
    gifts: tuple[Gift, ...] = ()  # what the monotonicity check gives to a seat

    endings: tuple[str, ...]
    outcome: Outcome = field(default_factory=Ranked)
    roles: tuple[str, ...] = ()  # dealt to the seats, as `state.role`
    move_kinds: tuple[str, ...]
    # Endings and kinds of move for when nothing else works. No report misses them.
    last_resorts: tuple[str, ...] = ("stalled", "pass")
    # By kind of move, the components that it takes. A bot can be banned from taking one.
    takes: Mapping[str, type[Components]] = field(default_factory=dict)
    # By kind of move, the components that it only names
    details: Mapping[str, type[Components]] = field(default_factory=dict)
    # Kinds of move in `takes` by which a seat gets a component, and by which it only plays one
    # that it has. The engine works out any other from the piles.
    acquires: tuple[str, ...] = ()
    uses: tuple[str, ...] = ()
    tallies_takes: bool = True  # tallying them lists the legal moves once more for each decision
    move_cap: int = 100_000  # decisions after which the engine stops a game as capped
    # Games in a sample of `balance bench`: about a tenth of a second's worth
    bench_games: int = 1_000

    game_row: type[GameRow] = GameRow
    seat_row: type[SeatRow] = SeatRow
    tallies: type[Tallies] = Tallies

    bots: tuple[Strategy, ...] = ()  # besides `random`
    # If the game has no bot of this name, its first bot is the default
    default_bot: str = "planner"
    features: Features = field(default_factory=Features)  # for the learned bot
    # Decisions that the learned bot trains on. None goes by the state's size
    training_decisions: int | None = None

    pictures: str | None = None  # a module with `sections` and `draw_game`, imported when needed

    def __post_init__(self) -> None:
        if self.default_bot not in self.own_strategies:
            object.__setattr__(self, "default_bot", (*self.bots, RANDOM)[0].name)
        if isinstance(self.outcome, Teams):
            team = replace(measure(TEAM, labels=self.outcome.names), element="i4")
            object.__setattr__(self, "seat_row", layout("Seat", self.seat_row, team=team))

    def general_strategies(self) -> dict[str, Strategy]:
        """Return the bots that play any game of this kind."""
        raise NotImplementedError

    def completed(self, setup: Setup, parameters: Parameters) -> Setup:
        """Return what `pack` made, with all that the engine adds for this kind of game."""
        return setup

    def lacks(self, need: str) -> str:
        """Say why the game cannot offer ROLLOUTS, CHOICES or a general bot. It is "" if it can."""
        return ""

    def require(self, need: str, wanted_by: str) -> None:
        if reason := self.lacks(need):
            raise InputError(f"{wanted_by} cannot work with {self.title}: {reason}")

    @property
    def has_open_measures(self) -> bool:
        """Whether a game in play may bring a measure, a label or an ending that is not listed."""
        return False

    @property
    def guessed_measures(self) -> tuple[str, ...]:
        """The engine's measures that the game does not give, and for which a stand-in is kept."""
        return ()

    def checked(self, settings: Mapping[str, Any], folder: Path) -> dict[str, Any]:
        """Check settings as `Parameters.checked` does, and refuse a seat beyond the most."""
        for name in settings:
            part = self.parameters.part(name)
            seat = part.number if isinstance(part, Element) and part.whole.about.per_seat else 1
            if seat > self.players[1]:
                raise InputError(f"{name}: {self.title} has no seat {seat}")
        return self.parameters.checked(settings, folder)

    def read_files(self, parameters: Parameters) -> None:
        (self.read or (lambda chosen: self.prepare(chosen, self.players[0])))(parameters)

    @cached_property
    def own_strategies(self) -> dict[str, Strategy]:
        """Every bot but `search` and `learned`, which compile slowly and so must be named."""
        return {strategy.name: strategy for strategy in (RANDOM, *self.bots)}

    @cached_property
    def strategies(self) -> dict[str, Strategy]:
        own = self.own_strategies  # a plugin may have had a bot called `learned` first
        return own | {
            name: bot for name, bot in self.general_strategies().items() if name not in own
        }

    @property
    def player_counts(self) -> range:
        return range(self.players[0], self.players[1] + 1)

    def check_players(self, players: int) -> None:
        if players not in self.player_counts:
            fewest, most = self.players
            raise InputError(f"{self.title} takes {fewest} to {most} players, not {players}")

    def prepare(self, parameters: Parameters, players: int) -> Setup:
        self.check_players(players)
        setup = self.pack(parameters, players)
        setup.rules.players = players
        setup = self.completed(setup, parameters)
        notices = [*setup.notices]
        if isinstance(self.outcome, Payoff):
            notices.append(
                "This game is played for a payoff. A win share here is a seat's mean score, on a "
                f"scale from 0% at {self.outcome.least} to 100% at {self.outcome.most}."
            )
        fixed = {c.members: c.fixed_names for c in taken_tables(self).values() if c.fixed_names}
        pairs = {"matchups": matchups(self.roles)} if self.roles else {}
        engines = {"stages": STAGES, "move_kinds": self.move_kinds}
        members = {**fixed, **setup.members, **pairs, **engines}
        name_members(setup.rules, members)
        return replace(setup, members=members, notices=notices)

    def player(
        self,
        base: str,
        name: str | None = None,
        banned: Sequence[str] = (),
        weights: Mapping[str, Any] | None = None,
    ) -> Player:
        """Return the bot called `base`, with other weights, bans and a name of its own if given."""
        if base not in self.strategies:
            self.require(base, f"the bot {base}")
            raise unknown("bot", base, self.strategies)
        for ban in banned:
            check_ban(self, ban)
        strategy = self.strategies[base]
        return Player(name or base, strategy, strategy.weighted(weights or {}), tuple(banned))
