"""A game's strategies side by side, in one record of weights and one of memory."""

from collections.abc import Callable, Iterable
from typing import Any

from balance.engine.authoring.base import BaseRules
from balance.engine.authoring.bots import (
    Bot,
    Mind,
    Player,
    Policy,
    Strategy,
    copy_bans,
)
from balance.engine.authoring.chance import Stream
from balance.engine.authoring.contract import Game
from balance.engine.authoring.records import Array, field, layout
from balance.engine.kernel import fast_kernel
from balance.engine.playing.bans import set_bans
from balance.engine.playing.deciding import AT_RANDOM

NEST = "strategy_"  # how the name of a field starts that holds one strategy's own record


class Roster:
    """The combined records of weights and of memory for a game's strategies and some general ones.

    Each of the game's strategies gets nested records of the very layouts that it declares. So its
    kernels are compiled once, whichever other bots a loop has, and also serve as an adviser's.

    The general strategies add their fields to the combined records, unless those clash.
    """

    def __init__(self, game: Game, general: Iterable[Strategy]) -> None:
        self._game = game
        self.bot_layout: Any = Bot
        self.mind_layout: Any = Mind
        self.policies: list[Policy] = []
        self._numbers: dict[Any, int] = {}
        self._nests: dict[Any, str] = {}  # the field's name for each layout of weights and of mind
        for strategy in game.own_strategies.values():
            self._add_strategy(strategy, self._nest)
        for strategy in general:
            try:
                self._add_strategy(strategy, self._merge)
            except TypeError:
                self._add_strategy(strategy, self._nest)

    def _add_strategy(self, strategy: Strategy, place: Callable[[Strategy], Policy]) -> None:
        code = _code_of(strategy)
        if strategy.policy is None:
            self._numbers[code] = AT_RANDOM
        elif code not in self._numbers:
            self.policies.append(place(strategy))
            self._numbers[code] = len(self.policies) - 1

    def _merge(self, strategy: Strategy) -> Policy:
        assert strategy.policy
        minds = layout("Mind", self.mind_layout, strategy.mind)
        self.bot_layout, self.mind_layout = layout("Bot", self.bot_layout, strategy.weights), minds
        return strategy.policy

    def _nest(self, strategy: Strategy) -> Policy:
        assert strategy.policy
        layouts = strategy.weights, strategy.mind
        if layouts not in self._nests:
            name = self._nests[layouts] = f"{NEST}{len(self._nests)}"
            self.bot_layout = layout("Bot", self.bot_layout, **{name: field(strategy.weights)})
            self.mind_layout = layout("Mind", self.mind_layout, **{name: field(strategy.mind)})
        return _on_nested_records(strategy.policy, self._nests[layouts])

    def bot_record(self, player: Player, rules: BaseRules) -> Any:
        strategy, bot = player.strategy, self.bot_layout()
        nest = self._nests.get((strategy.weights, strategy.mind))
        own = fill_in(self._game, bot[nest] if nest else bot, player, rules)
        copy_bans(own, bot)
        bot.policy, bot.noise = self._numbers[_code_of(strategy)], own.noise
        return bot


def fill_in(game: Game, bot: Any, player: Player, rules: BaseRules) -> Any:
    """Give a blank record a player's bans, weights and model, prepare it, and return it."""
    set_bans(game, bot, player, rules)
    for name, value in player.weights.items():
        setattr(bot, name, value)
    if player.strategy.prepare:
        player.strategy.prepare(rules, bot)
    if player.model:
        player.model.fit_into(bot, game, rules)
    return bot


def _code_of(strategy: Strategy) -> tuple[Any, ...]:
    """Return what the styles of one strategy have in common."""
    return strategy.policy, strategy.weights, strategy.mind


def _on_nested_records(policy: Policy, name: str) -> Policy:
    @fast_kernel
    def choose(state: Any, rules: Any, bot: Any, mind: Any, whim: Stream, moves: Array) -> int:
        return policy(state, rules, bot[name], mind[name], whim, moves)

    return choose
