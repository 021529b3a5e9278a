"""Reads the source of a game's kernels, to name at once all the lines that cannot be compiled.

The compiler stops at its first error, and speaks of types. This follows the calls from the game's
own kernels, knowing only which values are records, rows or numbers. What it cannot tell, it leaves
to the compiler.
"""

from collections.abc import Iterable, Iterator
from typing import Any

from balance.engine.authoring.bots import Strategy
from balance.engine.authoring.chance import Stream
from balance.engine.authoring.contract import Game
from balance.engine.authoring.features import Notes
from balance.engine.compiler.interface import Flaw
from balance.engine.linting.reading import Linter
from balance.engine.linting.values import NUMBER, Instance, Row


def flaws_in(game: Game, rules: Any, strategies: Iterable[Strategy]) -> list[Flaw]:
    """Return what is surely wrong in the kernels of a game and its bots, by file and line."""
    linter = Linter()
    for kernel, *arguments in _calls(game, rules, strategies):
        if kernel:
            linter.call(kernel, arguments, {})
    return sorted(linter.flaws)


def _calls(game: Game, packed: Any, strategies: Iterable[Strategy]) -> Iterator[tuple[Any, ...]]:
    """Yield each kernel that the engine calls, followed by its arguments."""
    state, rules, stream = Instance(game.state), Instance(type(packed)), Instance(Stream)
    luck, moves, seats = Row(1, stream), Row(1, NUMBER), Row(1, Instance(game.seat_row))
    yield game.setup, state, rules, luck
    yield game.legal_moves, state, rules, moves
    yield game.apply, state, rules, NUMBER, luck
    yield game.random_move, state, rules, stream
    yield game.component_of, state, rules, NUMBER, NUMBER
    yield game.standing, state, rules, NUMBER
    yield game.score, state, rules
    yield game.redeal, state, rules, NUMBER, stream
    yield game.audit, state, rules
    yield game.measure, state, rules, Instance(game.game_row), seats, Instance(game.tallies)
    yield getattr(game.outcome, "team_of", None), state, rules, NUMBER
    for strategy in strategies:
        bot, mind = Instance(strategy.weights), Instance(strategy.mind)
        yield strategy.policy, state, rules, bot, mind, stream, moves
        if strategy.name == game.default_bot:
            yield game.features.of_position, state, rules, bot, mind, Instance(Notes)
            yield game.features.of_move, state, rules, bot, mind, NUMBER, Instance(Notes)
            yield game.features.shortlist, state, rules, bot, mind, moves
