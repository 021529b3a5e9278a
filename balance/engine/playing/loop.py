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
from balance.engine.playing.deciding import AT_RANDOM
from balance.engine.playing.drama import Leads, lead_watcher
from balance.engine.playing.draws import also_recording_draws, draw_fields
from balance.engine.playing.offers import also_recording_offers, offer_fields, offer_watcher
from balance.engine.playing.recording import recorder

TALLY_GROUPS = 64  # tallies are kept apart by deal modulo this; the spread gives their intervals

GO_ON, STOP_AFTER_DEAL, STOP_NOW = 0, 1, 2

MOST_ROLLOUTS = 20  # the most rollouts of one game
_NEVER = 2**31 - 1  # a move number that no game reaches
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


class Experiment(Record):
    """The rollout or the forced choice of the game in play."""

    rollout_start: int  # a move number, or _NEVER
    seat_to_force: int  # NOBODY once it has been forced, or if no seat is
    round_to_force: int
    seat_set_aside: int  # the seat whose mind is set aside for one move, or NOBODY
    next_move: int  # the next move before which there is anything to do, or _NEVER


class Workspace(Record):
    """A thread's scratch space. `workspace_for` adds the fields whose size depends on the game."""

    job: Job
    experiment: Experiment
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


@fast_kernel
def _plan_experiment(work: Any, deal: int, seating: int, first_length: int) -> None:
    """Plan a game's experiment, if any. The deal's first game had `first_length` moves."""
    job, experiment = work.job, work.experiment
    experiment.rollout_start = _NEVER
    experiment.seat_to_force = experiment.seat_set_aside = NOBODY
    if job.has_rollouts and seating:
        experiment.rollout_start = first_length * job.rollout_stages[seating - 1] // 100
    experiment.next_move = experiment.rollout_start
    if job.forcing_rounds:
        experiment.seat_to_force, experiment.next_move = seating, 0
        experiment.round_to_force = 1 + lot(deal, seating) % job.forcing_rounds


def _intervener(game: Game) -> Callable[..., int]:
    """Make the kernel that carries out an experiment before a move.

    It returns the bot that makes the move: `usual`, or the one that insists on a component.
    """
    can_insist = free_move_finder(game)

    @fast_kernel
    def intervene(
        work: Any, rules: Any, bots: Any, usual: int, row: Any, deal: int, seating: int
    ) -> int:
        job, experiment, seat = work.job, work.experiment, work.state.seat
        if job.move_number == experiment.rollout_start:
            open_streams(work, deal, job.seating, rules.players, seating * _FIRST_ROLLOUT)
            experiment.rollout_start = _NEVER
        if experiment.seat_set_aside != NOBODY:
            work.minds[experiment.seat_set_aside] = work.mind_set_aside
            experiment.seat_set_aside = NOBODY
        if experiment.seat_to_force == NOBODY:
            experiment.next_move = experiment.rollout_start
        insisting = job.insisting_bots[seat]
        if seat != experiment.seat_to_force or not can_insist(work, rules, bots[insisting]):
            return usual
        row.was_offered = True
        if work.state.rounds < experiment.round_to_force and job.forcing_rounds > 1:
            return usual
        experiment.seat_to_force, experiment.seat_set_aside = NOBODY, seat
        work.mind_set_aside = work.minds[seat]  # the bot's own plans know of no such bans
        wipe(work.minds[seat])
        return insisting

    return intervene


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
    game.deal_roles, game.intervene = definition.deal_roles, _intervener(definition)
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
                if job.has_rollouts:
                    job.seating = job.first_seating
                _plan_experiment(work, deal, seating, length)
                seats = seat_rows[row * players : (row + 1) * players]
                wipe(state)
                for seat in range(players):
                    if bots[seatings[seating, seat]].policy != AT_RANDOM:  # which has no memory
                        wipe(work.minds[seat])
                open_streams(work, deal, job.seating, players, 0)
                game.deal_roles(state, rules, deal)
                game.setup(state, rules, work.luck)
                game.note_deal(state, seats)
                work.leads.rounds, seated = 0, seatings[seating]
                while not state.over and job.move_number < game.move_cap:
                    bot = int(seated[state.seat])
                    if job.move_number >= work.experiment.next_move:
                        bot = game.intervene(work, rules, bots, bot, game_rows[row], deal, seating)
                    move = game.step(work, rules, bots[bot])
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
