"""Filling the engine's own columns when a game is over, for each kind of outcome."""

from collections.abc import Callable
from typing import Any

from balance.engine.authoring.contract import Game
from balance.engine.authoring.measures import MISSING
from balance.engine.authoring.outcomes import Cooperative, Ranked, Teams
from balance.engine.authoring.ranking import record_outcome
from balance.engine.authoring.referee import pool_kernel, team_kernel, win_kernel
from balance.engine.compiler import wipe
from balance.engine.kernel import fast_kernel
from balance.engine.playing.drama import record_drama

Recorder = Callable[[Any, Any, Any, Any, Any], None]  # (work, rules, row, seats, tallies)


def recorder(game: Game) -> Recorder:
    if isinstance(game.outcome, Ranked):
        return _record_ranks
    if isinstance(game.outcome, Teams):
        return _team_recorder(game.outcome)
    return _recorder_without_a_winner(game)


@fast_kernel
def _record_ranks(work: Any, rules: Any, row: Any, seats: Any, tallies: Any) -> None:
    record_outcome(work.state, row, seats)
    record_drama(work.leads, work.state, row, seats, tallies)


def _team_recorder(teams: Teams) -> Recorder:
    """Make the recorder for a game of teams.

    The teams are ranked as seats would be, and each seat takes its team's result.
    """
    pool, team_of, count = pool_kernel(teams), team_kernel(teams), len(teams.names)

    @fast_kernel
    def record_teams(work: Any, rules: Any, row: Any, seats: Any, tallies: Any) -> None:
        results = work.side_rows[:count]
        for team in range(count):
            wipe(results[team])
        pool(work.state, rules, work.sides)
        record_outcome(work.sides, row, results)
        record_drama(work.leads, work.sides, row, results, tallies)
        for seat in range(rules.players):
            team = team_of(work.state, rules, seat)
            seats[seat].team, seats[seat].score = team, work.state.score[seat]
            seats[seat].win, seats[seat].rank = results[team].win, results[team].rank

    return record_teams


def _recorder_without_a_winner(game: Game) -> Recorder:
    """Make the recorder for a game in which no seat wins over the others.

    Such a game has no drama of leads and comebacks.
    """
    win_of, together = win_kernel(game), isinstance(game.outcome, Cooperative)

    @fast_kernel
    def record_wins(work: Any, rules: Any, row: Any, seats: Any, tallies: Any) -> None:
        record_outcome(work.state, row, seats)
        row.margin = row.lead_changes = row.comeback = MISSING
        for seat in range(rules.players):
            seats[seat].win = win_of(work.state, rules, work.sides, seat)
            if together:
                seats[seat].rank = 1

    return record_wins
