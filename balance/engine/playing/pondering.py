"""The compiled code behind a position: a bot's single decision, and playouts from there."""

from collections.abc import Callable
from functools import cache
from types import ModuleType
from typing import Any

from balance.engine.authoring.base import BaseState
from balance.engine.authoring.bots import Policy
from balance.engine.authoring.chance import LUCK_STREAMS, Stream, start
from balance.engine.authoring.contract import CAPPED, Game, end_game
from balance.engine.authoring.records import Array, field, ints, layout
from balance.engine.authoring.referee import win_kernel
from balance.engine.compiler import wipe

Loop = tuple[Callable[..., None], ModuleType]  # a function, and the module that it closes over


@cache
def desk_layout(game: Game, mind: Any) -> Any:
    """Return the layout of the scratch space that both loops work on."""
    return layout(
        "Desk",
        state=field(game.state),
        playout=field(game.state),
        sides=field(BaseState),
        minds=field(mind, game.players[1]),
        memory=field(mind),  # what the bot remembers before it chooses
        luck=field(Stream, LUCK_STREAMS),
        whim=field(Stream),
        moves=ints(game.most_legal_moves),
        move=field("i8"),  # the first move of each playout
        first_world=field("i8"),
    )


def choosing_loop(decide: Policy) -> Loop:
    """Make a loop that fills `results` with a bot's choices, each from the same memory."""
    game: Any = ModuleType("choosing")
    game.decide = decide

    def choose(desks: Any, packed: Any, bots: Any, results: Array) -> None:
        desk = desks[0]
        for number in range(len(results)):
            desk.minds[0] = desk.memory
            results[number] = game.decide(
                desk.state, packed[0], bots[0], desk.minds[0], desk.whim, desk.moves
            )

    return choose, game


def playout_loop(definition: Game, decide: Policy) -> Loop:
    """Make a loop that fills `results` with the seat's wins, in units of WHOLE_WIN."""
    game: Any = ModuleType("playouts")
    game.decide, game.apply, game.hide = decide, definition.apply, definition.hide
    game.score, game.win_of = definition.score, win_kernel(definition)
    game.move_cap = definition.move_cap

    def play_out(desks: Any, packed: Any, bots: Any, results: Array) -> None:
        desk, rules = desks[0], packed[0]
        state, seat = desk.playout, desk.state.seat
        for number in range(len(results)):
            for purpose in range(LUCK_STREAMS):
                start(desk.luck[purpose], desk.first_world + number, -1, purpose)
            start(desk.whim, desk.first_world + number, -1, LUCK_STREAMS)
            desk.playout = desk.state
            game.hide(state, rules, seat, desk.whim)
            for other in range(rules.players):
                wipe(desk.minds[other])
            move = desk.move
            for _ in range(game.move_cap):
                game.apply(state, rules, move, desk.luck)
                if state.over:
                    break
                mind = desk.minds[state.seat]
                move = game.decide(state, rules, bots[0], mind, desk.whim, desk.moves)
            if not state.over:
                end_game(state, CAPPED)
            game.score(state, rules)
            results[number] = game.win_of(state, rules, desk.sides, seat)

    return play_out, game
