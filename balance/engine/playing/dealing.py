"""Noting what the set-up deals into each seat's hand, and how that seat then does."""

from collections.abc import Callable
from typing import Any

from balance.engine.authoring.components import Components
from balance.engine.authoring.contract import Game
from balance.engine.authoring.measures import hold, holds, note
from balance.engine.authoring.taking import dealt_piles, tallied_tables
from balance.engine.kernel import fast_kernel
from balance.engine.playing.recording import Recorder

NoteDeal = Callable[[Any, Any], None]  # (state, seats), after the set-up


@fast_kernel
def _note_nothing(state: Any, seats: Any) -> None:
    pass


def deal_watcher(game: Game) -> NoteDeal:
    note_deal: NoteDeal = _note_nothing
    for table, components in tallied_tables(game).items():
        for pile in dealt_piles(game, components):
            note_deal = _noting(pile, f"dealt_{table}", note_deal)
    return note_deal


def _noting(pile: str, dealt: str, then: NoteDeal) -> NoteDeal:
    @fast_kernel
    def note_deal(state: Any, seats: Any) -> None:
        for seat in range(len(seats)):
            hand = state[pile][seat]
            for component in range(len(hand)):
                if hand[component]:
                    hold(seats[seat][dealt], component)
        then(state, seats)

    return note_deal


def also_recording_the_deal(game: Game, record: Recorder) -> Recorder:
    for components in tallied_tables(game).values():
        if dealt_piles(game, components):
            record = _recording(components, record)
    return record


def _recording(components: type[Components], first: Recorder) -> Recorder:
    dealt, win, room = f"dealt_{components.table}", f"{components.table}_dealt_win", components.room

    @fast_kernel
    def record_deal(work: Any, rules: Any, row: Any, seats: Any, tallies: Any) -> None:
        first(work, rules, row, seats, tallies)
        for seat in range(rules.players if row.finished else 0):
            for component in range(room):
                if holds(seats[seat][dealt], component):
                    note(tallies[win], component, seats[seat].win)

    return record_deal
