"""The work that is timed: the same deals every time, with every measure recorded."""

import zlib
from collections.abc import Callable, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, cast

from balance.engine.authoring.bots import LEARNED, RANDOM, SEARCH
from balance.engine.authoring.description import BaseGame
from balance.engine.playing.base import BaseBatch
from balance.errors import InputError
from balance.experiments.models import is_learner, with_models
from balance.games import game_names, template_names
from balance.learning.model_cache import shipped_models
from balance.learning.training.stages import practise
from balance.learning.training.trainer import Lesson, fixtures_for, trainer_class
from balance.plain.batch import PlainBatch
from balance.plain.definition import PlainGame
from balance.plain.playing.bare import play_bare
from balance.plain.simulator import PlainSimulator
from balance.plugins import game_with, games_of
from balance.runs.options import RunOptions
from balance.starters.python import PYTHON, PYTHON_SCRIPT
from balance.study import Study, load_study
from balance.study.spec import game_in, read_plugins

USUAL_PLAYERS = 4
_SEARCH_IS_SLOWER = 500  # `search` plays this many times fewer games
_LEARNED_IS_SLOWER = 4


@dataclass(frozen=True)
class Sample:
    """Some work, ready to be timed."""

    tasks: Sequence[Callable[[], Any]]  # these run side by side
    copies: int  # how many times the tasks together do the work
    outcomes: Callable[[], set[tuple[str, int]]]  # afterwards: a checksum, and the decisions


@dataclass(frozen=True)
class Work:
    bot: str
    study: Study
    starter: str = ""  # the name by which `balance init` copies the game's code, if it does

    @property
    def players(self) -> int:
        return self.study.cells[0].players

    @property
    def name(self) -> str:
        return f"{self.study.game.name}, {self.players} players, {self.bot}"

    def batch(self) -> BaseBatch:
        cell, study = self.study.cells[0], self.study
        return study.simulator.batch(
            cell.setup.rules, cell.seatings, study.seed, range(study.games)
        )

    def sample(self, threads: int, pool: Executor) -> Sample:
        """Prepare a sample in which each thread plays all of the work."""
        batches = [self.batch() for _ in range(threads)]
        tasks = [partial(self.study.simulator.play, batch) for batch in batches]
        return Sample(tasks, threads, lambda: {(checksum(b), b.job.decisions) for b in batches})


@dataclass(frozen=True)
class TrainingWork(Work):
    """The learned bot's self-play, with its learning from those games."""

    @property
    def name(self) -> str:
        return f"{self.study.game.name}, {self.players} players, training"

    def sample(self, threads: int, pool: Executor) -> Sample:
        """Prepare a sample in which the threads share the work, as in a real training."""
        study, cell = self.study, self.study.cells[0]
        others = [study.game.player(study.game.default_bot)] * self.players
        trainer = trainer_class(study.game)(
            study.game, [Lesson(cell.setup.rules, others)], pool, threads
        )
        trainer.compile()  # finding the compiled loop is no part of the work
        trainer.seat(cell.seatings[0][0].model, study.seed)
        fixtures = fixtures_for(study.games)
        fixtures["deal"], fixtures["learners"] = range(study.games), (1 << self.players) - 1
        tasks = [partial(practise, trainer, fixtures)]
        return Sample(tasks, 1, lambda: {(trainer.model.digest[:8], int(fixtures["moves"].sum()))})


@dataclass(frozen=True)
class BareWork(Work):
    """A plain game's function in a loop of its own. The toolkit's cost is what `random` adds."""

    @property
    def name(self) -> str:
        return f"{self.study.game.name}, {self.players} players, bare function"

    def sample(self, threads: int, pool: Executor) -> Sample:
        simulator, outcomes = self.study.simulator, set()
        assert isinstance(simulator, PlainSimulator)
        order = simulator.order_of(cast("PlainBatch", self.batch()))
        tasks = [lambda: outcomes.add(simulator.call(play_bare, order))] * threads
        return Sample(tasks, threads, lambda: outcomes)


def work_for(game: BaseGame, bot: str, players: int, plugins: Sequence[str]) -> Work:
    """Return a bot's work: self-play, except that `search` sits alone among default bots."""
    keys = {"players": players, "games": game.bench_games, "bots": [bot], "plugins": plugins}
    if bot == SEARCH:
        keys["bots"] = [bot] + [game.default_bot] * (players - 1)
        keys |= {"fixed_seats": True, "games": -(-game.bench_games // _SEARCH_IS_SLOWER)}
    if is_learner(game, game.player(bot)):
        keys["games"] = -(-game.bench_games // _LEARNED_IS_SLOWER)
    return Work(bot, load_study(game.name, keys))


def ready(work: Work, options: RunOptions) -> Work:
    """Return the work ready to be timed, with a model for the learned bot."""
    return replace(work, study=with_models(work.study, options))


def chosen_work(
    games: Sequence[str], bots: Sequence[str], players: int | None, plugins: Sequence[str]
) -> list[Work]:
    """Choose the work to time.

    The default is every game and template, with its main bots and four players or the nearest
    count.
    """
    common, work = read_plugins(plugins), list[Work]()
    for given in games or [*game_names(), *template_names(), PYTHON, *games_of(common)]:
        name, files = game_in(str(PYTHON_SCRIPT) if given == PYTHON else given, common)
        game = game_with(name, files)
        if any(one.study.game.name == name and one.study.game is not game for one in work):
            raise InputError(f"two of these games are called {name}; time them one by one")
        starter = given if given == PYTHON or not files else ""
        usual = min(max(USUAL_PLAYERS, game.players[0]), game.players[1])
        for bot in bots or _main_bots(game):
            study = work_for(game, bot, players or usual, [file.name for file in files]).study
            work.append(Work(bot, study, starter))
            if is_learner(game, game.player(bot)):
                work.append(TrainingWork(bot, study))
            if bot == RANDOM.name and isinstance(game, PlainGame):
                work.append(BareWork(bot, study))
    return list({one.name: one for one in work}.values())


def _main_bots(game: BaseGame) -> list[str]:
    """Pick one bot for each policy, so no styles, and `learned` where it needs no training."""
    by_policy = {}
    for strategy in reversed(game.own_strategies.values()):
        by_policy[strategy.policy] = strategy.name
    main = {*by_policy.values(), game.default_bot}
    learned = [LEARNED] if shipped_models(game) and LEARNED not in game.own_strategies else []
    return [name for name in game.own_strategies if name in main] + learned


def checksum(batch: BaseBatch) -> str:
    """Hash every game's and seat's row, every tally, and the count of decisions."""
    total = zlib.crc32(str(batch.job.decisions).encode())
    for rows in (batch.games, batch.seats, batch.tallies):
        total = zlib.crc32(rows.tobytes(), total)
    return f"{total:08x}"
