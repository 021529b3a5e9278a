"""The two halves of a loop's kernels, which two processes can compile side by side.

Each function makes a kernel that takes the loop's arguments. It is never run, and is compiled only
so that the kernels which it calls reach the cache.
"""

from collections.abc import Callable
from typing import Any

from balance.engine.authoring.bots import Policy
from balance.engine.authoring.contract import Game
from balance.engine.kernel import fast_kernel
from balance.engine.playing.drama import lead_watcher


def caller_of_the_rules(game: Game) -> Callable[..., None]:
    measure, score, note_leads, apply = game.measure, game.score, lead_watcher(game), game.apply

    @fast_kernel
    def call_the_rules(*arguments: Any) -> None:
        workspace, packed, _, _, game_rows, seat_rows, tallies, trace = arguments
        work, rules = workspace[0], packed[0]
        apply(work.state, rules, trace[0], work.luck)
        note_leads(work.leads, work.state, rules)
        score(work.state, rules)
        measure(work.state, rules, game_rows[0], seat_rows, tallies[0])

    return call_the_rules


def caller_of_a_policy(policy: Policy) -> Callable[..., None]:
    @fast_kernel
    def call_the_policy(*arguments: Any) -> None:
        work, rules, bot = arguments[0][0], arguments[1][0], arguments[2][0]
        policy(work.state, rules, bot, work.minds[0], work.whims[0], work.moves)

    return call_the_policy
