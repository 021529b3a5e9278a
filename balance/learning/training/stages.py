"""A training, stage by stage. Each stage starts from the last one's model and from nothing else,
so a training that was interrupted ends with the same model as one that was not."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from balance.engine.authoring.description import BaseGame
from balance.engine.authoring.features import USUAL_SELF_PLAY
from balance.engine.authoring.outcomes import Cooperative, Payoff, Ranked
from balance.engine.authoring.records import Array
from balance.engine.playing.deals import Deals
from balance.learning.network.model import Model
from balance.learning.training.slopes import Teaching
from balance.learning.training.trainer import Trainer, fixtures_for

STAGES = 10

_FEWEST_GAMES = 8  # the fewest games in a round
_SURVEY_GAMES, _SURVEY_STATES = 50, 2000  # for each number of players
# A stage ends with the mean of the weights in this last part of it. That takes out noise, and the
# circling that self-play shows where the best play mixes its choices.
_AVERAGED = 0.5

# An advised learner is alone in this share of its games with scripted bots. The rest are mixed.
_LONE_SHARE = 0.75
# With over two sides, self-play settles on one of many conventions, and can lose to any other. So
# in this share of an unadvised learner's games, all its opponents have a quirk.
_QUIRKY_SHARE, _LARGEST_QUIRK = 0.7, 24.0


@dataclass(frozen=True)
class Fading:
    """A setting that goes from one value to another in the course of a training."""

    first: float
    last: float

    def at(self, done: float) -> float:
        left = 1 - done
        return self.last + (self.first - self.last) * left * left


_RATE = 2e-3
_UNADVISED_RATE = 5e-3  # an unadvised bot starts from nothing, so it has no good play to lose
_RESTRAINT = Fading(0.12, 0.008)
_CURIOSITY = Fading(0.015, 0.003)
_MARGIN_WEIGHT = Fading(1.0, 0.4)
_VALUE_WEIGHT = 2.0
_ENOUGH_FORESIGHT = 0.5


@dataclass(frozen=True)
class Course:
    """What is to be learned, from how much play."""

    seed: int
    decisions: int
    is_alone: bool  # the bot trains against a fixed table, instead of mostly against itself


class _Scheduler:
    """Makes fixtures: fresh deals, in random cells, with learners in some of the seats."""

    def __init__(self, trainer: Trainer, model: Model, course: Course, stage: int) -> None:
        self._rng = np.random.default_rng([course.seed, stage])
        self._next_deal = stage << 40
        self.players = np.array([lesson.rules.players for lesson in trainer.lessons])
        is_mixing = model.is_advised and not isinstance(trainer.game.outcome, Cooperative)
        # These are shares of each cell's games: those with scripted bots, and with one learner.
        self_play = np.where(self.players > 2, trainer.game.features.self_play, USUAL_SELF_PLAY)
        self._with_bots = (1 - self_play) * is_mixing
        self._lone = np.where(course.is_alone, 1.0, self._with_bots * _LONE_SHARE)
        self._kinds = len(trainer.game.move_kinds)
        is_for_oneself = isinstance(trainer.game.outcome, Ranked | Payoff)
        is_among_itself = not is_mixing and not course.is_alone
        self._has_quirks = is_for_oneself and is_among_itself and self._kinds > 1

    def deal(self, games: int, players: int | None = None) -> Array:
        cells = np.arange(len(self.players))
        cells = cells if players is None else cells[self.players == players]
        fixtures, lots = fixtures_for(games), self._rng.random((4, games))
        fixtures["cell"] = cells[(lots[0] * len(cells)).astype(int)]
        fixtures["deal"] = self._next_deal + np.arange(games)
        self._next_deal += games
        seats = self.players[fixtures["cell"]]
        one, everyone = 1 << (lots[1] * seats).astype(int), (1 << seats) - 1
        some = one | (lots[2] * (everyone + 1)).astype(int)
        is_lone = lots[3] < self._lone[fixtures["cell"]]
        is_mixed = lots[3] < self._with_bots[fixtures["cell"]]
        fixtures["learners"] = np.where(is_lone, one, np.where(is_mixed, some, everyone))
        if self._has_quirks and self.players.max() > 2:
            is_quirky = (self._rng.random(games) < _QUIRKY_SHARE) & (seats > 2)
            fixtures["quirky"] = (everyone ^ one) * is_quirky
            fixtures["quirk"]["kind"] = self._rng.integers(self._kinds, size=games)
            fixtures["quirk"]["bonus"] = self._rng.random(games) * _LARGEST_QUIRK
        return fixtures


@dataclass(frozen=True)
class Surveyed:
    model: Model  # with an input for all that the games showed
    choices: float  # the learners' choices in a game
    typical_margin: float
    foresight: float


def survey(trainer: Trainer, model: Model, course: Course, stage: int) -> Surveyed:
    scheduler = _Scheduler(trainer, model, course, 2 * stage)
    trainer.seat(model, Deals.TRAINING.seed(course.seed))
    by_players, choices, margins = {}, [], []
    for players in sorted(set(scheduler.players.tolist())):
        length = max(1.0, trainer.play(scheduler.deal(_SURVEY_GAMES, players))["moves"].mean())
        games = max(_SURVEY_GAMES, int(trainer.survey_moves / length))
        watched = trainer.watch(scheduler.deal(games, players), int(games * length), _SURVEY_STATES)
        scores = watched.fixtures["scores"][:, :players].astype(np.int64)
        leads = players * scores - scores.sum(axis=1, keepdims=True)
        by_players[players] = watched
        choices.append(watched.fixtures["choices"].sum() / games)
        margins.append(abs(leads).sum() / leads.size / max(1, players - 1))
    model = trainer.widened(model, by_players, course.seed)
    foresight = min(watched.foresight for watched in by_players.values())
    margin = max(sum(margins) / len(margins), 0.5)
    return Surveyed(model, sum(choices) / len(choices), margin, foresight)


def _teaching(game: BaseGame, typical_margin: float, foresight: float = 1.0) -> Teaching:
    """The bot goes by its own next guess only if its last guesses foresee the results."""
    teaching = Teaching()
    teaching.typical_margin, teaching.typical_gain = typical_margin, 0.2
    teaching.patience = game.features.patience if foresight >= _ENOUGH_FORESIGHT else 1.0
    teaching.value_weight = _VALUE_WEIGHT
    return teaching


def practise(trainer: Trainer, fixtures: Array) -> None:
    """Learn from just these games, in rounds of the usual size. It is for timing."""
    teaching, first, games = _teaching(trainer.game, 1.0), 0, _FEWEST_GAMES
    while len(part := fixtures[first : first + games]):
        trainer.improve(part, teaching, _RATE / 100)
        first += games
        games = max(
            _FEWEST_GAMES, trainer.round_decisions * games // max(games, int(part["choices"].sum()))
        )


def train_stage(
    trainer: Trainer, model: Model, course: Course, stage: int, tell: Callable[[int, float], None]
) -> tuple[Model, int]:
    """Train for one stage, and return the model and the games that it took.

    `tell` hears of the stage's games so far, and of the share of the course that is done.
    """
    found = survey(trainer, model, course, stage)
    scheduler = _Scheduler(trainer, model, course, 2 * stage + 1)
    trainer.seat(found.model, Deals.TRAINING.seed(course.seed))
    teaching = _teaching(trainer.game, found.typical_margin, found.foresight)
    choices = max(found.choices, 1.0)
    top_rate = _RATE if model.is_advised else _UNADVISED_RATE
    games = decisions = rounds = 0
    while decisions < course.decisions / STAGES:
        done, rounds = stage / STAGES + decisions / course.decisions, rounds + 1
        teaching.restraint, teaching.curiosity = _RESTRAINT.at(done), _CURIOSITY.at(done)
        teaching.margin_weight = trainer.game.features.margin_weight * _MARGIN_WEIGHT.at(done)
        fixtures = scheduler.deal(max(_FEWEST_GAMES, int(trainer.round_decisions / choices)))
        rate = top_rate * (1.03 - done) * min(1, rounds / trainer.warm_up_rounds)
        gain = trainer.improve(fixtures, teaching, rate)
        teaching.typical_gain += (max(gain, 0.01) - teaching.typical_gain) / min(rounds, 20)
        made = max(int(fixtures["choices"].sum()), len(fixtures))
        choices += (made / len(fixtures) - choices) / 20
        games, decisions = games + len(fixtures), decisions + made
        if decisions > (1 - _AVERAGED) * course.decisions / STAGES and rounds % 8 == 0:
            trainer.remember()
        tell(games, min(done, 1.0))
    looks_ahead = trainer.game.features.look_ahead and isinstance(trainer.game.outcome, Ranked)
    margin = round(float(found.typical_margin), 3) if looks_ahead else 0.0
    return replace(trainer.model, typical_margin=margin), games
