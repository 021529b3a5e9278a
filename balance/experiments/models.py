"""Giving each `learned` bot of a study a model that fits its rules."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

from balance.engine import BaseRules
from balance.engine.authoring.bots import LEARNED, Player
from balance.engine.authoring.description import BaseGame
from balance.learning.curriculum import Curriculum, self_play
from balance.learning.model_cache import shipped_models
from balance.learning.network.model import Model
from balance.learning.settings import LearnSpec
from balance.learning.teaching import finished_model, start_of, trained_model
from balance.learning.training.growing import blank_model
from balance.runs.options import RunOptions
from balance.runs.trial import try_plugins
from balance.study import Study
from balance.words import counted


def with_models(study: Study, options: RunOptions, more_rules: Sequence[BaseRules] = ()) -> Study:
    """Return the study with a model for each learned bot that lacks one.

    One model serves all the study's cells, and `more_rules`. It is trained if none fits.
    """
    game, progress = study.game, options.progress
    rules = [cell.setup.rules for cell in study.cells if _learners(game, cell.seatings)]
    learners = _learners(game, (seating for cell in study.cells for seating in cell.seatings))
    if not learners:
        return study
    curriculum = self_play(game, [*rules, *more_rules], study.learn)
    for bot in learners:
        if bot.model and not curriculum.is_covered_by(bot.model):
            progress.notice(f"Note: {bot.name} plays with a model that was trained on other rules.")
    if all(bot.model for bot in learners):
        return study
    model = model_for(curriculum, options, lambda: try_untrained(study, curriculum, options))
    return seated(study, model)


def model_for(
    curriculum: Curriculum, options: RunOptions, before_training: Callable[[], None] = lambda: None
) -> Model:
    if model := model_at_hand(curriculum):
        return model
    before_training()
    how = "adapts its shipped model" if start_of(curriculum) else "teaches itself"
    options.progress.notice(
        f"No model fits these rules yet, so the learned bot {how}, under "
        f"{counted(len(curriculum.lessons), 'set')} of rules. Later runs take it from the cache."
    )
    return trained_model(curriculum, options.jobs, options.progress)


def model_at_hand(curriculum: Curriculum) -> Model | None:
    """A study that sets anything under `[learn]` asks for a training of its own."""
    shipped = shipped_models(curriculum.game) if curriculum.settings == LearnSpec() else []
    if shipped and curriculum.is_covered_by(shipped[0]):
        return shipped[0]
    return finished_model(curriculum)


def try_untrained(study: Study, curriculum: Curriculum, options: RunOptions) -> None:
    """Give the study's plugins their trial with an untrained model.

    Training checks no index, so the trial must come before it.
    """
    untrained = blank_model(study.game, curriculum.is_advised, curriculum.seed)
    try_plugins(seated(study, untrained), options.progress)


def seated(study: Study, model: Model) -> Study:
    """The learned bots that have no model get this one."""
    given: dict[str, Player] = {}

    def with_model(bot: Player) -> Player:
        if bot.model or not is_learner(study.game, bot):
            return bot
        return given.setdefault(bot.name, replace(bot, model=model))

    tables = {id(cell.seatings): cell.seatings for cell in study.cells}
    filled = {key: tuple(tuple(map(with_model, s)) for s in table) for key, table in tables.items()}
    cells = tuple(replace(cell, seatings=filled[id(cell.seatings)]) for cell in study.cells)
    return replace(study, cells=cells, bots={n: with_model(bot) for n, bot in study.bots.items()})


def is_learner(game: BaseGame, bot: Player) -> bool:
    return bot.strategy.name == LEARNED and LEARNED not in game.own_strategies


def _learners(game: BaseGame, seatings: Iterable[Sequence[Player]]) -> list[Player]:
    bots = {bot.name: bot for seating in seatings for bot in seating}
    return [bot for bot in bots.values() if is_learner(game, bot)]
