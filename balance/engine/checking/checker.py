"""The game loop with a check around every decision."""

from collections.abc import Callable
from typing import Any

import numpy as np

from balance.engine.authoring.base import BaseRules
from balance.engine.authoring.chance import Stream, below, start
from balance.engine.authoring.components import names_of
from balance.engine.authoring.contract import CAPPED, Game
from balance.engine.authoring.memory import memory_checker
from balance.engine.authoring.moves import kind_of
from balance.engine.authoring.piles import counted_kinds, counter
from balance.engine.authoring.records import Array, field, ints, layout
from balance.engine.compiler import KernelError
from balance.engine.kernel import fast_kernel
from balance.engine.linting import flaws_in
from balance.engine.linting.advice import SWAPPED_ROWS
from balance.engine.playing.bans import allows_kernel
from balance.engine.playing.loop import Step
from balance.engine.playing.offers import offer_watcher
from balance.engine.playing.simulator import Simulator

FAULTS = (
    "",
    "no move is legal, but the game is not over",
    "a legal move is of no declared kind",
    "the bot chose an illegal move",
    "the bot made a banned move, though another was legal",
    "the bot chose differently after a redeal, so it reads something hidden",
    "a redeal changed the legal moves",
    "a redeal broke an invariant",
    "the seat to move is not at the table",
    "the game ended with an undeclared ending",
    "the game still has not ended",
    "a pile holds a negative count, or a slot holds no component",
    "the piles no longer add up",
    "a seat remembers a card that is not in that hand. Take a card out with play_card, move hands "
    "with swap_hands or pass_hands, or call forget_hand",
)
(
    _,
    STUCK,
    UNKNOWN_KIND,
    ILLEGAL,
    BAN_IGNORED,
    LEAK,
    REDEAL_MOVES,
    REDEAL_AUDIT,
    BAD_SEAT,
    BAD_ENDING,
    ENDLESS,
    NEGATIVE_PILE,
    MISCOUNT,
    FALSE_MEMORY,
) = range(len(FAULTS))
BROKEN_INVARIANT = 100  # the fault's code is this plus the result of the game's audit

_CHECK_STREAM = 2**40  # the number of a stream that no game or bot uses


def fault_text(game: Game, work: Any, rules: Any) -> str:
    fault = work.job.fault
    if fault == MISCOUNT:
        return FAULTS[fault] + _miscount(game, work, rules)
    if fault < BROKEN_INVARIANT:
        return FAULTS[fault]
    index = fault - BROKEN_INVARIANT - 1
    named = game.invariants[index] if index < len(game.invariants) else f"number {index + 1}"
    return f"this no longer holds: {named}"


@fast_kernel
def _is_listed(move: int, moves: Array, count: int) -> bool:
    for index in range(count):
        if moves[index] == move:
            return True
    return False


def _choice_checker(game: Game) -> Callable[[Any, Any, Any, int, Array], int]:
    allows, kinds = allows_kernel(game), len(game.move_kinds)

    @fast_kernel
    def check_choice(state: Any, rules: Any, bot: Any, move: int, legal: Array) -> int:
        if not _is_listed(move, legal, len(legal)):
            return ILLEGAL
        is_banned = not allows(state, rules, bot, move)
        for other in legal:
            if kind_of(other) >= kinds:
                return UNKNOWN_KIND
            if is_banned and allows(state, rules, bot, other):
                return BAN_IGNORED
        return 0

    return check_choice


def _pile_checker(game: Game) -> Callable[[Any, Any, bool], int]:
    """Make a check that every component that the set-up dealt still lies in some pile.

    It also checks that each card lies where a seat remembers it.
    """
    count, is_memory_true = counter(game.state), memory_checker(game.state)

    @fast_kernel
    def check_piles(work: Any, rules: Any, is_set_up: bool) -> int:
        work.counted[:] = 0
        if not count(work.state, rules, work.counted):
            return NEGATIVE_PILE
        for kind in range(len(work.counted)):
            if is_set_up:
                work.dealt[kind] = work.counted[kind]
                work.most_dealt[kind] = max(work.most_dealt[kind], work.counted[kind])
            elif work.counted[kind] != work.dealt[kind]:
                return MISCOUNT
        return 0 if is_memory_true(work.state, rules.players) else FALSE_MEMORY

    return check_piles


