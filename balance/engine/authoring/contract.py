"""The game contract: all that the engine needs to know about a game."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from balance.engine.authoring.base import BaseRules, BaseState, name_members
from balance.engine.authoring.bots import LEARNED, RANDOM, SEARCH, Player, Strategy
from balance.engine.authoring.chance import Luck, Stream
from balance.engine.authoring.choices import ChoosingState, forgetting_choices
from balance.engine.authoring.component_files import pack_tables
from balance.engine.authoring.components import Components
from balance.engine.authoring.features import Features
from balance.engine.authoring.measures import STAGES, TEAM, GameRow, SeatRow, Tallies
from balance.engine.authoring.measures import measure as declare_measure
from balance.engine.authoring.outcomes import Outcome, Payoff, Ranked, Teams
from balance.engine.authoring.parameter_info import Provenance
from balance.engine.authoring.parameter_parts import Element
from balance.engine.authoring.parameters import Parameters
from balance.engine.authoring.piles import own_part, with_piles_redealt
from balance.engine.authoring.records import Array, layout
from balance.engine.authoring.roles import (
    deal_roles,
    fields_with_roles,
    matchups,
    no_roles,
    rules_with_roles,
)
from balance.engine.authoring.taking import (
    check_ban,
    detail_is_component,
    seat_row_with_takes,
    taken_tables,
    tallies_with_takes,
)
from balance.engine.authoring.validation import mistakes
from balance.engine.authoring.visibility import Declared, declarations
from balance.engine.kernel import fast_kernel
from balance.errors import InputError, unknown

NOBODY = -1
CAPPED = -1  # the ending of a game that was stopped unfinished
ALL_PUBLIC = (
    "The game does not say what is hidden, so all is taken as public: search sees the whole state, "
    "secret cards and choices too, and no bot is checked for peeking. Declare who sees its piles, "
    "or give the game a redeal: redeal=nothing_hidden if it has no secrets."
)
# The bots that play any game, and the function that builds each for a game. They are built on the
# engine, so it names them here, and imports them only when a game first needs its bots.
_GENERAL_BOTS = {
    SEARCH: "balance.engine.search:search_strategy",
    LEARNED: "balance.learning.bot:learned_strategy",
}


@fast_kernel
def end_game(state: BaseState, ending: int) -> None:
    state.over = True
    state.end = ending


@fast_kernel
def next_seat(seat: int, rules: BaseRules) -> int:
    return 0 if seat + 1 == rules.players else seat + 1


@fast_kernel
def _running_score(state: BaseState, rules: BaseRules, seat: int) -> int:
    return state.score[seat]


@fast_kernel
def _nothing_to_add(state: BaseState, rules: BaseRules) -> None:
    pass


@fast_kernel
def _nothing_to_measure(state: Any, rules: Any, row: Any, seats: Any, tallies: Any) -> None:
    pass


@fast_kernel
def nothing_hidden(state: BaseState, rules: BaseRules, seat: int, stream: Stream) -> None:
    """Do nothing. This is the `redeal` of a game in which every seat sees the whole state."""


@fast_kernel
def _nothing_said(state: BaseState, rules: BaseRules, seat: int, stream: Stream) -> None:
    pass


@fast_kernel
def _nothing_to_audit(state: BaseState, rules: BaseRules) -> int:
    return 0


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


@dataclass(frozen=True)
class Gift:
    """Something that cannot hurt the seat that gets it, such as more cards or money."""

    parameter: str  # the name of a parameter that has a value for each seat
    amounts: Sequence[int]  # rising, and added to one seat's default


def plain_pack(rules: type[BaseRules]) -> Callable[[Parameters, int], Setup]:
    """Make the `pack` of a game whose rules' fields are named like its parameters and tables."""

    def pack(parameters: Parameters, players: int) -> Setup:
        packed = rules()
        parameters.copy_into(packed, players)
        members, notices, contents = pack_tables(parameters, packed)
        return Setup(packed, members, notices=notices, contents=contents)

    return pack


