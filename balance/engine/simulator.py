"""The Python side of the loop: it allocates, calls compiled code, and hands back arrays."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np

from balance.engine.bots import SEARCH, Bot, Mind, Player, Policy
from balance.engine.cache import compile_cached
from balance.engine.contract import BaseRules, Game
from balance.engine.deciding import AT_RANDOM, decider
from balance.engine.loop import TALLY_GROUPS, Job, Step, game_loop, plain_step, workspace_for
from balance.engine.records import Array, Rows, layout
from balance.engine.stamp import Stamper, digest

Seating = Sequence[Player]


@dataclass
class Batch:
    """Some consecutive deals, each in every seating: the order, and the room for its results."""

    work: Any
    rules: Rows[Any]
    bots: Rows[Any]
    seatings: Array
    game_rows: Rows[Any]
    seat_rows: Rows[Any]
    tally_rows: Rows[Any]
    trace: Array

    @property
    def job(self) -> Job:
        return self.work.job

    @property
    def games(self) -> Array:
        """The rows of the deals that were played whole."""
        return self.game_rows.raw[: self.job.done * len(self.seatings)]

    @property
    def seats(self) -> Array:
        """Shaped (game, seat)."""
        return self.seat_rows.raw.reshape(-1, self.seatings.shape[1])[: len(self.games)]

    @property
    def tallies(self) -> Array:
        return self.tally_rows.raw

    @property
    def moves(self) -> list[int]:
        """Of the last game, if the batch was traced."""
        return self.trace[: self.job.move_number].tolist()

    def arguments(self) -> tuple[Any, ...]:
        work = Rows(type(self.work), self.work.raw)
        rows = self.game_rows, self.seat_rows, self.tally_rows
        return work, self.rules, self.bots, self.seatings, *rows, self.trace


class Simulator:
    """One game with all its scripted bots, and `search` if asked. Threads can share it."""

    def __init__(self, game: Game, searching: bool = False) -> None:
        self.game = game
        strategies = (game.strategies if searching else game.own_strategies).values()
        scripted = (strategy.policy for strategy in strategies if strategy.policy)
        self.policies: list[Policy] = list(dict.fromkeys(scripted))
        self.bot_layout = layout("Bot", Bot, *(strategy.weights for strategy in strategies))
        self.mind_layout = layout("Mind", Mind, *(strategy.mind for strategy in strategies))
        self.workspace = workspace_for(game, self.mind_layout)
        self.decide = decider(game, self.policies)
        self._loop, self._parts = game_loop(game, self.make_step())
        self._compiled: Callable[..., None] | None = None

    def make_step(self) -> Step:
        return plain_step(self.game, self.decide)

    def fingerprint(self) -> dict[str, str]:
        """A hash of the code behind the rules, the measures and the bots."""
        game, stamper = self.game, Stamper()
        layouts = game.game_row, game.seat_row, game.tallies
        code = {
            "rules": (game.setup, game.legal_moves, game.apply, game.score, game.state.dtype),
            "measures": (game.measure, game.standing, *(rows.dtype for rows in layouts)),
            "bots": (self.decide, self.mind_layout.dtype),
            "game loop": (self._loop,),
        }
        return {name: digest(stamper.stamp(parts).encode()) for name, parts in code.items()}

    def bot_record(self, player: Player, rules: BaseRules) -> Any:
        bot, policy = self.bot_layout(), player.strategy.policy
        bot.policy = AT_RANDOM if policy is None else self.policies.index(policy)
        bot.banned = sum(1 << self.game.move_kinds.index(kind) for kind in set(player.banned))
        for name, value in player.weights.items():
            setattr(bot, name, value)
        if player.strategy.prepare:
            player.strategy.prepare(rules, bot)
        return bot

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
            Rows(type(rules), rules.raw),
            bots,
            np.array([[numbers[id(player)] for player in seating] for seating in seatings], "i4"),
            Rows(self.game.game_row, games),
            Rows(self.game.seat_row, games * rules.players),
            Rows(self.game.tallies, TALLY_GROUPS),
            np.zeros(self.game.move_cap if traced else 0, "i4"),
        )

    def compile(self, rules: BaseRules, on_compile: Callable[[], None] = lambda: None) -> None:
        """Load the compiled loop, calling `on_compile` first if it has to be compiled."""
        if self._compiled is None:
            seating = [self.game.player("random")] * rules.players
            example = _raw(self.batch(rules, [seating], 0, range(0)).arguments())
            self._compiled = compile_cached(self._loop, self._parts, example, on_compile)

    def play(self, batch: Batch, *, interpreted: bool = False) -> Batch:
        """Play a batch, without holding the GIL unless it is interpreted."""
        if not interpreted:
            self.compile(batch.rules[0])
        if interpreted or self._compiled is None or self._compiled is self._loop:
            with np.errstate(over="ignore"):  # the streams wrap on purpose
                self._loop(*batch.arguments())
        else:
            self._compiled(*_raw(batch.arguments()))
        return batch


def simulator_for(game: Game, bases: Iterable[str] = ()) -> Simulator:
    """The shared simulator that can seat the built-in bots named `bases`."""
    return _shared(game, SEARCH in bases)


@cache
def _shared(game: Game, searching: bool) -> Simulator:
    return Simulator(game, searching)


def _raw(arguments: Sequence[Any]) -> list[Array]:
    return [argument.raw if isinstance(argument, Rows) else argument for argument in arguments]
