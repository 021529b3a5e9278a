"""The simulator of a plain game. It hands each batch to a worker, and waits."""

import threading
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

import numpy as np

from balance.engine.authoring.base import BaseRules, member_names
from balance.engine.authoring.bots import LEARNED, Player
from balance.engine.authoring.description import Setup
from balance.engine.authoring.moves import detail_of, kind_of
from balance.engine.authoring.records import field, layout
from balance.engine.authoring.taking import banned_takes
from balance.engine.compiler.fingerprint import digest
from balance.engine.playing.base import BaseSimulator, Seating
from balance.engine.playing.loop import STOP_NOW, Job
from balance.engine.playing.position import Position
from balance.errors import located
from balance.plain import playing
from balance.plain.batch import PlainBatch
from balance.plain.definition import PlainGame
from balance.plain.failures import explained
from balance.plain.playing import dealer, narrating
from balance.plain.playing.loading import run
from balance.plain.playing.orders import BotOrder, Forcing, Order
from balance.plain.position import Deal, PlainPosition
from balance.plain.rules import PlainRules
from balance.plain.story import PlainStory, story_of
from balance.plain.workers import Stopped, dismiss, in_a_worker
from balance.words import duration

_Work = layout("Work", job=field(Job))
_LEARNER = "balance.learning.shown.policy"  # it is built on this package, so it is imported late
PORTS_GAIN = (50, 80)  # how many times as fast the ports in docs/performance.md play


