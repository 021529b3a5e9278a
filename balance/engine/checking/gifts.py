"""The check on gifts: a seat's win share must not fall as it is given more.

A player can always leave a card or a coin unused. So where more of it loses games, the bot has a
flaw, and every study of that rule would report the flaw as a fact about the game.
"""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from itertools import combinations, product
from os import cpu_count
from statistics import NormalDist

import numpy as np

from balance.engine.authoring.base import BaseRules
from balance.engine.authoring.bots import LEARNED
from balance.engine.authoring.contract import Game, Gift, Setup
from balance.engine.authoring.measures import WHOLE_WIN
from balance.engine.authoring.parameter_info import for_seats
from balance.engine.authoring.records import Array
from balance.engine.checking.conformance import ConformanceError
from balance.engine.network.model import Model
from balance.engine.playing.simulator import simulator_for
from balance.errors import InputError

_SEED = 2026
_FALSE_ALARMS = 0.01  # the chance that a whole check fails sound bots
_STAGES = (1 / 16, 1 / 4, 1)  # of the most games. Only the last can fail, so looking costs nothing
_CLEAR_RISE = 2.0  # standard errors at which a step needs no more games


@dataclass
class Curve:
    """One seat's wins at each amount of a gift, on the same deals."""

    gift: Gift
    bot: str
    players: int
    seat: int  # from 0
    setups: dict[int, Setup]  # by amount
    wins: dict[int, Array] = field(default_factory=dict)  # by amount: its share of each game

    def change(self, less: int, more: int) -> tuple[float, float]:
        """In the win share from one amount to a larger one, and its standard error."""
        deals = min(len(self.wins[less]), len(self.wins[more]))
        gains = self.wins[more][:deals] - self.wins[less][:deals]
        return float(gains.mean()), float(gains.std() / deals**0.5)

    def doubtful_steps(self) -> Iterator[tuple[int, int]]:
        """The pairs of amounts between which the share has not clearly risen."""
        for less, more in combinations(self.setups, 2):
            gain, error = self.change(less, more)
            if gain <= _CLEAR_RISE * error:
                yield less, more


def check_gifts(
    game: Game, games: int, bots: Sequence[str] = (), model: Model | None = None
) -> list[Curve]:
    """Give each gift to each seat at each player count, in self-play of each of `bots`.

    Without `bots` it checks the default bot. An amount gets up to `games` games, and fewer once
    it is clearly better than all smaller ones and worse than all larger ones.
    `model` is for the learned bot, and should be trained on `gift_rules`.
    Raises ConformanceError where a win share surely falls.
    """
    curves = [curve for bot in bots or [game.default_bot] for curve in _curves(game, bot)]
    steps = sum(len(list(combinations(curve.setups, 2))) for curve in curves)
    if not steps:
        return []
    simulator_for(game, bots).compile(next(iter(curves[0].setups.values())).rules)
    with ThreadPoolExecutor(cpu_count()) as threads:
        list(threads.map(lambda curve: _play_stages(game, curve, games, model), curves))
    sure = NormalDist().inv_cdf(1 - _FALSE_ALARMS / steps)
    for curve in curves:
        for less, more in curve.doubtful_steps():
            gain, error = curve.change(less, more)
            if gain < -sure * error:
                raise ConformanceError(_complaint(game, curve, less, more))
    return curves


def gift_rules(game: Game) -> list[BaseRules]:
    """All that the check plays."""
    curves = _curves(game, game.default_bot)
    return [setup.rules for curve in curves for setup in curve.setups.values()]


def _curves(game: Game, bot: str) -> Iterator[Curve]:
    defaults = game.parameters.resolve({}).flat()
    for gift, players in product(game.gifts, game.player_counts):
        for seat in range(players):
            setups = {}
            for amount in gift.amounts:
                values = for_seats(defaults[gift.parameter], players)
                values[seat] += amount
                try:
                    parameters = game.parameters.resolve({gift.parameter: values})
                    setups[amount] = game.prepare(parameters, players)
                except InputError as error:
                    raise InputError(f"a gift of {amount} cannot be played: {error}") from None
            yield Curve(gift, bot, players, seat, setups)


def _play_stages(game: Game, curve: Curve, games: int, model: Model | None) -> None:
    simulator = simulator_for(game, [curve.bot])
    bot = replace(game.player(curve.bot), model=model if curve.bot == LEARNED else None)
    seating = [bot] * curve.players
    amounts = set(curve.setups)
    for part in _STAGES:
        for amount in amounts:
            earlier = curve.wins.get(amount, np.zeros(0))
            deals = range(len(earlier), max(1, round(part * games)))
            batch = simulator.batch(curve.setups[amount].rules, [seating], _SEED, deals)
            wins = simulator.play(batch).seats["win"][:, curve.seat] / WHOLE_WIN
            curve.wins[amount] = np.concatenate([earlier, wins])
        amounts = {amount for step in curve.doubtful_steps() for amount in step}


def _complaint(game: Game, curve: Curve, less: int, more: int) -> str:
    deals = min(len(curve.wins[less]), len(curve.wins[more]))
    before, after = (curve.wins[amount][:deals].mean() for amount in (less, more))
    return (
        f"{game.name} with {curve.bot} and {curve.players} players: a gift hurts. Seat "
        f"{curve.seat + 1} wins {before:.1%} with {less} more of {curve.gift.parameter}, but "
        f"{after:.1%} with {more} more ({deals:,} games each, seed {_SEED}). Look for a threshold "
        "in the bot that the gift crosses"
    )
