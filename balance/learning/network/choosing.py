"""One decision of the learned bot: take advice, look, score every allowed move, and draw one."""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np

from balance.engine.authoring.bots import Bot, Mind
from balance.engine.authoring.chance import Stream, uniform
from balance.engine.authoring.contract import Game
from balance.engine.authoring.features import Notes, add_row
from balance.engine.authoring.moves import NO_MOVE, kind_of
from balance.engine.authoring.records import Array, Record, field, ints, layout
from balance.engine.compiler.vectors import load, total
from balance.engine.kernel import fast_kernel
from balance.engine.playing.bans import allowed_moves_kernel, allows_kernel
from balance.engine.playing.deciding import random_policy
from balance.learning.network.layers import (
    ADVISED_ROW,
    ALWAYS_ROW,
    KIND_ROWS,
    Net,
    Thought,
    look_of,
    think,
)
from balance.learning.network.noting import ANY_OTHER, glossary_layout, note_move_kernel
from balance.learning.network.numbers import must_redeal
from balance.learning.network.seeing import look, seeing_layouts

# A score is the logarithm of a move's odds. These tables stand in for exp and log, whose last
# digits differ among processors.
_STEPS = 16  # the tables' steps in a score of 1
_ODDS = (np.round(np.exp(-np.arange(20 * _STEPS) / _STEPS) * 2**20) / 2**20).astype(np.float64)
_LOGS = np.round(np.log(np.arange(1024).clip(1)) * 64) / 64
TRUST = 3.0  # the advised move's lead over each kind of move, before any learning

Choose = Callable[[Any, Any, Any, Net, Any, Stream, Array], int]


class Quirk(Record):
    """A liking for one kind of move. Only some of the bot's opponents in training have one."""

    kind: int
    bonus: float = field("f4")  # it is added to the score of each such move


@cache
def learner_layouts(game: Game) -> tuple[Any, Any]:
    """Return the layouts of the learned bot's record and of its mind.

    The record has all that the bot needs under one set of rules, but for its net.
    """
    default, (view, memory) = game.own_strategies[game.default_bot], seeing_layouts(game)
    learner = layout(
        "Learner",
        Bot,
        is_advised=field("?"),
        uses_features=field("?"),
        # The least odds, against the best move, of a move that the bot may make
        least_odds=field("f8"),
        typical_margin=field("f8"),  # in points; the unit of the margins that the model learned
        adviser=field(default.weights),
        viewpoint=field(view),
        glossary=field(glossary_layout(game)),
    )
    mind = layout(
        "LearnerMind",
        Mind,
        adviser=field(default.mind),
        memory=field(memory),
        redealt=field(game.state if must_redeal(game) else "i4"),
        **decision_fields(game.most_legal_moves),
    )
    return learner, mind


def decision_fields(most_options: int) -> dict[str, Any]:
    """Return the fields of a mind that describe its last decision."""
    return {
        "quirk": field(Quirk),
        "options": field("i4"),
        "advice": field("i4"),
        "chosen": field("i4"),  # an index of the moves
        "all_odds": field("f8"),
        "thought": field(Thought),
        "notes": field(Notes),
        "of_kind": ints(ANY_OTHER + 1),  # how many moves there are of each kind
        "scores": field("f4", most_options),
        "odds": field("f4", most_options),
    }


@fast_kernel
def prior_score(mind: Any, move: int) -> float:
    """Return a move's score before any learning.

    Untrained, the bot mostly follows the advice, and otherwise tries each kind of move as often.
    """
    others = -float(_LOGS[min(mind.of_kind[kind_of(move)], len(_LOGS) - 1)])
    return TRUST if move == mind.advice else others


@fast_kernel
def _set_odds(bot: Any, mind: Any, top: float) -> None:
    all_odds = 0.0
    for index in range(mind.options):
        odds = _ODDS[int(min((top - mind.scores[index]) * _STEPS + 0.5, len(_ODDS) - 1))]
        odds = odds if odds >= bot.least_odds else 0.0
        mind.odds[index] = odds
        all_odds += mind.odds[index]
    mind.all_odds = all_odds


@fast_kernel
def _draw(mind: Any, whim: Stream) -> int:
    left, passed = uniform(whim) * mind.all_odds, 0
    for index in range(mind.options - 1):  # no early exit: the branch would be a coin toss
        left -= mind.odds[index]
        passed += left >= 0
    return passed


def _looker(game: Game) -> Callable[..., Any]:
    hide = game.hide

    def look_at_state(state: Any, rules: Any, bot: Any, net: Net, mind: Any, whim: Stream) -> Any:
        return look(state, rules.players, state.seat, bot.viewpoint, net, mind.memory)

    def look_at_copy(state: Any, rules: Any, bot: Any, net: Net, mind: Any, whim: Stream) -> Any:
        mind.redealt = state
        hide(mind.redealt, rules, state.seat, whim)
        return look(mind.redealt, rules.players, state.seat, bot.viewpoint, net, mind.memory)

    return fast_kernel(look_at_copy if must_redeal(game) else look_at_state)


