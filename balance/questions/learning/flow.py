"""`learn` from start to end: train, watch the bot's habits, and then play the study with it."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from balance.engine.authoring.bots import LEARNED, Player
from balance.errors import InputError
from balance.experiments.main_run import introduce, play_ready
from balance.experiments.models import is_learner, seated, try_untrained, with_models
from balance.learning.curriculum import Curriculum, self_play
from balance.learning.habits import habits
from balance.learning.network.model import Model
from balance.learning.records import Learning
from balance.learning.settings import LearnSpec
from balance.learning.teaching import finished_model, trained_model, yardstick
from balance.learning.training.growing import blank_model
from balance.learning.training.trainer import Lesson
from balance.questions.learning.cells import exploited, in_self_play
from balance.runs.claiming import check_before_training
from balance.runs.describing import describe_study
from balance.runs.options import RunOptions
from balance.runs.store import Store
from balance.runs.trial import try_plugins
from balance.study import Study
from balance.study.designs import line_up
from balance.study.flags import command_for
from balance.views import RunView, nearest_to_four
from balance.words import listed

EXPLOITER = "exploiter"


@contextmanager
def play(study: Study, options: RunOptions, **flags: Any) -> Iterator[Store]:
    """Train a learned bot unless its model is at hand, and then play the study with it.

    The study's seed is also the training's. No game of the report is one that the bot learned on.
    """
    game, asked = study.game, {name: value for name, value in flags.items() if value is not None}
    game.require(LEARNED, "learn")
    if not is_learner(game, game.player(LEARNED)):
        raise InputError(f"{game.title} has a bot of its own called {LEARNED}; rename that one")
    if study.robust:
        raise InputError("learn takes a study without robust")
    command = command_for(study.source.given, {**study.source.overrides, **asked}, "learn")
    is_exploiting = bool(asked.pop("exploit", False))
    settings = LearnSpec.checked(study.learn.model_dump() | asked)
    introduce(study, options.progress)
    prepare = _against_the_table if is_exploiting else _against_itself
    study, curriculum, name = prepare(replace(study, command=command), options, settings)
    if finished_model(curriculum) is None:
        untrained = seated(study, blank_model(game, curriculum.is_advised, curriculum.seed))
        if request := options.request(study, "learned.npz"):
            check_before_training(request, describe_study(untrained))
        try_untrained(study, curriculum, options)
    model = trained_model(curriculum, options.jobs, options.progress)
    study = seated(study, model)
    try_plugins(study, options.progress)
    learning = _described(study, curriculum, model, name)
    with play_ready(study, options) as store:
        store.manifest.learning = learning
        store.save_manifest()
        yield store


def _against_itself(
    study: Study, options: RunOptions, settings: LearnSpec
) -> tuple[Study, Curriculum, str]:
    """Prepare training by self-play, and return the study, the curriculum and the bot's name.

    The learned bot is compared with the study's first scripted bot, or else with the default one.
    """
    game = study.game
    scripted = [bot for bot in line_up(study) if not is_learner(game, bot)]
    rival = scripted[0] if scripted else game.player(game.default_bot)
    rules = [cell.setup.rules for cell in study.cells]
    curriculum = self_play(game, rules, settings, study.seed)
    return in_self_play(study, game.player(LEARNED), rival), curriculum, LEARNED


def _against_the_table(
    study: Study, options: RunOptions, settings: LearnSpec
) -> tuple[Study, Curriculum, str]:
    exploiter = study.game.player(LEARNED, EXPLOITER, weights={"least_odds": 1})
    exploited(study, exploiter)  # to refuse a table before its own bots are trained
    study = with_models(study, options)
    lessons = [Lesson(cell.setup.rules, table) for cell in study.cells for table in cell.seatings]
    curriculum = Curriculum(study.game, lessons, settings, study.seed, is_alone=True)
    named = replace(study, name=f"{study.name}-exploit")
    return exploited(named, exploiter), curriculum, EXPLOITER


def _described(study: Study, curriculum: Curriculum, model: Model, name: str) -> Learning:
    """Describe the learned bot's training and habits for the report.

    The habits are measured in the first added cell at the number of players nearest to four.
    """
    added = [cell for cell in study.cells if cell.purpose]
    players = nearest_to_four(cell.players for cell in added)
    match = next(cell for cell in added if cell.players == players)
    parent = (match.purpose or {})["parent"]
    others: list[Player] = list(study.cells[parent].seatings[0])
    if not curriculum.is_alone:
        rival = next(bot for seating in match.seatings for bot in seating if bot.name != name)
        others = [rival] * match.players
    found, games = habits(study.game, Lesson(match.setup.rules, others), model, study.seed)
    return Learning(
        bot=name,
        is_advised=model.is_advised,
        is_exploiting=curriculum.is_alone,
        training=model.training,
        yardstick=yardstick(curriculum),
        compared_with=listed(list(dict.fromkeys(bot.name for bot in others)), "or"),
        compared_in=parent,
        compared_games=games,
        habits=found,
    )


def model_content(study: Study, store: Store, view: RunView) -> bytes:
    manifest = store.manifest
    assert manifest.learning
    return manifest.models[manifest.bots[manifest.learning.bot].model].to_bytes()
