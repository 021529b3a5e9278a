"""A whole training: its length, its checkpoints, and what it says on the way."""

import math
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path
from typing import Any

from joblib import cpu_count

from balance.engine import Cooperative, Features, Ranked
from balance.engine.authoring.bots import LEARNED
from balance.engine.authoring.description import BaseGame
from balance.engine.compiler.fingerprint import digest
from balance.engine.playing.base import simulator_for
from balance.engine.playing.digests import bots_digest, rules_digest
from balance.learning import network, training
from balance.learning.curriculum import Curriculum
from balance.learning.model_cache import ModelCache, shipped_models
from balance.learning.network.model import Checkpoint, Model, Training
from balance.learning.progress import TrainingProgress
from balance.learning.training.contests import Contests, contested, mean_and_error
from balance.learning.training.growing import blank_model
from balance.learning.training.stages import STAGES, Course, survey, train_stage
from balance.learning.training.trainer import Lesson, Trainer, trainer_class
from balance.plugins.fingerprint import fingerprint
from balance.system.pace import Pace
from balance.words import counted, duration, listed, percent

_DECISIONS_FOR_A_ROW, _MOST_DECISIONS = 220_000, 250_000_000  # where the game names no number
_HEAD_START = 0.15  # the part of a whole training that it takes to adapt a model to one more cell
# A contest's share of a stage's games, and its fewest and most games
_CONTEST_SHARE, _CONTEST_GAMES = 0.03, (200, 50_000)
_DONE = "done"


def start_of(curriculum: Curriculum) -> Model | None:
    """Return the model that the training adapts, if there is one.

    Other seeds take other shipped ones.
    """
    if curriculum.start:
        return curriculum.start
    shipped = [] if curriculum.settings.fresh else shipped_models(curriculum.game)
    shipped = [model for model in shipped if model.is_advised == curriculum.is_advised]
    return shipped[(curriculum.seed - 1) % len(shipped)] if shipped else None


def model_cache_for(curriculum: Curriculum) -> ModelCache:
    """Return a training's model cache, whose name covers all that the model depends on."""
    game, start = curriculum.game, start_of(curriculum)
    code = fingerprint(simulator_for(game, [LEARNED]))
    packages = (Path(package.__path__[0]) for package in (network, training))
    files = [Path(__file__), *(file for folder in packages for file in sorted(folder.glob("*.py")))]
    parts = (
        (game.name, game.version, game.training_decisions, _plain_settings(game.features)),
        (
            code,
            trainer_class(game).seen(game),
            [digest(file.read_bytes()) for file in files],
        ),
        (curriculum.seed, curriculum.settings, curriculum.is_alone, start and start.digest),
        [_identity(game, lesson) for lesson in curriculum.lessons],
    )
    return ModelCache(game, digest(repr(parts).encode()))


def _plain_settings(features: Features) -> list[Any]:
    """Return the features' settings without their kernels, which are in the fingerprint."""
    return [value for value in vars(features).values() if not callable(value)]


def _identity(game: BaseGame, lesson: Lesson) -> tuple[str, str]:
    """Return the hashes of a lesson's rules, and of its bots.

    The learner's record has its adviser's.
    """
    bots = [game.player(LEARNED, banned=lesson.banned), *lesson.others]
    simulator = simulator_for(game, [bot.strategy.name for bot in bots])
    return rules_digest(lesson.rules), bots_digest(simulator, lesson.rules, bots)


def finished_model(curriculum: Curriculum) -> Model | None:
    return model_cache_for(curriculum).get(_DONE)


def trained_model(curriculum: Curriculum, jobs: int | None, progress: TrainingProgress) -> Model:
    """Return the model from the cache, or else train it now, going on from any checkpoint."""
    cache, threads = model_cache_for(curriculum), jobs or cpu_count()
    with cache.held(progress):
        if model := cache.get(_DONE):
            return model
        with ThreadPoolExecutor(threads) as pool:
            trainer = trainer_class(curriculum.game)(
                curriculum.game, curriculum.lessons, pool, threads
            )
            try:
                model = _Training(curriculum, trainer, pool, cache, progress).run()
            finally:
                progress.stop()
        cache.put(_DONE, model)
        cache.keep_only(_DONE)
        return model


