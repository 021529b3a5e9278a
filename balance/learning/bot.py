"""The `learned` bot, written once for every game. A player's model says how it plays."""

from dataclasses import replace
from typing import Any

from balance.engine.authoring.base import BaseRules
from balance.engine.authoring.bots import LEARNED, Bot, Mind, Player, Strategy, copy_bans, weight
from balance.engine.authoring.chance import Stream
from balance.engine.authoring.contract import Game
from balance.engine.authoring.features import LookAhead
from balance.engine.authoring.records import Array, field, layout
from balance.engine.kernel import fast_kernel
from balance.learning.network.choosing import choose_kernel, learner_layouts
from balance.learning.network.layers import Net
from balance.learning.network.looking_ahead import look_ahead_kernel, lookout_layout

LEAST_ODDS = 0.15
_DESCRIPTION = "Has taught itself the rules in play; strong, and trains first if it has to"


class LearnedWeights(Bot):
    least_odds: float = weight(
        LEAST_ODDS,
        "Odds against its favourite move under which it drops a move; 1 never mixes",
        low=0,
        high=1,
        tuned=False,
    )


def prepare_adviser(game: Game, rules: BaseRules, learner: Any) -> None:
    """Prepare the default bot as the learned bot's adviser.

    A study's weights for the default bot do not count: the model never met that adviser.
    """
    default = game.own_strategies[game.default_bot]
    for name, value in default.weighted(game.features.adviser).items():
        setattr(learner.adviser, name, value)
    copy_bans(learner, learner.adviser)
    if default.prepare:
        default.prepare(rules, learner.adviser)


def learned_strategy(game: Game) -> Strategy:
    (learner, learner_mind), choose = learner_layouts(game), choose_kernel(game)
    weights = layout("LearnedBot", LearnedWeights, learner=field(learner), net=field(Net))
    mind = layout("LearnedMind", Mind, learner=field(learner_mind))

    @fast_kernel
    def learned(state: Any, rules: Any, bot: Any, mind: Any, whim: Stream, moves: Array) -> int:
        return choose(state, rules, bot.learner, bot.net, mind.learner, whim, moves)

    def prepare(rules: Any, bot: Any) -> None:
        copy_bans(bot, bot.learner)
        bot.learner.least_odds = bot.least_odds
        prepare_adviser(game, rules, bot.learner)

    strategy = Strategy(LEARNED, _DESCRIPTION, learned, weights, mind, prepare=prepare)
    settings = game.features.look_ahead
    return _looking_ahead(game, strategy, settings) if settings else strategy


def _looking_ahead(game: Game, plain: Strategy, settings: LookAhead) -> Strategy:
    """Return the learned bot of a game in which it looks ahead."""
    worlds = _count(settings.worlds, "Most worlds in which it tries a move; 0 never looks ahead")
    players = _count(settings.most_players, "Most players with whom it looks ahead, which is slow")
    weights = layout("LookingBot", plain.weights, worlds=worlds, most_players=players)
    mind = layout("LookingMind", plain.mind, lookout=field(lookout_layout(game)))
    choose, look_ahead = choose_kernel(game), look_ahead_kernel(game, settings)

    @fast_kernel
    def learned(state: Any, rules: Any, bot: Any, mind: Any, whim: Stream, moves: Array) -> int:
        move = choose(state, rules, bot.learner, bot.net, mind.learner, whim, moves)
        # Looking ahead leans on the default bot, which an unadvised bot must do without.
        may_look = bot.learner.is_advised and bot.worlds and rules.players <= bot.most_players
        if may_look and mind.learner.options > 1:
            return look_ahead(state, rules, bot, mind, whim, moves)
        return move

    return replace(plain, policy=learned, weights=weights, mind=mind)


def looks_ahead(bot: Player, players: int) -> bool:
    """Return whether this is a learned bot that looks ahead at a table of so many players."""
    has_worlds = bot.model and bot.model.is_advised and bot.weights.get("worlds")
    return bool(has_worlds) and players <= bot.weights["most_players"]


def _count(default: int, description: str) -> Any:
    """Declare a weight that is a whole number, and sets an effort."""
    declared = weight(default, description, low=0, high=max(1000, default), tuned=False)
    return replace(declared, element="i4")


def learned_without_a_kernel(policy: Any) -> Strategy:
    """Return the learned bot of a plain game, which a worker plays."""
    return Strategy(LEARNED, _DESCRIPTION, policy, LearnedWeights)
