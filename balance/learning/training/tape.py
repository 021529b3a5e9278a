"""The record of one game's decisions, from which the network learns once the game is over."""

from collections.abc import Callable
from typing import Any

from balance.engine.authoring.chance import Stream, below
from balance.engine.authoring.features import Notes
from balance.engine.authoring.records import Array, Record, Rows, field
from balance.engine.compiler.vectors import store
from balance.engine.kernel import fast_kernel
from balance.learning.network.choosing import prior_score
from balance.learning.network.layers import VALUES, Net, Thought, through
from balance.learning.network.noting import ANY_OTHER

# What a longer game decides after its tape is full teaches nothing.
MAX_DECISIONS, MAX_OPTIONS, MAX_CHANGES = 2048, 16_384, 131_072

# The advised move's score is held back towards this. A higher one stops the bot exploring
_ANCHOR = 0.5
RARE = 1 / 256  # a move with a smaller chance is corrected only when it is made


class Option(Record):
    notes: Notes
    surprise: float  # 1 if the move was made, less its chance
    neglect: float  # 1 if the move was drawn by lot to be tried more, less its chance


class Decision(Record):
    seat: int
    options_end: int  # its options and changes start where the last decision's end
    changes_end: int
    boldness: float  # how much more the bot had learned to favour this move than its usual one
    has_searched: bool  # the bot asked for all moves, beyond the shortlist
    values: Array = field("f4", VALUES)
    thought: Thought


class Tape(Record):
    """The decisions of one game. Decision 0 is blank."""

    is_running: bool
    count: int
    decisions: Rows[Decision] = field(Decision, MAX_DECISIONS)
    options: Rows[Option] = field(Option, MAX_OPTIONS)
    changes: Array = field("i2", MAX_CHANGES, 2)


@fast_kernel
def _has_room(tape: Tape, changed: int) -> bool:
    last = tape.decisions[tape.count]
    return (
        tape.count + 1 < MAX_DECISIONS
        and last.options_end + 1 / RARE + 2 < MAX_OPTIONS
        and last.changes_end + changed <= MAX_CHANGES
    )


def taping_kernel(note_option: Callable[..., None]) -> Callable[..., None]:
    """Make a kernel that puts on the tape the choice that a mind has just made."""

    @fast_kernel
    def tape_decision(
        tape: Tape,
        state: Any,
        rules: Any,
        bot: Any,
        net: Net,
        mind: Any,
        whim: Stream,
        moves: Array,
    ) -> None:
        memory = mind.memory
        tape.is_running &= _has_room(tape, memory.changed)
        if not tape.is_running or mind.quirk.bonus:  # nothing is learned from a quirky seat
            return
        last, decision = tape.decisions[tape.count], tape.decisions[tape.count + 1]
        tape.count += 1
        decision.seat, decision.thought = state.seat, mind.thought
        decision.has_searched = moves[mind.chosen] == ANY_OTHER
        store(decision.values, through(net.to_values, mind.thought.middle))
        for index in range(memory.changed):
            tape.changes[last.changes_end + index, 0] = memory.changes[index, 0]
            tape.changes[last.changes_end + index, 1] = memory.changes[index, 1]
        decision.changes_end = last.changes_end + memory.changed
        drawn = below(whim, mind.options)
        options, boldness = last.options_end, 0.0
        for index in range(mind.options):
            chance = mind.odds[index] / mind.all_odds
            surprise = (index == mind.chosen) - chance
            anchor = _ANCHOR if moves[index] == mind.advice else prior_score(mind, moves[index])
            boldness += surprise * (mind.scores[index] - anchor)
            if (chance > RARE) | (index == mind.chosen) | (index == drawn):
                note_option(state, rules, bot, mind, moves[index], tape.options[options].notes)
                tape.options[options].surprise = surprise
                tape.options[options].neglect = (index == drawn) - chance
                options += 1
        decision.options_end, decision.boldness = options, boldness

    return tape_decision
