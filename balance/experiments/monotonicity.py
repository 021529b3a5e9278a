"""The monotonicity check: a seat's win share must not fall as it is given more of a gift.

A player can always leave a card or a coin unused. So where more of it loses games, the bot has a
flaw, and every study of that rule would report the flaw as a fact about the game.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import combinations, product

import numpy as np

from balance.engine.authoring.base import BaseRules
from balance.engine.authoring.bots import LEARNED
from balance.engine.authoring.description import BaseGame, Gift
from balance.engine.authoring.measures import WHOLE_WIN
from balance.engine.authoring.parameter_info import for_seats
from balance.engine.authoring.records import Array
from balance.engine.checking.conformance import ConformanceError
from balance.engine.playing.base import AnySimulator, BaseBatch, simulator_for
from balance.errors import InputError
from balance.learning.network.model import Model
from balance.runs.options import RunOptions
from balance.runs.probes import Arrays, Probe, Sample, measure
from balance.stats import critical
from balance.study import Cell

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
    cells: dict[int, Cell]  # by amount
    wins: dict[int, Array] = field(default_factory=dict)  # by amount: its share of each game

    def change(self, less: int, more: int) -> tuple[float, float]:
        """Return the gain in win share from one amount to a larger one, and its standard error."""
        deals = min(len(self.wins[less]), len(self.wins[more]))
        gains = self.wins[more][:deals] - self.wins[less][:deals]
        return float(gains.mean()), float(gains.std() / deals**0.5)

    def doubtful_steps(self) -> Iterator[tuple[int, int]]:
        """The pairs of amounts between which the share has not clearly risen."""
        for less, more in combinations(self.cells, 2):
            gain, error = self.change(less, more)
            if gain <= _CLEAR_RISE * error:
                yield less, more


def check_gifts(
    game: BaseGame,
    games: int,
    bots: Sequence[str] = (),
    model: Model | None = None,
    options: RunOptions | None = None,
) -> list[Curve]:
    """Give each gift to each seat at each player count, in self-play of each of `bots`.

    Without `bots` it checks the default bot. An amount gets up to `games` games, and fewer once
    it is clearly better than all smaller ones and worse than all larger ones.
    `model` is for the learned bot, and should be trained on `gift_rules`.
    Raises ConformanceError where a win share surely falls.
    """
    curves = [curve for bot in bots or [game.default_bot] for curve in _curves(game, bot, model)]
    steps = sum(len(list(combinations(curve.cells, 2))) for curve in curves)
    if not steps:
        return []
    _play_stages(simulator_for(game, bots), curves, games, options or RunOptions())
    sure = critical.one_sided(steps, _FALSE_ALARMS)
    for curve in curves:
        for less, more in curve.doubtful_steps():
            gain, error = curve.change(less, more)
            if gain < -sure * error:
                raise ConformanceError(_complaint(game, curve, less, more))
    return curves


def gift_rules(game: BaseGame) -> list[BaseRules]:
    """Return every set of rules that `check_gifts` plays."""
    curves = _curves(game, game.default_bot, None)
    return [cell.setup.rules for curve in curves for cell in curve.cells.values()]


def _curves(game: BaseGame, bot: str, model: Model | None) -> Iterator[Curve]:
    player = replace(game.player(bot), model=model if bot == LEARNED else None)
    defaults = game.parameters.resolve({}).flat()
    for gift, players in product(game.gifts, game.player_counts):
        for seat in range(players):
            cells = {}
            for amount in gift.amounts:
                values = for_seats(defaults[gift.parameter], players)
                values[seat] += amount
                try:
                    parameters = game.parameters.resolve({gift.parameter: values})
                    setup = game.prepare(parameters, players)
                except InputError as error:
                    raise InputError(f"a gift of {amount} cannot be played: {error}") from None
                cells[amount] = Cell("", players, parameters, setup, ((player,) * players,))
            yield Curve(gift, bot, players, seat, cells)


@dataclass(frozen=True)
class _SeatWins(Probe):
    seat: int

    def arrays(self, batch: BaseBatch) -> Arrays:
        return {"wins": batch.seats["win"][:, self.seat]}


def _play_stages(
    simulator: AnySimulator, curves: Sequence[Curve], games: int, options: RunOptions
) -> None:
    """Play more and more games, each time only of the amounts whose order is still in doubt."""
    wanted = [(curve, amount) for curve in curves for amount in curve.cells]
    for part in _STAGES:
        samples = [
            Sample(
                curve.cells[amount],
                _SEED,
                range(len(curve.wins.get(amount, ())), max(1, round(part * games))),
                _SeatWins(curve.seat),
            )
            for curve, amount in wanted
        ]
        played = measure(simulator, samples, options).values()
        for (curve, amount), arrays in zip(wanted, played, strict=True):
            earlier = curve.wins.get(amount, np.zeros(0))
            curve.wins[amount] = np.concatenate([earlier, arrays["wins"] / WHOLE_WIN])
        wanted = [
            (curve, amount)
            for curve in curves
            for amount in sorted({amount for step in curve.doubtful_steps() for amount in step})
        ]


def _complaint(game: BaseGame, curve: Curve, less: int, more: int) -> str:
    deals = min(len(curve.wins[less]), len(curve.wins[more]))
    before, after = (curve.wins[amount][:deals].mean() for amount in (less, more))
    return (
        f"{game.name} with {curve.bot} and {curve.players} players: a gift hurts. Seat "
        f"{curve.seat + 1} wins {before:.1%} with {less} more of {curve.gift.parameter}, but "
        f"{after:.1%} with {more} more ({deals:,} games each, seed {_SEED}). Look for a threshold "
        "in the bot that the gift crosses"
    )
