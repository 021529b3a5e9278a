"""The compiled part of a plain game's learned bot. It is the same for every game."""

from collections.abc import Callable
from functools import cache
from types import ModuleType
from typing import Any

from balance.engine.authoring.base import MAX_SEATS
from balance.engine.authoring.chance import Stream
from balance.engine.authoring.features import Notes, add_row
from balance.engine.authoring.moves import NO_MOVE, detail_of, kind_of, make_move
from balance.engine.authoring.records import Array, Record, Rows, field, ints, layout
from balance.engine.compiler.cache import compile_cached
from balance.engine.compiler.vectors import load_row, store
from balance.engine.kernel import fast_kernel
from balance.learning.network.choosing import decision_fields, picker
from balance.learning.network.layers import (
    ADVISED_ROW,
    ALWAYS_ROW,
    BLANK_ROW,
    KIND_ROWS,
    VALUES,
    Net,
    think,
    through,
)
from balance.learning.training.slopes import Scratch, Slopes, Teaching, add_slopes
from balance.learning.training.tape import Tape, taping_kernel

MOST_ROWS, MOST_OPTIONS = 1024, 1024  # of one decision
NO_ADVICE = -1
PICK, PICK_AND_TAPE, JUDGE, LEARN = range(4)  # what the kernel is to do


class Shown(Record):
    """One decision, as Python has written it."""

    whim: Stream
    task: int
    seat: int
    advice: int  # an index of the options
    row_count: int
    option_count: int
    rows: Array = field("i2", MOST_ROWS)
    options: Rows[Notes] = field(Notes, MOST_OPTIONS)  # the first row of each is its kind's


class Memory(Record):
    """The rows that a seat saw at its last decision, and how those of this one differ."""

    row_count: int
    changed: int
    rows: Array = field("i2", MOST_ROWS)
    changes: Array = field("i2", MOST_ROWS, 2)


class Habits(Record):
    least_odds: float


_Mind = layout("ShownMind", memory=field(Memory), **decision_fields(MOST_OPTIONS))
Desk = layout(
    "ShownDesk",
    shown=field(Shown),
    habits=field(Habits),
    minds=field(_Mind, MAX_SEATS),
    moves=ints(MOST_OPTIONS),
    values=field("f4", VALUES),
    teaching=field(Teaching),
    scratch=field(Scratch),
    tape=field(Tape),
    slopes=field(Slopes),
)


@fast_kernel
def _note_move(shown: Shown, move: int, notes: Notes) -> None:
    written = shown.options[detail_of(move)]
    notes.count = written.count
    for index in range(written.count):
        notes.rows[index] = written.rows[index]


@fast_kernel
def _note_option(shown: Shown, rules: Any, bot: Any, mind: Any, move: int, notes: Notes) -> None:
    _note_move(shown, move, notes)
    if move == mind.advice:
        add_row(notes, ADVISED_ROW)


@fast_kernel
def _consider(shown: Shown, rules: Any, bot: Any, net: Net, mind: Any, whim: Stream) -> None:
    notes, memory = mind.thought.position_notes, mind.memory
    notes.count = mind.thought.advice_notes.count = memory.changed = 0
    add_row(notes, ALWAYS_ROW)
    if mind.advice != NO_MOVE:
        add_row(notes, KIND_ROWS + kind_of(mind.advice))
        _note_move(shown, mind.advice, mind.thought.advice_notes)
    seen = load_row(net.position, BLANK_ROW)
    for index in range(max(shown.row_count, memory.row_count)):
        old = memory.rows[index] if index < memory.row_count else BLANK_ROW
        new = shown.rows[index] if index < shown.row_count else BLANK_ROW
        seen = seen + load_row(net.position, new)
        memory.rows[index] = new
        memory.changes[memory.changed, 0], memory.changes[memory.changed, 1] = old, new
        memory.changed += old != new
    memory.row_count = shown.row_count
    think(net, seen, mind.thought)


_pick, _tape_decision = picker(_consider, _note_option), taping_kernel(_note_option)


@fast_kernel
def _decide(desk: Any, net: Net) -> int:
    shown, habits, moves = desk.shown, desk.habits, desk.moves
    mind = desk.minds[shown.seat]
    for index in range(shown.option_count):
        moves[index] = make_move(shown.options[index].rows[0] - KIND_ROWS, index)
    mind.options = shown.option_count
    mind.advice = NO_MOVE if shown.advice == NO_ADVICE else moves[shown.advice]
    move = _pick(shown, habits, habits, net, mind, shown.whim, moves)
    if shown.task == PICK_AND_TAPE:
        _tape_decision(desk.tape, shown, habits, habits, net, mind, shown.whim, moves)
    if shown.task == JUDGE:
        store(desk.values, through(net.to_values, mind.thought.middle))
    return detail_of(move)


@fast_kernel
def _learn(desk: Any, net: Net) -> int:
    """Add the slopes of the game on the tape, and get ready for the next one."""
    add_slopes(net, desk.slopes, desk.tape, desk.teaching, desk.scratch)
    desk.tape.count, desk.tape.is_running = 0, True
    for seat in range(MAX_SEATS):
        desk.minds[seat].memory.row_count = 0
    return 0


@cache
def _acting() -> tuple[Any, ModuleType]:
    parts: Any = ModuleType("shown")
    parts.decide, parts.learn = _decide, _learn

    def act(desks: Any, nets: Any) -> int:
        if desks[0].shown.task == LEARN:
            return parts.learn(desks[0], nets[0])
        return parts.decide(desks[0], nets[0])

    return act, parts


_compiled: list[Any] = []


def compiled_act(on_compile: Callable[[], None] = lambda: None) -> Callable[[Array, Array], int]:
    """Return the function that does a desk's task with a net. It takes their raw arrays."""
    if not _compiled:
        act, parts = _acting()
        found = compile_cached(act, parts, (Desk().raw, Net().raw), on_compile)
        as_python = lambda desks, nets: act(Rows(Desk, desks), Rows(Net, nets))  # noqa: E731
        _compiled.append(as_python if found is act else found)
    return _compiled[0]
