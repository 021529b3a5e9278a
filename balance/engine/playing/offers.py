"""Counting which components a seat is offered, which it takes, and how it then does."""

from typing import Any

from balance.engine.authoring.chance import NOTHING
from balance.engine.authoring.components import MOST_ROOM, Components
from balance.engine.authoring.contract import Game
from balance.engine.authoring.measures import hold, note
from balance.engine.authoring.moves import kind_of
from balance.engine.authoring.records import Array, field, ints, layout
from balance.engine.authoring.taking import kind_bits, taken_tables, tallied_tables
from balance.engine.compiler import wipe
from balance.engine.kernel import fast_kernel
from balance.engine.playing.draws import Watch, also_watching_draws
from balance.engine.playing.recording import Recorder


def offer_fields(game: Game) -> dict[str, Any]:
    """Return the workspace's counts of offers in the game in play, table by table.

    In a game that does not tally offers, they are the counts of the whole job, if it asks for them.
    """
    return {
        counts_of(table): field(
            layout(
                "Offers",
                offered=ints(components.room),  # choices of any seat
                taken=ints(components.room),
                last_offered=field("i8", components.room),  # the job's decision, from 1
                takers=ints(components.room),  # a bit for each seat
            )
        )
        for table, components in taken_tables(game).items()
    }


def counts_of(table: str) -> str:
    return f"offers_of_{table}"


@fast_kernel
def _watch_nothing(work: Any, rules: Any, move: int) -> None:
    pass


@fast_kernel
def _count_nothing(work: Any, rules: Any, move: int, moves: Array) -> None:
    pass


def offer_watcher(game: Game) -> Watch:
    if not game.takes:
        return _watch_nothing
    legal_moves, count_offers, is_tallied = game.legal_moves, _count_nothing, game.tallies_takes
    for components in taken_tables(game).values():
        count_offers = _counting(game, components, count_offers)

    @fast_kernel
    def watch_offers(work: Any, rules: Any, move: int) -> None:
        if is_tallied or work.job.counts_offers:
            count = legal_moves(work.state, rules, work.moves)
            count_offers(work, rules, move, work.moves[:count])

    return also_watching_draws(game, watch_offers)


def _counting(game: Game, components: type[Components], then: Any) -> Any:
    """Make a kernel that counts one table's offers and takes.

    A forced move is no choice, so it counts only towards the win share of its taker.
    """
    component_of, name, room = game.component_of, counts_of(components.table), components.room
    kinds = (kind for kind, taken in game.takes.items() if taken is components)
    taking_kinds = kind_bits(game, kinds)

    @fast_kernel
    def nth_taken(state: Any, rules: Any, move: int, index: int) -> int:
        if not taking_kinds >> kind_of(move) & 1:
            return NOTHING
        component = component_of(state, rules, move, index)
        if not NOTHING <= component < room:
            raise IndexError(
                "a move in `takes` names no row of its table. If its detail holds more than the "
                "row's number, declare its `parts`, or give `component_of`"
            )
        return component

    @fast_kernel
    def count_offers(work: Any, rules: Any, move: int, moves: Array) -> None:
        counts, state = work[name], work.state
        decision = work.job.decisions + work.job.move_number + 1
        for other in range(len(moves) if len(moves) > 1 else 0):
            for index in range(MOST_ROOM):
                component = nth_taken(state, rules, moves[other], index)
                if component == NOTHING:
                    break
                counts.offered[component] += counts.last_offered[component] != decision
                counts.last_offered[component] = decision
        for index in range(MOST_ROOM):
            component = nth_taken(state, rules, move, index)
            if component == NOTHING:
                break
            counts.taken[component] += counts.last_offered[component] == decision
            counts.last_offered[component] = 0  # two copies in one move are one choice
            counts.takers[component] |= 1 << state.seat
        then(work, rules, move, moves)

    return count_offers


def also_recording_offers(game: Game, record: Recorder) -> Recorder:
    for components in tallied_tables(game).values():
        record = _recording(components, record)
    return record


def _recording(components: type[Components], first: Recorder) -> Recorder:
    name, room = counts_of(components.table), components.room
    offered, taken, win = (f"{components.table}_{what}" for what in ("offered", "taken", "win"))
    held = f"held_{components.table}"

    @fast_kernel
    def record_offers(work: Any, rules: Any, row: Any, seats: Any, tallies: Any) -> None:
        first(work, rules, row, seats, tallies)
        counts = work[name]
        for component in range(room):
            tallies[offered][component, 0] += counts.offered[component]
            tallies[offered][component, 1] += rules.players
            tallies[taken][component, 0] += counts.taken[component]
            tallies[taken][component, 1] += counts.offered[component]
            for seat in range(rules.players if counts.takers[component] else 0):
                if counts.takers[component] >> seat & 1:
                    hold(seats[seat][held], component)
                    if row.finished:
                        note(tallies[win], component, seats[seat].win)
        wipe(counts)

    return record_offers