class _Training:
    """One training in progress.

    The latest model carries the record of the training so far. The best may be an older one.
    """

    def __init__(
        self,
        curriculum: Curriculum,
        trainer: Trainer,
        pool: ThreadPoolExecutor,
        cache: ModelCache,
        progress: TrainingProgress,
    ) -> None:
        self._curriculum, self._trainer, self._pool = curriculum, trainer, pool
        self._cache, self._progress = cache, progress
        self._has_said_compiling = self._has_said_length = False
        self._pace = Pace(1.0)  # the pace at which the training's share that is done grows

    def run(self) -> Model:
        curriculum, progress = self._curriculum, self._progress
        self._trainer.compile(self._say_compiling)
        self._contests(1).compile(self._say_compiling)
        latest, best = self._resumed() or 2 * (self._first_model(),)
        course = Course(curriculum.seed, latest.training.decisions, curriculum.is_alone)
        first = len(latest.training.curve)
        began = time.monotonic()
        for stage in range(first, STAGES):
            self._games_before = latest.training.curve[-1].games if stage else 0
            latest, games = train_stage(self._trainer, latest, course, stage, self._tell)
            latest = self._checked(latest, best, games)
            point = latest.training.curve[-1]
            best = latest if point.is_kept else best
            self._cache.put(f"stage-{stage + 1}", latest)
            progress.notice(
                f"Checkpoint {stage + 1} of {STAGES}: after {counted(point.games, 'game')} it wins "
                f"{percent(point.wins)} {yardstick(curriculum)}."
            )
        progress.notice(f"Trained in {duration(time.monotonic() - began)}.")
        return replace(best, training=latest.training)

    def _resumed(self) -> tuple[Model, Model] | None:
        for stages in range(STAGES, 0, -1):
            if latest := self._cache.get(f"stage-{stages}"):
                kept = [n for n, point in enumerate(latest.training.curve, 1) if point.is_kept]
                if best := self._cache.get(f"stage-{kept[-1]}") if kept else self._first_model():
                    self._progress.notice(f"Going on from checkpoint {stages} of {STAGES}.")
                    return latest, best
        return None

    def _first_model(self) -> Model:
        curriculum, start = self._curriculum, start_of(self._curriculum)
        game, seed = curriculum.game, curriculum.seed
        model = start or blank_model(game, curriculum.is_advised, seed)
        model = survey(self._trainer, model, Course(seed, 0, curriculum.is_alone), STAGES).model
        rows = sum(inputs.rows for inputs in model.inputs.values())
        decisions = game.training_decisions or min(rows * _DECISIONS_FOR_A_ROW, _MOST_DECISIONS)
        share = min(1.0, _HEAD_START * math.sqrt(len(curriculum.rule_keys))) if start else 1.0
        record = Training(
            rules=curriculum.rule_keys,
            seed=seed,
            started_from=start.digest if start else "",
            decisions=max(STAGES, round(decisions * share * curriculum.settings.effort)),
        )
        return replace(model, training=record)

    def _contests(self, games: int) -> Contests:
        curriculum = self._curriculum
        return Contests(curriculum.game, curriculum.lessons, self._pool, curriculum.seed, games)

    def _checked(self, latest: Model, best: Model, games: int) -> Model:
        """Measure the latest model, and return it with this checkpoint added to its record."""
        fewest, most = _CONTEST_GAMES
        contests = self._contests(min(max(round(_CONTEST_SHARE * games), fewest), most))
        results = contests.wins(latest)
        wins, error = mean_and_error(results)
        point = Checkpoint(
            games=self._games_before + games,
            wins=wins,
            error=error,
            played=len(results),
            is_kept=not contests.is_surely_worse(latest, best, not self._curriculum.is_alone),
        )
        curve = (*latest.training.curve, point)
        return replace(latest, training=latest.training.model_copy(update={"curve": curve}))

    def _say_compiling(self) -> None:
        if not self._has_said_compiling:
            self._has_said_compiling = True
            self._progress.compiling(f"the learned bot for {self._curriculum.game.title}")

    def _tell(self, games: int, done: float) -> None:
        seconds = None if self._has_said_length else self._pace.seconds_left(done)
        if seconds is not None:
            self._has_said_length = True
            left = duration(seconds * (1 + 4 * _CONTEST_SHARE))
            self._progress.notice(
                f"Training will take about {left} more. If it is interrupted, it goes on from its "
                "last checkpoint."
            )
        self._progress.trained(self._games_before + games, done)


def yardstick(curriculum: Curriculum) -> str:
    """Say where a checkpoint's share of the wins was measured, to end a sentence with."""
    looks_ahead = curriculum.game.features.look_ahead and curriculum.is_advised
    manner = "at first sight " if looks_ahead else ""
    if isinstance(curriculum.game.outcome, Cooperative):
        return f"of its games {manner}".strip()
    bots = dict.fromkeys(bot.name for lesson in curriculum.lessons for bot in lesson.others)
    chosen, against = contested(curriculum.lessons), f"{manner}against {listed(list(bots))}"
    if not isinstance(curriculum.game.outcome, Ranked):
        return against
    return f"{against} ({percent(len(chosen) / sum(one.rules.players for one in chosen))} is fair)"