@dataclass(frozen=True, kw_only=True, eq=False)
class Game:
    """A game's definition. docs/architecture.md describes each kernel."""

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
    # Extreme settings, which the conformance check plays too
    extremes: tuple[Mapping[str, Any], ...] = ()
    levers: tuple[str, ...] = ()  # the parameters to try first; the live page puts them on top
    gifts: tuple[Gift, ...] = ()  # what the monotonicity check gives to a seat

    state: type[BaseState]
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
    component_of: Callable[[Any, Any, int, int], int] = detail_is_component
    tallies_takes: bool = True  # tallying them lists the legal moves once more for each decision
    most_legal_moves: int
    move_cap: int = 100_000  # decisions after which the engine stops a game as capped
    # Games in a sample of `balance bench`: about a tenth of a second's worth
    bench_games: int = 1_000

    setup: Callable[[Any, Any, Luck], None]
    legal_moves: Callable[[Any, Any, Array], int]
    apply: Callable[[Any, Any, int, Luck], None]
    random_move: Callable[[Any, Any, Stream], int] | None = None  # a faster twin of list-and-pick
    standing: Callable[[Any, Any, int], int] = _running_score
    score: Callable[[Any, Any], None] = _nothing_to_add
    # Give a redeal for secrets that lie in no declared pile. The engine runs the piles' redeal
    # before it.
    redeal: Callable[[Any, Any, int, Stream], None] = _nothing_said
    audit: Callable[[Any, Any], int] = _nothing_to_audit  # 0, or 1 + an index into `invariants`
    invariants: tuple[str, ...] = ()

    game_row: type[GameRow] = GameRow
    seat_row: type[SeatRow] = SeatRow
    tallies: type[Tallies] = Tallies
    measure: Callable[[Any, Any, Any, Any, Any], None] = _nothing_to_measure

    bots: tuple[Strategy, ...] = ()  # besides `random`
    # If the game has no bot of this name, its first bot is the default
    default_bot: str = "planner"
    features: Features = field(default_factory=Features)  # for the learned bot
    # Decisions that the learned bot trains on. None goes by the state's size
    training_decisions: int | None = None

    narrator: Callable[[Setup], Any] | None = None  # a balance.engine.Narrator
    pictures: str | None = None  # a module with `sections` and `draw_game`, imported when needed

    def __post_init__(self) -> None:
        for mistake in mistakes(self):
            raise ValueError(mistake)
        if self.default_bot not in self.own_strategies:
            object.__setattr__(self, "default_bot", (*self.bots, RANDOM)[0].name)
        if isinstance(self.outcome, Teams):
            team = declare_measure(TEAM, labels=self.outcome.names)
            seat_row = layout("Seat", self.seat_row, team=replace(team, element="i4"))
            object.__setattr__(self, "seat_row", seat_row)
        for name, value in fields_with_roles(self).items():
            object.__setattr__(self, name, value)
        object.__setattr__(self, "seat_row", seat_row_with_takes(self))
        object.__setattr__(self, "tallies", tallies_with_takes(self))
        object.__setattr__(self, "redeal", with_piles_redealt(self.state, own_part(self.redeal)))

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
        general = {name: resolve_name(builder)(self) for name, builder in _GENERAL_BOTS.items()}
        if LEARNED in self.own_strategies:  # a plugin may have had a bot of that name first
            del general[LEARNED]
        return {**self.own_strategies, **general}

    @cached_property
    def hide(self) -> Callable[[Any, Any, int, Stream], None]:
        """The kernel that leaves a seat only what it may know: `redeal`, and any secret choices."""
        is_choosing = issubclass(self.state, ChoosingState)
        return forgetting_choices(self.redeal) if is_choosing else self.redeal

    @property
    def deal_roles(self) -> Callable[[Any, Any, int], None]:
        return deal_roles if self.roles else no_roles

    @property
    def says_what_is_hidden(self) -> bool:
        return self.has_own_redeal or self.declares_secrets

    @property
    def has_own_redeal(self) -> bool:
        return own_part(self.redeal) is not _nothing_said

    @property
    def declares_secrets(self) -> bool:
        return any(about.is_hidden for about in declarations(self.state).values())

    @property
    def declares_state(self) -> bool:
        """Whether the game has said more about its state and moves than their types."""
        engines = {*ChoosingState.fields, "role"}
        own = [about for name, about in declarations(self.state).items() if name not in engines]
        return bool(self.takes or self.details) or any(about != Declared() for about in own)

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
        if self.roles:
            rules = rules_with_roles(setup.rules, self.roles, parameters.flat()["roles"])
            members = {**setup.members, "matchups": matchups(self.roles)}
            setup = replace(setup, rules=rules, members=members)
        notices = [*setup.notices] if self.says_what_is_hidden else [*setup.notices, ALL_PUBLIC]
        if isinstance(self.outcome, Payoff):
            notices.append(
                "This game is played for a payoff. A win share here is a seat's mean score, on a "
                f"scale from 0% at {self.outcome.least} to 100% at {self.outcome.most}."
            )
        fixed = {c.members: c.fixed_names for c in taken_tables(self).values() if c.fixed_names}
        engines = {"stages": STAGES, "move_kinds": self.move_kinds}
        setup = replace(setup, members={**fixed, **setup.members, **engines})
        name_members(setup.rules, setup.members)
        return replace(setup, notices=notices)

    def player(
        self,
        base: str,
        name: str | None = None,
        banned: Sequence[str] = (),
        weights: Mapping[str, Any] | None = None,
    ) -> Player:
        """Return the bot called `base`, with other weights, bans and a name of its own if given."""
        if base not in self.strategies:
            raise unknown("bot", base, self.strategies)
        for ban in banned:
            check_ban(self, ban)
        strategy = self.strategies[base]
        return Player(name or base, strategy, strategy.weighted(weights or {}), tuple(banned))