@cache
def consider_kernel(game: Game) -> Callable[[Any, Any, Any, Net, Any, Stream], None]:
    """Make a kernel that fills the mind's thought, once the mind holds the advice."""
    look_around, note_move = _looker(game), note_move_kernel(game)
    of_position = game.features.of_position

    @fast_kernel
    def consider(state: Any, rules: Any, bot: Any, net: Net, mind: Any, whim: Stream) -> None:
        notes = mind.thought.position_notes
        notes.count = mind.thought.advice_notes.count = 0
        add_row(notes, ALWAYS_ROW)
        if mind.advice != NO_MOVE:
            add_row(notes, KIND_ROWS + kind_of(mind.advice))
            note_move(state, rules, bot, mind, mind.advice, mind.thought.advice_notes)
        if bot.uses_features:
            of_position(state, rules, bot.adviser, mind.adviser, notes)
        think(net, look_around(state, rules, bot, net, mind, whim), mind.thought)

    return consider


@cache
def note_option_kernel(game: Game) -> Callable[[Any, Any, Any, Any, int, Notes], None]:
    note_move = note_move_kernel(game)

    @fast_kernel
    def note_option(state: Any, rules: Any, bot: Any, mind: Any, move: int, notes: Notes) -> None:
        note_move(state, rules, bot, mind, move, notes)
        if move == mind.advice:
            add_row(notes, ADVISED_ROW)

    return note_option


@cache
def list_options_kernel(game: Game) -> Callable[[Any, Any, Any, Any, Stream, Array], None]:
    """Make a kernel that takes advice, and lists the moves that the bot will weigh first."""
    advise = game.own_strategies[game.default_bot].policy or random_policy(game)
    allowed_moves, allows = allowed_moves_kernel(game), allows_kernel(game)
    shortlist, room = game.features.shortlist, game.most_legal_moves

    @fast_kernel
    def finish_shortlist(state: Any, rules: Any, bot: Any, mind: Any, moves: Array) -> int:
        kept = 0
        for index in range(min(mind.options, room - 2)):
            move = moves[index]
            moves[kept] = move
            kept += move != mind.advice and allows(state, rules, bot, move)
        if mind.advice != NO_MOVE and allows(state, rules, bot, mind.advice):
            moves[kept] = mind.advice
            kept += 1
        moves[kept] = ANY_OTHER
        return kept + 1

    @fast_kernel
    def list_options(
        state: Any, rules: Any, bot: Any, mind: Any, whim: Stream, moves: Array
    ) -> None:
        mind.advice, mind.options = NO_MOVE, 0
        if bot.is_advised:
            mind.advice = advise(state, rules, bot.adviser, mind.adviser, whim, moves)
        if bot.uses_features:
            mind.options = shortlist(state, rules, bot.adviser, mind.adviser, moves)
        if mind.options:
            mind.options = finish_shortlist(state, rules, bot, mind, moves)
        else:
            mind.options = allowed_moves(state, rules, bot, moves)

    return list_options


@cache
def pick_kernel(game: Game) -> Choose:
    """Make a kernel that picks one of the listed options.

    After ANY_OTHER the bot must pick again, among all moves.
    """
    return picker(consider_kernel(game), note_option_kernel(game))


def picker(consider: Callable[..., None], note_option: Callable[..., None]) -> Choose:
    """Make a kernel that picks, from one that sees the position and one that sees an option."""

    @fast_kernel
    def pick(
        state: Any, rules: Any, bot: Any, net: Net, mind: Any, whim: Stream, moves: Array
    ) -> int:
        if mind.options == 1:
            return moves[0]
        consider(state, rules, bot, net, mind, whim)
        mind.of_kind[:] = 0
        for index in range(mind.options):
            mind.of_kind[kind_of(moves[index])] += 1
        query, top = load(mind.thought.query), -np.inf
        for index in range(mind.options):
            note_option(state, rules, bot, mind, moves[index], mind.notes)
            learned = total(look_of(net, mind.notes) * query)
            learned += mind.quirk.bonus * (kind_of(moves[index]) == mind.quirk.kind)
            mind.scores[index] = learned + prior_score(mind, moves[index])
            top = max(top, mind.scores[index])
        _set_odds(bot, mind, top)
        mind.chosen = _draw(mind, whim)
        return moves[mind.chosen]

    return pick


@cache
def choose_kernel(game: Game) -> Choose:
    list_options, pick = list_options_kernel(game), pick_kernel(game)
    allowed_moves = allowed_moves_kernel(game)

    @fast_kernel
    def choose(
        state: Any, rules: Any, bot: Any, net: Net, mind: Any, whim: Stream, moves: Array
    ) -> int:
        list_options(state, rules, bot, mind, whim, moves)
        while True:
            move = pick(state, rules, bot, net, mind, whim, moves)
            if move != ANY_OTHER:
                return move
            mind.options = allowed_moves(state, rules, bot, moves)

    return choose
