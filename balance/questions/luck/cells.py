"""A ladder of stronger and weaker bots, and each deal played twice."""

from collections.abc import Iterator
from dataclasses import replace

from balance.engine.authoring.bots import SEARCH
from balance.engine.authoring.description import CHOICES
from balance.errors import InputError
from balance.study import Study
from balance.study.designs import Added, alone, single_bot

NOISE_LADDER = (0.02, 0.05, 0.1, 0.2, 0.5, 1.0)
_SEARCH_EFFORT = 2  # a budget gets the study's games times this, over the budget
REPEATS = 2  # of each deal, with other whims


def ladder_and_repeats(study: Study, players: int) -> Iterator[Added]:
    bot = single_bot(study, "luck")
    study.game.require(CHOICES, "luck")
    if "budgets" in {**study.source.keys, **study.source.overrides} and study.budgets:
        study.game.require(SEARCH, "a budget of the search bot")
    budgets = () if study.game.lacks(SEARCH) else study.budgets
    if study.precision and budgets:
        raise InputError("search is too slow for a precision; leave it out with --budgets none")
    yield Added("repeated deals", [[bot] * players] * REPEATS, "repeat", (bot,))
    for budget in sorted(budgets, reverse=True):
        step, usual = f"budget={budget}", study.bots.get(SEARCH) or study.game.player(SEARCH)
        # The search plays out with the default bot, so it inherits the study's weights for it.
        inherited = bot.weights if bot.strategy.name == study.game.default_bot else {}
        weights = {**usual.weights, **inherited, "noise": 0.0, "budget": budget}
        searcher = replace(usual, name=f"{SEARCH}, {step}", weights=weights)
        games = min(study.games, max(1, _SEARCH_EFFORT * study.games // budget))
        yield Added(
            searcher.name, alone(searcher, bot, players), "ladder", (searcher, bot), step, games
        )
    if not bot.strategy.policy:  # it moves at random already, so noise would change nothing
        return
    for noise in (noise for noise in NOISE_LADDER if noise > bot.weights["noise"]):
        step = f"noise={noise:g}"
        noisy = replace(bot, name=f"{bot.name}, {step}", weights={**bot.weights, "noise": noise})
        yield Added(noisy.name, alone(noisy, bot, players), "ladder", (noisy, bot), step)