class PlainSimulator(BaseSimulator[PlainBatch]):
    game: PlainGame

    def __init__(self, game: PlainGame, learned: bool) -> None:
        self.game, self.general_bots = game, (LEARNED,) if learned else ()

    def fingerprint(self) -> dict[str, str]:
        code = {"game or one of its files": self.game.blueprint.parcel.fingerprint}
        code["game loop"] = _digest_of_folder(Path(playing.__file__).parent)
        if self.general_bots:
            folder = Path(resolve_name(_LEARNER).__file__).parent
            code["bots"] = _digest_of_folder(folder) + _digest_of_folder(folder.parent / "network")
        return code

    def bot_digest(self, player: Player, rules: BaseRules) -> str:
        parts = (
            player.strategy.name,
            sorted((name, float(value)) for name, value in player.weights.items()),
            sorted(ban for ban in player.banned if ban in self.game.move_kinds),
            sorted(banned_takes(self.game, player.banned, rules)),
            (player.insists_on, player.insists_by, player.model and player.model.digest),
        )
        return digest(repr(parts).encode())

    def batch(
        self,
        rules: BaseRules,
        seatings: Sequence[Seating],
        seed: int,
        deals: range,
        *,
        first_seating: int = 0,
    ) -> PlainBatch:
        assert isinstance(rules, PlainRules)
        bots = {id(player): player for seating in seatings for player in seating}
        numbers = {key: number for number, key in enumerate(bots)}
        work = _Work()
        work.job.seed, work.job.first_deal, work.job.deals = seed, deals.start, len(deals)
        work.job.first_seating = first_seating
        places = np.array([[numbers[id(player)] for player in seating] for seating in seatings])
        digests = [self.bot_digest(player, rules) for player in bots.values()]
        return PlainBatch(work, places, self.game, rules, list(bots.values()), digests)

    def compile(self, rules: BaseRules, on_compile: Callable[[], None] = lambda: None) -> None:
        if self.general_bots:
            resolve_name(_LEARNER).compile_kernels(on_compile)

    def play(self, batch: PlainBatch) -> PlainBatch:
        try:
            played = self.call(
                dealer.play, self.order_of(batch), should_stop=lambda: batch.job.stop == STOP_NOW
            )
        except Stopped:
            return batch
        with located(self.game.name):
            batch.take(played)
        return batch

    def call(self, task: Callable[..., Any], *arguments: Any, **how: Any) -> Any:
        """Call a task in a worker, with the loaded game as its first argument."""
        parcel = self.game.blueprint.parcel
        with explained(parcel.original):
            return in_a_worker(run, parcel.script, task, *arguments, **how)

    def order_of(self, batch: PlainBatch) -> Order:
        job, vocabulary = batch.job, self.game.blueprint.vocabulary
        return Order(
            batch.rules.settings,
            vocabulary.questions,
            vocabulary.is_cooperative,
            [self.bot_order(player, batch.rules) for player in batch.bots],
            batch.seatings.tolist(),
            job.seed,
            range(job.first_deal, job.first_deal + job.deals),
            job.first_seating,
            self._forcing(batch) if job.forcing_rounds else None,
            vocabulary.lowest_leads,
        )

    def bot_order(self, player: Player, rules: BaseRules) -> BotOrder:
        game, name = self.game, player.strategy.name
        kinds = (number for number, kind in enumerate(game.move_kinds) if kind in player.banned)
        rows = (self._row(take, rules) for take in banned_takes(game, player.banned, rules))
        bot = BotOrder("", {}, player.weights["noise"], frozenset(kinds), frozenset(rows))
        if declared := game.blueprint.declaration.bots.get(name):
            weights = {n: type(w.default)(player.weights[n]) for n, w in declared.weights.items()}
            return replace(bot, function=name, weights=weights)
        if player.model:
            learned = resolve_name(_LEARNER).LearnedPolicy
            return replace(bot, policy=learned(player.model, player.weights["least_odds"]))
        return bot

    def _row(self, take: int, rules: BaseRules) -> tuple[str, str]:
        """Return the table and the row of a move that takes one."""
        table = self.game.takes[self.game.move_kinds[kind_of(take)]].table
        return table, member_names(rules)[table][detail_of(take)]

    def _forcing(self, batch: PlainBatch) -> Forcing:
        bot = batch.bots[batch.job.insisting_bots[0]]
        takes = banned_takes(self.game, [bot.insists_on], batch.rules)
        kinds = [self.game.move_kinds.index(kind) for kind in bot.insists_by] or map(kind_of, takes)
        return Forcing(
            *self._row(takes[0], batch.rules), frozenset(kinds), batch.job.forcing_rounds
        )

    def narrate(
        self, setup: Setup, seating: Seating, seed: int, deal: int, seating_number: int
    ) -> tuple[PlainBatch, PlainStory]:
        deals = range(deal, deal + 1)
        batch = self.batch(setup.rules, [seating], seed, deals, first_seating=seating_number)
        order = self.order_of(batch)
        played, events = self.call(narrating.narrate, order)
        batch.take(played)
        names = [player.name for player in seating]
        return batch, story_of(batch, setup, order, played.placings[0], events, names)

    def dealt(
        self,
        setup: Setup,
        seed: int,
        deal: int,
        seating_number: int,
        on_compile: Callable[[], None],
    ) -> Position:
        self.compile(setup.rules, on_compile)
        return PlainPosition(Deal(self, setup, seed, deal, seating_number))

    def teams_by_seat(self, setup: Setup) -> list[int]:
        seating = [self.game.player(self.game.default_bot)] * setup.rules.players
        return self.play(self.batch(setup.rules, [seating], 1, range(1))).seats["team"][0].tolist()

    def rest(self) -> None:
        if threading.current_thread() is threading.main_thread():  # no other thread can fork
            dismiss()

    def advice_on_speed(self, seconds: float) -> str:
        least, most = PORTS_GAIN
        return (
            f"Our compiled ports play {least} to {most} times as fast, so one might take "
            f"{duration(seconds / most)} to {duration(seconds / least)}. "
            "`balance verify --against` checks that a port is the same game."
        )


def plain_simulator(game: PlainGame, bases: Iterable[str] = ()) -> PlainSimulator:
    return PlainSimulator(game, LEARNED in bases)


@cache
def _digest_of_folder(folder: Path) -> str:
    return digest(b"".join(file.read_bytes() for file in sorted(folder.glob("*.py"))))
