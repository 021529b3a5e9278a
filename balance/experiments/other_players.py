"""Playing cells again with other bots: a casual one, the scripted styles, and learned ones."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from balance.engine.authoring.bots import LEARNED, Player
from balance.learning.curriculum import self_play, was_trained_on
from balance.learning.model_cache import has_trainings, shipped_models
from balance.learning.network.model import Model
from balance.learning.teaching import finished_model
from balance.study import Cell, Study
from balance.study.designs import Added, line_up, scripted_bots

MISTAKES = 0.05  # the share of a careless player's moves that are random
_SEEDS = (1, 2, 3)  # of the trainings that it looks for in the cache


def played_by(bot: Player, cells: Sequence[Cell]) -> tuple[Cell, ...]:
    """Return the cells with this bot in every seat."""
    return tuple(replace(cell, seatings=((bot,) * cell.players,)) for cell in cells)


def in_self_play(bots: Sequence[Player], players: int) -> Iterator[Added]:
    """Give a cell to add for each bot, in which it takes every seat."""
    return (Added(f"all {bot.name}", [[bot] * players], "robust", (bot,)) for bot in bots)


def other_players(study: Study) -> list[Player]:
    """Return the bots to try, without the study's own and those that --robust seats."""
    game, own = study.game, line_up(study)
    scripted = [] if study.robust else [bot for bot in scripted_bots(study) if bot.strategy.policy]
    usual = own[0] if len(own) == 1 and own[0].strategy.name in game.own_strategies else None
    usual = usual if usual and usual.strategy.policy else game.player(game.default_bot)
    careless = []
    if usual.strategy.policy and usual.weights["noise"] < MISTAKES:
        weights = {**usual.weights, "noise": MISTAKES}
        careless.append(replace(usual, name=f"{usual.name} with mistakes", weights=weights))
    others = [*careless, *scripted, *_learned_bots(study)]
    taken = own if len(own) == 1 else []
    others = [bot for bot in others if not any(_plays_alike(bot, one) for one in taken)]
    return [bot for bot in others if study.bots.get(bot.name, bot) == bot]


def _plays_alike(one: Player, other: Player) -> bool:
    if one.model or other.model:
        return bool(one.model and other.model and one.model.digest == other.model.digest)
    return one == other


def _learned_bots(study: Study) -> Iterator[Player]:
    """Give the models that were trained for this very study, or else the shipped ones."""
    game = study.game
    if LEARNED in game.own_strategies:
        return
    models: dict[int, Model] = {model.training.seed: model for model in shipped_models(game)}
    rules = [cell.setup.rules for cell in study.cells if cell.purpose is None]
    for seed in _SEEDS if has_trainings(game) else ():
        if model := finished_model(self_play(game, rules, study.learn, seed)):
            models[seed] = model
    for seed, model in sorted(models.items()):
        yield replace(game.player(LEARNED, f"{LEARNED} {seed}"), model=model)


def can_play(study: Study, bot: Player, cell: Cell) -> bool:
    """A learned bot plays only the rules that it was trained on."""
    return not bot.model or was_trained_on(bot.model, study.game, cell.setup.rules)
