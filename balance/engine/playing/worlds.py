"""Imagined worlds: copies of a position in which all that the mover cannot see is dealt anew."""

from collections.abc import Callable
from functools import cache
from typing import Any

from balance.engine.authoring.base import BaseState
from balance.engine.authoring.chance import LUCK_STREAMS, Stream, start
from balance.engine.authoring.contract import CAPPED, Game, end_game
from balance.engine.authoring.records import field, layout
from balance.engine.authoring.referee import win_kernel
from balance.engine.kernel import fast_kernel

_NO_REAL_DEAL = 2**62  # so a world never shares its luck with a real game


@cache
def world_layout(game: Game) -> Any:
    return layout(
        "World",
        state=field(game.state),
        sides=field(BaseState),  # scratch space for the result of a game of teams
        luck=field(Stream, LUCK_STREAMS),
        whim=field(Stream),
    )


@cache
def imagine_kernel(game: Game) -> Callable[[Any, Any, Any, int], None]:
    """Make a kernel that fills a world from a position.

    The world's number alone decides what is hidden, every die and every whim. So moves that are
    tried in the same world meet the same luck.
    """
    hide = game.hide

    @fast_kernel
    def imagine(world: Any, state: Any, rules: Any, number: int) -> None:
        for purpose in range(LUCK_STREAMS):
            start(world.luck[purpose], number, _NO_REAL_DEAL, purpose)
        start(world.whim, number, _NO_REAL_DEAL, LUCK_STREAMS)
        world.state = state
        hide(world.state, rules, state.seat, world.whim)

    return imagine


@cache
def finish_kernel(game: Game) -> Callable[[Any, Any, int], int]:
    """Make a kernel that scores a world's game, and returns a seat's win in units of WHOLE_WIN."""
    score, win_of = game.score, win_kernel(game)

    @fast_kernel
    def finish(world: Any, rules: Any, seat: int) -> int:
        if not world.state.over:
            end_game(world.state, CAPPED)
        score(world.state, rules)
        return win_of(world.state, rules, world.sides, seat)

    return finish
