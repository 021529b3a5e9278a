"""The game loop with a check around every decision."""

from typing import Any

from balance.engine.authoring.chance import Stream, below, start
from balance.engine.authoring.contract import CAPPED, Game
from balance.engine.authoring.moves import is_banned, kind_of
from balance.engine.authoring.records import Array, field, ints, layout
from balance.engine.kernel import fast_kernel
from balance.engine.playing.loop import Step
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
) = range(len(FAULTS))
BROKEN_INVARIANT = 100  # plus the result of the game's audit

_CHECK_STREAM = 2**40  # a purpose that no game or bot uses


def fault_text(game: Game, fault: int) -> str:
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


@fast_kernel
def _check_choice(move: int, legal: Array, count: int, banned: int, kinds: int) -> int:
    if not _is_listed(move, legal, count):
        return ILLEGAL
    for index in range(count):
        kind = kind_of(legal[index])
        if kind >= kinds:
            return UNKNOWN_KIND
        if is_banned(banned, kind_of(move)) and not is_banned(banned, kind):
            return BAN_IGNORED
    return 0


class CheckingSimulator(Simulator):
    """Plays the same games as `Simulator`, and ends the job at the first fault."""

    def explain(self, error: Exception) -> str:
        """Of an error that a kernel raised in Python."""
        return f"{type(error).__name__}: {error}"

    def make_step(self) -> Step:
        game, decide = self.game, self.decide
        self.workspace = layout(
            "CheckedWorkspace",
            self.workspace,
            legal=ints(game.most_legal_moves),
            twin=field(game.state),
            twin_mind=field(self.mind_layout),
            twin_whim=field(Stream),
            spare=field(Stream),
        )
        legal_moves, apply, redeal, audit = game.legal_moves, game.apply, game.hide, game.audit
        kinds, endings, move_cap = len(game.move_kinds), len(game.endings), game.move_cap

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
            job.fault = redeal_twin(work, rules, count) if count else STUCK
            if job.fault:
                return 0
            move = decide(state, rules, bot, work.minds[seat], work.whims[seat], work.moves)
            job.fault = _check_choice(move, work.legal, count, bot.banned, kinds)
            if job.fault:
                return move
            if decide(work.twin, rules, bot, work.twin_mind, work.twin_whim, work.moves) != move:
                job.fault = LEAK
                return move
            apply(state, rules, move, work.luck)
            job.fault = check_position(state, rules)
            if not (job.fault or state.over) and job.move_number + 1 == move_cap:
                job.fault = ENDLESS
            return move

        return fast_kernel(step)