def _miscount(game: Game, work: Any, rules: Any) -> str:
    place = int(np.flatnonzero(work.counted != work.dealt)[0])
    components, kind = counted_kinds(game.state)[place]
    names = names_of(components, rules)
    name = names[kind] if kind < len(names) else f"number {kind}"
    return (
        f": the game began with {work.dealt[place]} of the {components.table} '{name}', and now "
        f"has {work.counted[place]}. One that leaves the game needs a pile to go to"
    )


class CheckingSimulator(Simulator):
    """Plays the same games as `Simulator`, and ends the job at the first fault."""

    plays_few_games = True
    harmless_marks: frozenset[int] = frozenset()  # places that use an index of -1 on purpose

    def explain(self, error: Exception) -> str:
        """Describe an error that a kernel raised in Python."""
        return f"{type(error).__name__}: {error}"

    def compile(self, rules: BaseRules, on_compile: Callable[[], None] = lambda: None) -> None:
        """Compile the loop, but refuse a swap of two rows, which compiles and then loses one."""
        if self._compiled is None:
            flaws = flaws_in(self.game, rules, self.game.bots)
            for swap in (flaw for flaw in flaws if flaw.cause == SWAPPED_ROWS):
                error = KernelError(swap.file, swap.line, ValueError(swap.cause))
                error.flaws = flaws
                raise error
        super().compile(rules, on_compile)

    def make_step(self) -> Step:
        game, decide = self.game, self.decide
        totals = ints(max(1, len(counted_kinds(game.state))))
        self.workspace = layout(
            "CheckedWorkspace",
            self.workspace,
            legal=ints(game.most_legal_moves),
            twin=field(game.state),
            twin_mind=field(self.mind_layout),
            twin_whim=field(Stream),
            spare=field(Stream),
            dealt=totals,
            counted=totals,
            most_dealt=totals,  # the most that was dealt in any game of the job
        )
        legal_moves, apply, redeal, audit = game.legal_moves, game.apply, game.hide, game.audit
        endings, move_cap, watch_offers = len(game.endings), game.move_cap, offer_watcher(game)
        check_choice, check_piles = _choice_checker(game), _pile_checker(game)

        @fast_kernel
        def redeal_twin(work: Any, rules: Any, count: int) -> int:
            job, seat = work.job, work.state.seat
            start(work.spare, job.seed, job.first_deal + job.done, _CHECK_STREAM + job.move_number)
            work.twin = work.state
            work.twin_mind = work.minds[seat]
            work.twin_whim = work.whims[seat]
            redeal(work.twin, rules, seat, work.spare)
            if audit(work.twin, rules):
                return REDEAL_AUDIT
            if legal_moves(work.twin, rules, work.moves) != count:
                return REDEAL_MOVES
            probe = work.legal[below(work.spare, count)]
            return 0 if _is_listed(probe, work.moves, count) else REDEAL_MOVES

        @fast_kernel
        def check_position(state: Any, rules: Any) -> int:
            broken = audit(state, rules)
            if broken:
                return BROKEN_INVARIANT + broken
            if state.over:
                return 0 if CAPPED <= state.end < endings else BAD_ENDING
            return 0 if 0 <= state.seat < rules.players else BAD_SEAT

        def step(work: Any, rules: Any, bot: Any) -> int:
            state, job, seat = work.state, work.job, work.state.seat
            count = legal_moves(state, rules, work.legal)
            job.fault = check_piles(work, rules, True) if job.move_number == 0 else 0
            if not job.fault:
                job.fault = redeal_twin(work, rules, count) if count else STUCK
            if job.fault:
                return 0
            move = decide(state, rules, bot, work.minds[seat], work.whims[seat], work.moves)
            job.fault = check_choice(state, rules, bot, move, work.legal[:count])
            if job.fault:
                return move
            if decide(work.twin, rules, bot, work.twin_mind, work.twin_whim, work.moves) != move:
                job.fault = LEAK
                return move
            watch_offers(work, rules, move)
            apply(state, rules, move, work.luck)
            job.fault = check_piles(work, rules, False) or check_position(state, rules)
            if not (job.fault or state.over) and job.move_number + 1 == move_cap:
                job.fault = ENDLESS
            return move

        return fast_kernel(step)
