"""The one game loop, which plays every game of every kind."""

from collections.abc import Callable
from types import ModuleType
from typing import Any

from balance.engine.authoring.base import MAX_SEATS, BaseState
from balance.engine.authoring.bots import Policy
from balance.engine.authoring.chance import LUCK_STREAMS, Stream, lot, start
from balance.engine.authoring.contract import CAPPED, NOBODY, Game, end_game
from balance.engine.authoring.measures import SeatRow, note
from balance.engine.authoring.moves import kind_of
from balance.engine.authoring.records import Array, Record, Rows, field, ints, layout
from balance.engine.compiler import wipe
from balance.engine.kernel import fast_kernel
from balance.engine.playing.bans import free_move_finder
from balance.engine.playing.dealing import also_recording_the_deal, deal_watcher
from balance.engine.playing.drama import Leads, lead_watcher
from balance.engine.playing.draws import also_recording_draws, draw_fields
from balance.engine.playing.offers import also_recording_offers, offer_fields, offer_watcher
from balance.engine.playing.recording import recorder

TALLY_GROUPS = 64  # tallies are kept apart by deal modulo this; the spread gives their intervals

GO_ON, STOP_AFTER_DEAL, STOP_NOW = 0, 1, 2

MOST_ROLLOUTS = 20  # the most rollouts of one game
_NO_ROLLOUT = -1
# The rollouts' random streams are numbered from here, far beyond any seating's.
_FIRST_ROLLOUT = 1 << 32

Step = Callable[[Any, Any, Any], int]


class Job(Record):
    """What to play and how far it has come. Other threads read `done` and set `stop`."""

    seed: int = field("i8")
    first_deal: int = field("i8")
    deals: int = field("i8")
    first_seating: int
    stop: int
    done: int = field("i8")  # whole deals
    decisions: int = field("i8")
    seating: int  # the seating of the game in play
    move_number: int  # the move of the game in play
    fault: int  # set by a checking step, which ends the job
    # With rollouts, the seatings of a deal are all the same one. The first game is played as usual.
    # Each other one repeats so many per cent of its moves, and then goes on with fresh luck.
    has_rollouts: bool
    rollout_stages: Array = ints(MOST_ROLLOUTS)
    # When forcing, seating N has an experiment in seat N. From a random one of the first so many
    # rounds on, the bot that insists on a component decides for that seat, once, as soon as it can.
    forcing_rounds: int
    insisting_bots: Array = ints(MAX_SEATS)
    counts_offers: bool  # only for a game that does not tally its offers
    watches_draws: bool


class Workspace(Record):
    """A thread's scratch space. `workspace_for` adds the fields whose size depends on the game."""

    job: Job
    leads: Leads
    luck: Rows[Stream] = field(Stream, LUCK_STREAMS)
    whims: Rows[Stream] = field(Stream, MAX_SEATS)


def workspace_for(game: Game, mind: type[Record]) -> Any:
    return layout(
        "Workspace",
        Workspace,
        state=field(game.state),
        minds=field(mind, game.players[1]),
        mind_set_aside=field(mind),
        moves=ints(game.most_legal_moves),
        sides=field(BaseState),  # the teams, as if they were seats
        side_rows=field(SeatRow, MAX_SEATS),
        **offer_fields(game),
        **draw_fields(game),
    )


@fast_kernel
def open_streams(work: Any, deal: int, seating: int, players: int, first_purpose: int) -> None:
    """Start the random streams of one game.

    Luck depends on the deal alone. Whims also differ from seating to seating.
    """
    job = work.job
    for purpose in range(LUCK_STREAMS):
        start(work.luck[purpose], job.seed, deal, first_purpose + purpose)
    first_whim = first_purpose + LUCK_STREAMS + seating * MAX_SEATS
    for seat in range(players):
        start(work.whims[seat], job.seed, deal, first_whim + seat)


def plain_step(game: Game, decide: Policy) -> Step:
    """Make a kernel that makes one decision and applies it."""
    apply, watch_offers = game.apply, offer_watcher(game)

    def step(work: Any, rules: Any, bot: Any) -> int:
        seat = work.state.seat
        move = decide(work.state, rules, bot, work.minds[seat], work.whims[seat], work.moves)
        watch_offers(work, rules, move)
        apply(work.state, rules, move, work.luck)
        return move

    return fast_kernel(step)


