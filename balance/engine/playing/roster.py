"""A game's strategies side by side, in one record of weights and one of memory."""

from collections.abc import Iterable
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


class Roster:
    """The combined records of weights and of memory for all of a game's strategies.

    Strategies share the fields of both records, so a kernel that several use is compiled once.

    Each bot still has a record to itself. A strategy whose fields clash with another's, in name
    but not in type, gets nested records of its own.
    """

    def __init__(self, game: Game, strategies: Iterable[Strategy]) -> None:
        self._game = game
        self.bot_layout: Any = Bot
        self.mind_layout: Any = Mind
        self.policies: list[Policy] = []
        self._numbers: dict[Any, int] = {}
        self._nested_in: dict[Any, str] = {}
        for strategy in strategies:
            if _code_of(strategy) not in self._numbers:
                self._add_strategy(strategy)

    def _add_strategy(self, strategy: Strategy) -> None:
        policy, code = strategy.policy, _code_of(strategy)
        if policy is None:
            self._numbers[code] = AT_RANDOM
            return
        try:
            bots = layout("Bot", self.bot_layout, strategy.weights)
            minds = layout("Mind", self.mind_layout, strategy.mind)
        except TypeError:
            name = self._nested_in[code] = f"strategy_{len(self._numbers)}"
            bots = layout("Bot", self.bot_layout, **{name: field(strategy.weights)})
            minds = layout("Mind", self.mind_layout, **{name: field(strategy.mind)})
            policy = _on_nested_records(policy, name)
        self.bot_layout, self.mind_layout = bots, minds
        if policy not in self.policies:
            self.policies.append(policy)
        self._numbers[code] = self.policies.index(policy)

    def bot_record(self, player: Player, rules: BaseRules) -> Any:
        code = _code_of(player.strategy)
        bot = self.bot_layout()
        own = bot[self._nested_in[code]] if code in self._nested_in else bot
        bot.policy = own.policy = self._numbers[code]
        set_bans(self._game, bot, player, rules)
        copy_bans(bot, own)
        for name, value in player.weights.items():
            setattr(own, name, value)
        bot.noise = own.noise
        if player.strategy.prepare:
            player.strategy.prepare(rules, own)
        if player.model:
            player.model.fit_into(own, self._game, rules)
        return bot


def _code_of(strategy: Strategy) -> tuple[Any, ...]:
    """Return what the styles of one strategy have in common."""
    return strategy.policy, strategy.weights, strategy.mind


def _on_nested_records(policy: Policy, name: str) -> Policy:
    @fast_kernel
    def choose(state: Any, rules: Any, bot: Any, mind: Any, whim: Stream, moves: Array) -> int:
        return policy(state, rules, bot[name], mind[name], whim, moves)

    return choose
