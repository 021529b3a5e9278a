"""The Python side of the loop: it allocates, calls compiled code, and hands back arrays."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

import numpy as np

from balance.engine.authoring.base import BaseRules
from balance.engine.authoring.bots import LEARNED, SEARCH, Player
from balance.engine.authoring.contract import Game
from balance.engine.authoring.description import Setup
from balance.engine.authoring.outcomes import Teams
from balance.engine.authoring.records import Array, Rows
from balance.engine.authoring.story import Match, Story, tell
from balance.engine.compiler import KernelError
from balance.engine.compiler.cache import compile_cached, compile_kernels
from balance.engine.compiler.fingerprint import Fingerprinter, digest
from balance.engine.linting import flaws_in
from balance.engine.playing.ahead import caller_of_a_policy, caller_of_the_rules
from balance.engine.playing.base import BaseBatch, BaseSimulator, Seating
from balance.engine.playing.compiled_position import Bots, CompiledPosition
from balance.engine.playing.deciding import decider
from balance.engine.playing.loop import (
    TALLY_GROUPS,
    Step,
    game_loop,
    plain_step,
    workspace_for,
)
from balance.engine.playing.roster import Roster


@dataclass
class Batch(BaseBatch):
    """A batch of a compiled game, with the arrays that its loop reads and fills."""

    rules: Rows[Any]
    bots: Rows[Any]
    game_rows: Rows[Any]
    seat_rows: Rows[Any]
    tally_rows: Rows[Any]
    trace: Array

    @property
    def games(self) -> Array:
        return self.game_rows.raw[: self.job.done * len(self.seatings)]

    @property
    def seats(self) -> Array:
        return self.seat_rows.raw.reshape(-1, self.seatings.shape[1])[: len(self.games)]

    @property
    def tallies(self) -> Array:
        return self.tally_rows.raw

    @property
    def moves(self) -> list[int]:
        """The moves of the last game, if the batch was traced."""
        return self.trace[: self.job.move_number].tolist()

    def digests(self) -> list[str]:
        given = self.work.raw, self.rules.raw, self.bots.raw, self.seatings
        return [digest(array.tobytes()) for array in given]

    def arguments(self) -> tuple[Any, ...]:
        work = Rows(type(self.work), self.work.raw)
        rows = self.game_rows, self.seat_rows, self.tally_rows
        return work, self.rules, self.bots, self.seatings, *rows, self.trace


class Simulator(BaseSimulator[Batch]):
    """One compiled game with all its scripted bots, and `search` or `learned` if asked."""

    game: Game
    plays_few_games = False  # if True, the loop is compiled lightly

    def __init__(self, game: Game, searching: bool = False, learned: bool = False) -> None:
        self.game = game
        asked = {SEARCH: searching, LEARNED: learned}
        general = {name: game.strategies[name] for name in asked if asked[name]}
        self.general_bots = tuple(general)
        self._roster = Roster(game, general.values())
        self.bot_layout, self.mind_layout = self._roster.bot_layout, self._roster.mind_layout
        self.workspace = workspace_for(game, self.mind_layout)
        self.decide = decider(game, self._roster.policies)
        self._loop, self._parts = game_loop(game, self.make_step())
        self._compiled: Callable[..., None] | None = None
        self._fingerprint: dict[str, str] = {}

    def make_step(self) -> Step:
        return plain_step(self.game, self.decide)

    def fingerprint(self) -> dict[str, str]:
        """Return hashes of the code behind the rules, the measures and the bots.

        Once the loop is compiled its code cannot change, so the hashes are then kept.
        """
        if self._compiled is None:
            return self._fingerprinted(Fingerprinter())
        self._fingerprint = self._fingerprint or self._fingerprinted(Fingerprinter())
        return dict(self._fingerprint)

    def calls_foreign_code(self) -> bool:
        fingerprinter = Fingerprinter()
        self._fingerprinted(fingerprinter)
        return bool(fingerprinter.unreadable)

    def _fingerprinted(self, fingerprinter: Fingerprinter) -> dict[str, str]:
        game = self.game
        layouts = game.game_row, game.seat_row, game.tallies
        sizes = game.state.dtype, game.most_legal_moves, game.players[1]
        code = {
            "rules": (game.setup, game.legal_moves, game.apply, game.score, *sizes),
            "measures": (game.measure, game.standing, *(rows.dtype for rows in layouts)),
            "bots": (self.decide, self.bot_layout.dtype, self.mind_layout.dtype),
            "game loop": (self._loop,),
        }
        return {
            name: digest(fingerprinter.fingerprint(parts).encode()) for name, parts in code.items()
        }

    def bot_record(self, player: Player, rules: BaseRules) -> Any:
        return self._roster.bot_record(player, rules)

    def bot_digest(self, player: Player, rules: BaseRules) -> str:
        return digest(self.bot_record(player, rules.copy()).raw.tobytes())

    def batch(
        self,
        rules: BaseRules,
        seatings: Sequence[Seating],
        seed: int,
        deals: range,
        *,
        first_seating: int = 0,
        traced: bool = False,
    ) -> Batch:
        if any(len(seating) != rules.players for seating in seatings):
            raise ValueError(f"every seating must have {rules.players} players")
        rules = rules.copy()  # so that a kernel which writes to them spoils no other batch
        players = {id(player): player for seating in seatings for player in seating}
        bots = Rows(self.bot_layout, len(players))
        for index, player in enumerate(players.values()):
            bots[index] = self.bot_record(player, rules)
        numbers = {key: number for number, key in enumerate(players)}
        work = self.workspace()
        work.job.seed, work.job.first_deal, work.job.deals = seed, deals.start, len(deals)
        work.job.first_seating = first_seating
        games = len(deals) * len(seatings)
        return Batch(
            work,
            np.array([[numbers[id(player)] for player in seating] for seating in seatings], "i4"),
            Rows(type(rules), rules.raw),
            bots,
            Rows(self.game.game_row, games),
            Rows(self.game.seat_row, games * rules.players),
            Rows(self.game.tallies, TALLY_GROUPS),
            np.zeros(self.game.move_cap if traced else 0, "i4"),
        )

    def last_game_again(self, batch: Batch) -> Batch:
        """Return a batch of the one game at which `batch` stopped."""
        job, work = batch.job, self.workspace()
        work.job.seed, work.job.first_deal, work.job.deals = job.seed, job.first_deal + job.done, 1
        work.job.first_seating = job.seating
        seating = job.seating - job.first_seating
        return replace(
            batch,
            work=work,
            seatings=batch.seatings[seating : seating + 1],
            game_rows=Rows(self.game.game_row, 1),
            seat_rows=Rows(self.game.seat_row, batch.seatings.shape[1]),
            tally_rows=Rows(self.game.tallies, TALLY_GROUPS),
        )

    def play_with_traceback(self, batch: Batch) -> Batch:
        """Play a batch as `play` does, but raise a kernel's error from Python, which knows its
        line.
        """
        try:
            return self.play(batch)
        except Exception:
            if self._compiled is not None:
                self.play(self.last_game_again(batch), interpreted=True)
            raise

    def compile(self, rules: BaseRules, on_compile: Callable[[], None] = lambda: None) -> None:
        """Load the compiled loop, calling `on_compile` first if it has to be compiled."""
        if self._compiled is None:
            example = self._example(rules)
            try:
                self._compiled = compile_cached(
                    self._loop, self._parts, example, on_compile, self.plays_few_games
                )
            except KernelError as error:
                error.flaws = flaws_in(self.game, rules, self.game.bots)
                raise

    def compile_rules(self, rules: BaseRules) -> None:
        compile_kernels(caller_of_the_rules(self.game), self._example(rules))

    def compile_bots(self, rules: BaseRules) -> None:
        for policy in reversed(self._roster.policies):  # a loop starts at the other end
            compile_kernels(caller_of_a_policy(policy), self._example(rules))

    def _example(self, rules: BaseRules) -> list[Array]:
        """Return arguments of the types that the loop takes."""
        seating = [self.game.player("random")] * rules.players
        return raw_arrays(self.batch(rules, [seating], 0, range(0)).arguments())

    def play(self, batch: Batch, *, interpreted: bool = False) -> Batch:
        """Play a batch, without holding the GIL unless it is interpreted."""
        if not interpreted:
            self.compile(batch.rules[0])
        if interpreted or self._compiled is None or self._compiled is self._loop:
            with np.errstate(over="ignore"):  # the streams wrap on purpose
                self._loop(*batch.arguments())
        else:
            self._compiled(*raw_arrays(batch.arguments()))
        return batch

    def narrate(
        self, setup: Setup, seating: Seating, seed: int, deal: int, seating_number: int
    ) -> tuple[Batch, Story]:
        deals = range(deal, deal + 1)
        batch = self.batch(
            setup.rules, [seating], seed, deals, first_seating=seating_number, traced=True
        )
        moves, names = self.play(batch).moves, [player.name for player in seating]
        return batch, tell(Match(self.game, setup, seed, deal), moves, names)

    def dealt(
        self,
        setup: Setup,
        seed: int,
        deal: int,
        seating_number: int,
        on_compile: Callable[[], None],
    ) -> CompiledPosition:
        match = Match(self.game, setup, seed, deal)
        return CompiledPosition(match, Bots(self, match, on_compile), seating_number)

    def teams_by_seat(self, setup: Setup) -> list[int]:
        match, teams = Match(self.game, setup), self.game.outcome
        assert isinstance(teams, Teams)
        return [teams.team_of(match.state, match.rules, s) for s in range(setup.rules.players)]


def compiled_simulator(game: Game, bases: Iterable[str] = ()) -> Simulator:
    named = set(bases)
    return _shared(game, SEARCH in named, LEARNED in named - game.own_strategies.keys())


@cache
def _shared(game: Game, searching: bool, learned: bool) -> Simulator:
    return Simulator(game, searching, learned)


def raw_arrays(arguments: Sequence[Any]) -> list[Array]:
    return [argument.raw if isinstance(argument, Rows) else argument for argument in arguments]
