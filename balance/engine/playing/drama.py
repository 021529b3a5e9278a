"""Who led when, recorded alike in every game from its `standing` kernel."""

from collections.abc import Callable, Sequence
from typing import Any

from balance.engine.authoring.base import BaseState
from balance.engine.authoring.contract import NOBODY, Game
from balance.engine.authoring.measures import (
    FROM_BEHIND,
    FROM_LAST,
    MISSING,
    NO_COMEBACK,
    STAGES,
    GameRow,
    SeatRow,
    Tallies,
    note,
)
from balance.engine.authoring.outcomes import Teams
from balance.engine.authoring.records import Array, Record, field
from balance.engine.authoring.referee import team_kernel
from balance.engine.bits import Word, count_bits, lowest_bit
from balance.engine.kernel import fast_kernel

MAX_ROUNDS_WATCHED = 4096  # a longer game has no drama measures
_ABSENT = -(2**62)  # the standing of a team without a seat


class Leads(Record):
    """Who led at the end of each round.

    Entries are written before they are read, so it needs no blanking.
    """

    rounds: int  # the rounds noted so far, with a round 0 before the first
    leaders: Array = field("i2", MAX_ROUNDS_WATCHED)  # a bit for each seat that shares the lead
    leader: Array = field("i1", MAX_ROUNDS_WATCHED)  # the seat alone in the lead, or NOBODY
    last: Array = field("i1", MAX_ROUNDS_WATCHED)  # the seat alone in last place, or NOBODY


def lead_watcher(game: Game) -> Callable[[Leads, Any, Any], None]:
    """Make the kernel that notes who leads.

    In a game of teams it watches the teams, and `Leads` holds those in place of seats.
    """
    standing, sides = game.standing, _seat_count
    if isinstance(game.outcome, Teams):
        standing, sides = _team_standing(game, game.outcome), _constant(len(game.outcome.names))

    def note_leads(leads: Leads, state: Any, rules: Any) -> None:
        """Note who leads and who is last. Call it when a new round has begun."""
        best, worst, leaders, trailers = -(2**62), 2**62, 0, 0
        for seat in range(sides(rules)):
            value = standing(state, rules, seat)
            if value != _ABSENT:  # no further branches: the processor cannot predict who leads
                leaders = leaders * (value <= best) | (value >= best) << seat
                trailers = trailers * (value >= worst) | (value <= worst) << seat
                best, worst = max(best, value), min(worst, value)
        leader, last = _sole_seat(leaders), _sole_seat(trailers)
        for ended in range(leads.rounds, min(state.rounds, MAX_ROUNDS_WATCHED)):
            leads.leaders[ended], leads.leader[ended], leads.last[ended] = leaders, leader, last
        leads.rounds = state.rounds

    return fast_kernel(note_leads)


@fast_kernel
def _sole_seat(seats: int) -> int:
    """Return the seat in a set of exactly one, and otherwise NOBODY."""
    return lowest_bit(Word(seats)) if count_bits(Word(seats)) == 1 else NOBODY


@fast_kernel
def _seat_count(rules: Any) -> int:
    return rules.players


def _constant(count: int) -> Any:
    @fast_kernel
    def team_count(rules: Any) -> int:
        return count

    return team_count


def _team_standing(game: Game, teams: Teams) -> Callable[[Any, Any, int], int]:
    standing, team_of = game.standing, team_kernel(teams)

    @fast_kernel
    def team_standing(state: Any, rules: Any, team: int) -> int:
        total = seats = 0
        for seat in range(rules.players):
            if team_of(state, rules, seat) == team:
                total, seats = total + standing(state, rules, seat), seats + 1
        return total if seats else _ABSENT

    return team_standing


@fast_kernel
def _margin(state: BaseState, seats: Sequence[SeatRow], winner: int) -> int:
    """Return the winner's lead over the best other seat that is not out."""
    margin = -MISSING
    for seat in range(len(seats)):
        if seat != winner and not state.out[seat]:
            margin = min(margin, state.score[winner] - state.score[seat])
    return MISSING if margin == -MISSING else margin


@fast_kernel
def _lead_changes(leads: Leads, rounds: int, sole_winner: int) -> int:
    changes, holder = 0, NOBODY
    for ended in range(1, rounds + 1):
        leader = leads.leader[ended] if ended < rounds else sole_winner
        if leader != NOBODY:
            changes += holder != NOBODY and leader != holder
            holder = leader
    return changes


@fast_kernel
def record_drama(
    leads: Leads, state: BaseState, row: GameRow, seats: Sequence[SeatRow], tallies: Tallies
) -> None:
    row.margin = row.lead_changes = row.comeback = MISSING
    if not row.finished:
        return
    winners = winner = 0
    for seat in range(len(seats)):
        if seats[seat].win:
            winners, winner = winners | 1 << seat, seat
    if not winners:
        return
    row.margin = _margin(state, seats, winner)
    if not 0 < state.rounds <= MAX_ROUNDS_WATCHED:
        return
    row.lead_changes = _lead_changes(
        leads, state.rounds, winner if winners == 1 << winner else NOBODY
    )
    halfway = state.rounds // 2
    if halfway and winners & leads.leaders[halfway]:
        row.comeback = NO_COMEBACK
    elif halfway:
        last = leads.last[halfway]
        row.comeback = FROM_LAST if last != NOBODY and seats[last].win > 0 else FROM_BEHIND
    for stage in range(len(STAGES)):
        ended = state.rounds * (stage + 1) // (len(STAGES) + 1)
        if ended and leads.leader[ended] != NOBODY:
            note(tallies.leader_win, stage, seats[leads.leader[ended]].win)
