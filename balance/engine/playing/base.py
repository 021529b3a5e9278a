"""What the executor needs of a simulator and of a batch, whatever kind of game they play."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from pkgutil import resolve_name
from typing import Any, Generic, TypeVar

from balance.engine.authoring.base import BaseRules
from balance.engine.authoring.bots import Player
from balance.engine.authoring.description import BaseGame, Setup
from balance.engine.authoring.records import Array
from balance.engine.authoring.story import BaseStory
from balance.engine.playing.loop import Job
from balance.engine.playing.position import Position

Seating = Sequence[Player]


@dataclass
class BaseBatch:
    """Some consecutive deals, each in every seating: the order, and then its results."""

    work: Any  # a record with the field `job`
    seatings: Array  # (seating, seat): an index of the batch's bots

    @property
    def job(self) -> Job:
        return self.work.job

    @property
    def games(self) -> Array:
        """The rows of the deals that were played whole."""
        raise NotImplementedError

    @property
    def seats(self) -> Array:
        """The seats' rows, shaped (game, seat)."""
        raise NotImplementedError

    @property
    def tallies(self) -> Array:
        """The tallies of each group of deals."""
        raise NotImplementedError

    @property
    def rounds_in_play(self) -> Array:
        """Each game's length, in the rounds by which a forced move is timed."""
        return self.games["rounds"]

    @property
    def wider_game(self) -> BaseGame | None:
        """The game with the measures of these rows, if it did not list them all before."""
        return None

    def digests(self) -> list[str]:
        """Return hashes of all that decides the games, apart from the code."""
        raise NotImplementedError


AnyBatch = TypeVar("AnyBatch", bound=BaseBatch)


class BaseSimulator(Generic[AnyBatch]):
    """Plays batches of one game. Threads can share it."""

    game: BaseGame
    general_bots: tuple[str, ...] = ()  # those among `search` and `learned` that it can seat

    def fingerprint(self) -> dict[str, str]:
        """Return a hash of each part of the code that plays. The first is of the rules."""
        raise NotImplementedError

    def calls_foreign_code(self) -> bool:
        """Return whether the game calls anything that `fingerprint` cannot read, such as C."""
        return False

    def bot_digest(self, player: Player, rules: BaseRules) -> str:
        """Return a hash of a bot's weights, bans and model, and of what it prepares."""
        raise NotImplementedError

    def batch(
        self,
        rules: BaseRules,
        seatings: Sequence[Seating],
        seed: int,
        deals: range,
        *,
        first_seating: int = 0,
    ) -> AnyBatch:
        raise NotImplementedError

    def rollout_batch(
        self, rules: BaseRules, seating: Seating, seed: int, deals: range, stages: Sequence[int]
    ) -> AnyBatch:
        """Make a batch with each deal's game, and a rollout from each stage, in per cent of its
        moves.
        """
        batch = self.batch(rules, [seating] * (1 + len(stages)), seed, deals)
        batch.job.has_rollouts = True
        batch.job.rollout_stages[: len(stages)] = stages
        return batch

    def forced_batch(
        self,
        rules: BaseRules,
        seatings: Sequence[Seating],
        seed: int,
        deals: range,
        component: str,
        rounds: int,
        kinds: tuple[str, ...] = (),
    ) -> AnyBatch:
        """Make a batch in whose seating N, seat N has to take the component, `TABLE.ROW`, once.

        It does so at its first chance from a random one of the first `rounds` on, and by
        one of these `kinds` of move if any are given.
        """
        insisting = {
            id(bot): replace(bot, insists_on=component, insists_by=kinds)
            for seating in seatings
            for bot in seating
        }
        stand_ins = [insisting[id(seating[seat])] for seat, seating in enumerate(seatings)]
        batch = self.batch(rules, [*seatings, stand_ins], seed, deals)
        batch.job.forcing_rounds = rounds
        batch.job.insisting_bots[: len(stand_ins)] = batch.seatings[-1]
        return replace(batch, seatings=batch.seatings[:-1])

    def compile(self, rules: BaseRules, on_compile: Callable[[], None] = lambda: None) -> None:
        """Get ready to play, calling `on_compile` first if anything has to be compiled."""

    def compile_rules(self, rules: BaseRules) -> None:
        """Put the rules' kernels into the cache, while another process does so with the bots'."""

    def compile_bots(self, rules: BaseRules) -> None:
        """Put the bots' kernels into the cache, while another process does so with the rules'."""

    def play(self, batch: AnyBatch) -> AnyBatch:
        """Play a batch, and let other threads run meanwhile."""
        raise NotImplementedError

    def play_with_traceback(self, batch: AnyBatch) -> AnyBatch:
        """Play a batch so that an error names its line in the game's code."""
        return self.play(batch)

    def narrate(
        self, setup: Setup, seating: Seating, seed: int, deal: int, seating_number: int
    ) -> tuple[AnyBatch, BaseStory]:
        """Play one game, and return its rows and its story."""
        raise NotImplementedError

    def dealt(
        self,
        setup: Setup,
        seed: int,
        deal: int,
        seating_number: int,
        on_compile: Callable[[], None],
    ) -> Position:
        """Return the first position of one game, from which it can be played move by move."""
        raise NotImplementedError

    def teams_by_seat(self, setup: Setup) -> list[int]:
        """Return each seat's team in the first deal of a game of teams."""
        raise NotImplementedError

    def rest(self) -> None:
        """End any idle threads and processes of its own, which would keep this one from forking."""

    def advice_on_speed(self, seconds: float) -> str:
        """Say how a run that will take so long could be much shorter, if it could."""
        return ""


AnySimulator = BaseSimulator[Any]


def simulator_for(game: BaseGame, bases: Iterable[str] = ()) -> AnySimulator:
    """Return the shared simulator that can seat the built-in bots named `bases`."""
    return resolve_name(game.SIMULATOR)(game, bases)
