"""The learned bot's look ahead: it tries its likeliest moves, and judges where they lead.

Each move is tried in the same imagined worlds. The default bot plays on for a little, and then the
network says what the position is worth. A move's merit is the sum of those worths, plus the score
that the network gave the move at first sight. A move that falls far behind is tried no more.
"""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np

from balance.engine.authoring.chance import Stream, below
from balance.engine.authoring.contract import Game
from balance.engine.authoring.features import MOST_TRIED_MOVES, LookAhead
from balance.engine.authoring.measures import WHOLE_WIN
from balance.engine.authoring.records import Array, Record, Rows, field, ints, layout
from balance.engine.compiler import wipe
from balance.engine.compiler.vectors import store
from balance.engine.kernel import fast_kernel
from balance.engine.playing.deciding import random_policy
from balance.engine.playing.worlds import finish_kernel, imagine_kernel, world_layout
from balance.learning.network.choosing import consider_kernel, learner_layouts
from balance.learning.network.layers import MARGIN, VALUES, through
from balance.learning.network.margins import margin_of
from balance.learning.network.noting import ANY_OTHER

_FAR_BEHIND = 0.5  # in whole wins, summed over the worlds so far
_MARGIN_WEIGHT = 1.0  # of a margin from −1 to 1, beside the share of the win


class Candidate(Record):
    move: int
    merit: float


class Contenders(Record):
    """The moves that are still being tried."""

    count: int
    candidates: Rows[Candidate] = field(Candidate, MOST_TRIED_MOVES)


@cache
def lookout_layout(game: Game) -> Any:
    """Return the layout of a seat's scratch space for looking ahead."""
    return layout(
        "Lookout",
        contenders=field(Contenders),
        world=field(world_layout(game)),
        minds=field(learner_layouts(game)[1], game.players[1]),  # of the world's seats
        moves=ints(game.most_legal_moves),
        values=field("f4", VALUES),
    )


@fast_kernel
def enter_likeliest(
    contenders: Contenders, mind: Any, moves: Array, most: int, trust: float
) -> None:
    """Enter the moves that the mind has scored highest. This overwrites their scores."""
    contenders.count = 0
    for _ in range(min(most, mind.options)):
        best = 0
        for index in range(mind.options):
            best = index if mind.scores[index] > mind.scores[best] else best
        candidate = contenders.candidates[contenders.count]
        candidate.move, candidate.merit = moves[best], trust * mind.scores[best]
        contenders.count += moves[best] != ANY_OTHER
        mind.scores[best] = -np.inf


@fast_kernel
def drop_laggards(contenders: Contenders) -> int:
    """Drop the moves that are far behind, and return the one that leads."""
    top, leader, kept = -np.inf, 0, 0
    for index in range(contenders.count):
        candidate = contenders.candidates[index]
        if candidate.merit > top:
            top, leader = candidate.merit, candidate.move
    for index in range(contenders.count):
        if contenders.candidates[index].merit >= top - _FAR_BEHIND:
            contenders.candidates[kept] = contenders.candidates[index]
            kept += 1
    contenders.count = kept
    return leader


def _try_kernel(game: Game, replies: bool) -> Callable[[Any, Any, Any, Any, int, int], float]:
    imagine, finish, consider = imagine_kernel(game), finish_kernel(game), consider_kernel(game)
    scripted = game.own_strategies[game.default_bot].policy or random_policy(game)
    apply, move_cap = game.apply, game.move_cap

    @fast_kernel
    def try_move(state: Any, rules: Any, bot: Any, mind: Any, move: int, number: int) -> float:
        """Return what a move is worth to the mover in one world."""
        lookout, seat, learner = mind.lookout, state.seat, bot.learner
        world, ahead, has_passed = lookout.world, lookout.world.state, False
        imagine(world, state, rules, number)
        for other in range(rules.players):
            if other != seat:
                wipe(lookout.minds[other].adviser)
        lookout.minds[seat].adviser = mind.learner.adviser
        # The network knows only the mover's own margin, and an older model lacks its unit.
        margin_weight = _MARGIN_WEIGHT * (replies and learner.typical_margin > 0)
        for _ in range(move_cap):
            apply(ahead, rules, move, world.luck)
            if ahead.over:
                break
            mover = lookout.minds[ahead.seat]
            move = scripted(ahead, rules, learner.adviser, mover.adviser, world.whim, lookout.moves)
            has_passed |= ahead.seat != seat
            if has_passed and (ahead.seat == seat or not replies):
                mover.advice = move
                consider(ahead, rules, learner, bot.net, mover, world.whim)
                store(lookout.values, through(bot.net.to_values, mover.thought.middle))
                win = lookout.values[(seat - ahead.seat) % rules.players]
                return win + margin_weight * lookout.values[MARGIN]
        win = finish(world, rules, seat) / WHOLE_WIN
        if not margin_weight:
            return win
        return win + margin_weight * margin_of(ahead, rules.players, seat, learner.typical_margin)

    return try_move


def look_ahead_kernel(game: Game, settings: LookAhead) -> Callable[..., int]:
    """Make a kernel that chooses among the moves which the bot's mind has just scored."""
    try_move, most, trust = _try_kernel(game, settings.replies), settings.moves, settings.trust

    @fast_kernel
    def look_ahead(state: Any, rules: Any, bot: Any, mind: Any, whim: Stream, moves: Array) -> int:
        contenders = mind.lookout.contenders
        enter_likeliest(contenders, mind.learner, moves, most, trust)
        for _ in range(bot.worlds):
            leader = drop_laggards(contenders)
            if contenders.count == 1:
                return leader
            number = below(whim, 1 << 31)
            for index in range(contenders.count):
                candidate = contenders.candidates[index]
                candidate.merit += try_move(state, rules, bot, mind, candidate.move, number)
        return drop_laggards(contenders)

    return look_ahead
