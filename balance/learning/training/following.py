"""What a model makes of a game that was played already: each seat's chance, move by move."""

from collections.abc import Callable, Sequence
from functools import cache
from types import ModuleType
from typing import Any

import numpy as np

from balance.engine.authoring.chance import LUCK_STREAMS, Stream
from balance.engine.authoring.contract import Game
from balance.engine.authoring.records import Array, Record, Rows, field, ints, layout
from balance.engine.authoring.story import Match
from balance.engine.compiler.cache import compile_cached
from balance.engine.compiler.vectors import store
from balance.learning.bot import prepare_adviser
from balance.learning.network.choosing import consider_kernel, learner_layouts, list_options_kernel
from balance.learning.network.layers import VALUES, Net, through
from balance.learning.network.model import Model, with_all_features


class Glance(Record):
    """The model's view of the position before one move, from the seat that is to make it."""

    move: int
    round: int
    seat: int
    is_choice: bool  # the model has learned nothing of positions with only one move
    values: Array = field("f4", VALUES)


@cache
def _following(definition: Game) -> tuple[Any, Callable[..., None], ModuleType]:
    learner, mind = learner_layouts(definition)
    onlooker = layout(
        "Onlooker",
        state=field(definition.state),
        luck=field(Stream, LUCK_STREAMS),
        whim=field(Stream),
        moves=ints(definition.most_legal_moves),
        learner=field(learner),
        minds=field(mind, definition.players[1]),
    )
    game: Any = ModuleType("following")
    game.list_options, game.consider = list_options_kernel(definition), consider_kernel(definition)
    game.apply = definition.apply

    def follow(onlookers: Any, packed: Any, nets: Any, glances: Any) -> None:
        own, rules, net = onlookers[0], packed[0], nets[0]
        for number in range(len(glances)):
            glance, state = glances[number], own.state
            mind = own.minds[state.seat]
            game.list_options(state, rules, own.learner, mind, own.whim, own.moves)
            game.consider(state, rules, own.learner, net, mind, own.whim)
            store(glance.values, through(net.to_values, mind.thought.middle))
            glance.round, glance.seat, glance.is_choice = state.rounds, state.seat, mind.options > 1
            game.apply(state, rules, glance.move, own.luck)

    return onlooker, follow, game


def chances(
    fresh: Match, moves: Sequence[int], model: Model, on_compile: Callable[[], None]
) -> tuple[Array, Array, Array]:
    """Return the number, the round and each seat's chance for each move that was a choice.

    Each is judged from what the seat that moves can see.
    """
    game, rules = fresh.game, fresh.rules
    onlooker, follow, parts = _following(game)
    own, net, glances = onlooker(), Net(), Rows(Glance, len(moves)).raw
    own.state, own.luck.raw[:], glances["move"] = fresh.state, fresh.luck.raw, moves
    prepare_adviser(game, rules, own.learner)
    model = with_all_features(model, game)
    model.fill_learner(own.learner, game, rules)
    model.fill_net(net)
    arguments = own.raw, rules.raw, net.raw, glances
    compile_cached(follow, parts, arguments, on_compile)(*arguments)
    numbers = np.flatnonzero(glances["is_choice"])
    steps = (np.arange(rules.players) - glances["seat"][numbers, np.newaxis]) % rules.players
    values = np.take_along_axis(glances["values"][numbers], steps, axis=1)
    return numbers, glances["round"][numbers], values.clip(0, 1).astype(float)
