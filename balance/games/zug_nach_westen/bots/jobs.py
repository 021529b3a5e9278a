"""Where the crew will be needed next, and how well a landing places it for that."""

from balance.engine import fast_kernel
from balance.engine.bits import Word, count_bits, lowest_bit, without_lowest
from balance.engine.vectors import SPAN, load_span, places_below, repeated
from balance.games.zug_nach_westen.bots.lanes import first_lane
from balance.games.zug_nach_westen.bots.mind import FAR, JOB, MOST_JOBS, PlannerMind, PlannerWeights
from balance.games.zug_nach_westen.bots.prices import in_prices
from balance.games.zug_nach_westen.bots.ways import lanes_on_way
from balance.games.zug_nach_westen.records import DIE, WATER, Rules, State, pattern_of

_LATER = 0.6  # loss of worth for each job that comes before
_ANY_ROLL = (1 << DIE) - 1


@fast_kernel
def _add_job(mind: PlannerMind, cell: int, worth: float, rolls: int) -> None:
    index = mind.job_count
    while index > 0 and mind.jobs[index - 1].worth < worth:
        mind.jobs[index] = mind.jobs[index - 1]
        index -= 1
    job = mind.jobs[index]
    job.cell, job.worth, job.rolls = cell, worth, rolls
    mind.job_count = min(mind.job_count + 1, MOST_JOBS)


@fast_kernel
def list_jobs(state: State, rules: Rules, bot: PlannerWeights, mind: PlannerMind) -> None:
    """List the cells on its cheapest ways whose tiles still need a reveal, a turn or more."""
    own, work = mind.own, min(JOB, in_prices(bot.turn_price))
    mind.job_count = 0
    if own.best == FAR:
        return
    for first in range(first_lane(0), first_lane(rules.spans), SPAN):
        rest = load_span(own.before, first) + load_span(mind.after, first)
        costly = places_below(rest + repeated(work - 1), load_span(own.through, first))
        lanes = Word(lanes_on_way(own, first) & costly)
        while lanes:
            lane, lanes = first + lowest_bit(lanes), without_lowest(lanes)
            cell = rules.cell_in[lane]
            if mind.occupied[cell] == 0:
                needs_swap = pattern_of(state.face[cell]) == WATER
                rolls = 1 << rules.swap_roll >> 1 if needs_swap else _ANY_ROLL
                _add_job(mind, cell, JOB / (JOB + _LATER * own.before[lane]), rolls)


@fast_kernel
def readiness(rules: Rules, mind: PlannerMind, cell: int) -> float:
    """The worth, from 0 to 1, of the best job that the next roll is expected to reach from here."""
    left, total = _ANY_ROLL, 0.0
    for index in range(mind.job_count):
        job = mind.jobs[index]
        rolls = rules.rolls_between[cell, job.cell] & job.rolls & left
        left &= ~rolls
        total += job.worth * count_bits(Word(rolls))
    return total / DIE