def game_loop(definition: Game, step: Step) -> tuple[Callable[..., None], ModuleType]:
    """Return the loop, and the module that it closes over.

    Closing over kernels directly would defeat the disk cache.
    """
    game: Any = ModuleType("game")
    game.setup, game.score, game.measure = definition.setup, definition.score, definition.measure
    game.step, game.note_leads, game.move_cap = step, lead_watcher(definition), definition.move_cap
    game.deal_roles, game.can_insist = definition.deal_roles, free_move_finder(definition)
    game.note_deal, game.kinds_of_move = deal_watcher(definition), len(definition.move_kinds)
    record = also_recording_draws(
        definition, also_recording_offers(definition, recorder(definition))
    )
    game.record = also_recording_the_deal(definition, record)

    def play(
        workspace: Any,
        packed: Any,
        bots: Any,
        seatings: Array,  # (seating, seat): an index into `bots`
        game_rows: Any,  # by deal, then seating
        seat_rows: Any,  # by deal, seating, then seat
        tallies: Any,  # TALLY_GROUPS of them
        trace: Array,  # takes as many of the last game's moves as it has room for
    ) -> None:
        work, rules = workspace[0], packed[0]
        job, state, players = work.job, work.state, rules.players
        row = 0
        for deal in range(job.first_deal, job.first_deal + job.deals):
            if job.stop != GO_ON:
                return
            counters, length = tallies[deal % TALLY_GROUPS], 0
            for seating in range(len(seatings)):
                job.seating, job.move_number = job.first_seating + seating, 0
                rollout_start = _NO_ROLLOUT
                if job.has_rollouts and seating:
                    job.seating = job.first_seating
                    rollout_start = length * job.rollout_stages[seating - 1] // 100
                seats = seat_rows[row * players : (row + 1) * players]
                wipe(state)
                for seat in range(players):
                    wipe(work.minds[seat])
                open_streams(work, deal, job.seating, players, 0)
                game.deal_roles(state, rules, deal)
                game.setup(state, rules, work.luck)
                game.note_deal(state, seats)
                work.leads.rounds, seat_to_force, round_to_force = 0, NOBODY, 0
                if job.forcing_rounds:
                    seat_to_force = seating
                    round_to_force = 1 + lot(deal, seating) % job.forcing_rounds
                while not state.over and job.move_number < game.move_cap:
                    if job.move_number == rollout_start:
                        open_streams(work, deal, job.seating, players, seating * _FIRST_ROLLOUT)
                    seat, is_forced = state.seat, False
                    bot = seatings[seating, seat]
                    if seat == seat_to_force and game.can_insist(
                        work, rules, bots[job.insisting_bots[seat]]
                    ):
                        game_rows[row].was_offered = True
                        is_forced = state.rounds >= round_to_force or job.forcing_rounds == 1
                    if is_forced:
                        bot, seat_to_force = job.insisting_bots[seat], NOBODY
                        # The bot's own plans know of no such bans
                        work.mind_set_aside = work.minds[seat]
                        wipe(work.minds[seat])
                    move = game.step(work, rules, bots[bot])
                    if is_forced:
                        work.minds[seat] = work.mind_set_aside
                    if job.fault or job.stop == STOP_NOW:
                        return
                    if job.move_number < len(trace):
                        trace[job.move_number] = move
                    job.move_number += 1
                    counters.moves_of_kind[kind_of(move), 0] += 1
                    if state.rounds > work.leads.rounds:
                        game.note_leads(work.leads, state, rules)
                if not state.over:
                    end_game(state, CAPPED)
                game.score(state, rules)
                for kind in range(game.kinds_of_move):
                    note(counters.moves_of_kind, kind, 0)
                game.record(work, rules, game_rows[row], seats, counters)
                game.measure(state, rules, game_rows[row], seats, counters)
                if seating == 0:
                    length = job.move_number
                job.decisions += job.move_number
                row += 1
            job.done += 1

    return play, game
