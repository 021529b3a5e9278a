"""The contract of a compiled game: its state, and the kernels that play it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from pkgutil import resolve_name
from typing import Any

from balance.engine.authoring.base import BaseRules, BaseState
from balance.engine.authoring.bots import LEARNED, SEARCH, Strategy
from balance.engine.authoring.chance import Luck, Stream
from balance.engine.authoring.choices import ChoosingState, forgetting_choices
from balance.engine.authoring.component_files import pack_tables
from balance.engine.authoring.description import BaseGame, Setup
from balance.engine.authoring.move_parts import Parts, component_kernel
from balance.engine.authoring.parameters import Parameters
from balance.engine.authoring.piles import own_part, with_piles_redealt
from balance.engine.authoring.records import Array
from balance.engine.authoring.roles import (
    deal_roles,
    fields_with_roles,
    no_roles,
    rules_with_roles,
)
from balance.engine.authoring.taking import (
    detail_is_component,
    seat_row_with_takes,
    tallies_with_takes,
)
from balance.engine.authoring.validation import mistakes
from balance.engine.authoring.visibility import Declared, declarations
from balance.engine.kernel import fast_kernel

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
    """End the game, with the index of one of its `endings`."""
    state.over = True
    state.end = ending


@fast_kernel
def next_seat(seat: int, rules: BaseRules) -> int:
    """Return the seat to the left."""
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


def plain_pack(rules: type[BaseRules]) -> Callable[[Parameters, int], Setup]:
    """Make the `pack` of a game whose rules' fields are named like its parameters and tables."""

    def pack(parameters: Parameters, players: int) -> Setup:
        packed = rules()
        parameters.copy_into(packed, players)
        members, notices, contents = pack_tables(parameters, packed)
        return Setup(packed, members, notices=notices, contents=contents)

    return pack


@dataclass(frozen=True, kw_only=True, eq=False)
class Game(BaseGame):
    """A compiled game's definition. docs/reference.md explains the required keywords.

    More rules:
    - `score(state, rules)` sets `score`, `tie_break` and `out`, once, also in a capped game.
    - `standing(state, rules, seat)` says how well a seat is doing now; more is better. It may see
      everything, and must be cheap.
    - `redeal(state, rules, seat, stream)` draws afresh what the seat cannot see, after the engine
      has redealt the declared piles. Its result must not depend on what it replaces. If a game
      declares no secret and gives no `redeal`, all is taken as public, and a notice says so.
    - `random_move(state, rules, whim)` gives a uniform legal move without building the list.
    - `outcome` is `Ranked`, `Cooperative`, `Teams` or `Payoff`. `roles` names factions to deal.
    - `move_cap` is the number of decisions after which a game is stopped unfinished.
    - `default_players` is played unless a study says otherwise. By default it is the most.
    - `version` is that of the rules. Raising it refuses the learned bot's older models.

    Components:
    - `takes` maps a kind of move to the `Components` that it takes, which are then tallied and can
      be banned. `details` does so for a kind that only names one. `parts` maps a kind to its
      `Parts`.
    - `acquires` names the kinds of move by which a seat chooses to get a component, and `uses`
      those that only play or spend one. Without them, the engine watches the piles in a few random
      games. It sees a draw when a card goes from a pile that nobody sees to one that only its owner
      sees.
    - `component_of(state, rules, move, index)` gives a move's first, second… component, and then
      NOTHING. By default it is the move's first part from that table, or else its detail.
    - `tallies_takes=False` spares listing the legal moves once more for each decision. A report
      then counts the offers in a few extra games.

    Measures and reports:
    - `measure(state, rules, game, seats, tallies)` fills the `game_row`, the `seat_row` of each
      seat and the `tallies`. `win` and `rank` are set by then.
    - `levers` names the parameters that a remedy tries, and that the live page puts on top. By
      default they are the first four.
    - `last_resorts` names the endings and kinds of move for when nothing else works. A report warns
      if games end so, and not if they never do.
    - `readings` lists the rules that are no parameter, each with its provenance.
    - `narrator` is a `Narrator` class in place of the engine's.
    - `pictures` names a module, such as f"{__name__}.pictures". Its `sections(view)` adds to the
      report, with the types of `balance.sections`, and may use only what the result folder holds.
      Its `draw_game(match, bots, viewer=None)` draws a position, and must show a viewer only what
      that seat sees. Without that parameter, a game with secrets is drawn only in replays. Either
      function may be left out.

    Bots:
    - `bots` lists the game's strategies, and `default_bot` names the one that plays unless a study
      names another.
    - `features` helps the learned bot. `training_decisions` is the length of its training, which
      otherwise follows from the state's size.

    Checks and tools:
    - `audit(state, rules)` returns 0, or 1 plus the index of a broken one of the `invariants`.
    - `gifts` lists what cannot hurt a seat, and `extremes` some settings at the edge of the rules.
      `balance verify` plays both.
    - `bench_games` is the number of games in about a tenth of a second.
    - `read` reads the data files alone, and `complete` gives the settings that a user's files still
      need. `balance init --from` calls both.
    """

    SIMULATOR = "balance.engine.playing.simulator:compiled_simulator"
    TRAINER = "balance.learning.training.compiled:CompiledTrainer"

    # Extreme settings, which the conformance check plays too
    extremes: tuple[Mapping[str, Any], ...] = ()

    state: type[BaseState]
    parts: Mapping[str, Parts] = field(default_factory=dict)  # by kind of move
    component_of: Callable[[Any, Any, int, int], int] = detail_is_component
    most_legal_moves: int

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

    measure: Callable[[Any, Any, Any, Any, Any], None] = _nothing_to_measure

    narrator: Callable[[Setup], Any] | None = None  # a balance.engine.Narrator

    def __post_init__(self) -> None:
        for mistake in mistakes(self):
            raise ValueError(mistake)
        super().__post_init__()
        for name, value in fields_with_roles(self).items():
            object.__setattr__(self, name, value)
        object.__setattr__(self, "component_of", component_kernel(self))
        object.__setattr__(self, "seat_row", seat_row_with_takes(self))
        object.__setattr__(self, "tallies", tallies_with_takes(self))
        object.__setattr__(self, "redeal", with_piles_redealt(self.state, own_part(self.redeal)))

    def general_strategies(self) -> dict[str, Strategy]:
        return {name: resolve_name(builder)(self) for name, builder in _GENERAL_BOTS.items()}

    def completed(self, setup: Setup, parameters: Parameters) -> Setup:
        if self.roles:
            rules = rules_with_roles(setup.rules, self.roles, parameters.flat()["roles"])
            setup = replace(setup, rules=rules)
        if not self.says_what_is_hidden:
            setup = replace(setup, notices=[*setup.notices, ALL_PUBLIC])
        return setup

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
        return bool(self.takes or self.details or self.parts) or any(
            about != Declared() for about in own
        )
