"""The compiled code behind a position: a bot's single decision, and playouts from there."""

from collections.abc import Callable
from functools import cache
from types import ModuleType
from typing import Any

from balance.engine.authoring.bots import Policy
from balance.engine.authoring.chance import Stream
from balance.engine.authoring.contract import Game
from balance.engine.authoring.records import Array, field, ints, layout
from balance.engine.compiler import wipe
from balance.engine.playing.worlds import finish_kernel, imagine_kernel, world_layout

Loop = tuple[Callable[..., None], ModuleType]  # a function, and the module that it closes over


@cache
def desk_layout(game: Game, mind: Any) -> Any:
    """Return the layout of the scratch space that both loops work on."""
    return layout(
        "Desk",
        state=field(game.state),
        world=field(world_layout(game)),
        minds=field(mind, game.players[1]),
        memory=field(mind),  # what the bot remembers before it chooses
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
    game.decide, game.apply, game.move_cap = decide, definition.apply, definition.move_cap
    game.imagine, game.finish = imagine_kernel(definition), finish_kernel(definition)

    def play_out(desks: Any, packed: Any, bots: Any, results: Array) -> None:
        desk, rules = desks[0], packed[0]
        world, state = desk.world, desk.world.state
        for number in range(len(results)):
            game.imagine(world, desk.state, rules, desk.first_world + number)
            for other in range(rules.players):
                wipe(desk.minds[other])
            move = desk.move
            for _ in range(game.move_cap):
                game.apply(state, rules, move, world.luck)
                if state.over:
                    break
                mind = desk.minds[state.seat]
                move = game.decide(state, rules, bots[0], mind, world.whim, desk.moves)
            results[number] = game.finish(world, rules, desk.state.seat)

    return play_out, game
