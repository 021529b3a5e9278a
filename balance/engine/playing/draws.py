"""Watching how components reach the seats' hands, and how a seat does after drawing each one.

A draw is an experiment that luck runs. At each one the seat might have got any card of the pile,
so its wins after a card are held against those after all draws that could have given that card.
The engine sees draws by comparing the declared piles from one decision to the next.
"""

from collections.abc import Callable
from typing import Any

from balance.engine.authoring.chance import NOTHING, pile_size
from balance.engine.authoring.components import Components
from balance.engine.authoring.contract import Game
from balance.engine.authoring.description import BaseGame
from balance.engine.authoring.moves import MAX_KINDS, kind_of
from balance.engine.authoring.piles import holders
from balance.engine.authoring.records import Array, field, ints, layout
from balance.engine.authoring.taking import kind_bits, taken_tables
from balance.engine.authoring.visibility import Declared
from balance.engine.compiler import wipe
from balance.engine.kernel import fast_kernel
from balance.engine.playing.recording import Recorder

Watch = Callable[[Any, Any, int], None]  # (work, rules, move), before the move is made
Look = Callable[[Any, int, Array], None]  # (state, players, rows): it adds piles to the rows

CERTAIN = 1 << 20  # chances are whole numbers in this unit, so their sums are exact in any order
_ANY_SEAT = -1


def hands_of(game: Game, components: type[Components]) -> dict[str, Declared]:
    """Return the piles of these components that only their owners see."""
    piles = holders(game.state).get(components, {}).items()
    return {name: about for name, about in piles if about.is_pile and about.seen_by == "owner"}


def _decks_of(game: Game, components: type[Components]) -> dict[str, Declared]:
    piles = holders(game.state).get(components, {}).items()
    return {name: about for name, about in piles if about.is_pile and about.seen_by == "nobody"}


def watched_tables(game: BaseGame) -> dict[str, type[Components]]:
    """Return the tables that lie in hands, unless the game says that every move acquires them."""
    if not isinstance(game, Game):  # only a compiled game declares its piles
        return {}
    return {
        table: components
        for table, components in taken_tables(game).items()
        if hands_of(game, components)
        and any(taken is components and k not in game.acquires for k, taken in game.takes.items())
    }


def draws_of(table: str) -> str:
    return f"draws_of_{table}"


def draw_fields(game: Game) -> dict[str, Any]:
    """Return the workspace's record of draws for each table. It is filled only if the job asks."""
    return {
        draws_of(table): field(_layout(game, components))
        for table, components in watched_tables(game).items()
    }


def _layout(game: Game, components: type[Components]) -> Any:
    seats, room = game.players[1], components.room
    rows = seats + len(_deck_owners(game, components))
    of_a_game = layout(
        "DrawsOfAGame",
        dealt=ints(seats, room),
        drawn=ints(seats, room),
        expected=field("i8", seats, room),  # the sum of each kind's chances at the seat's draws
    )
    return layout(
        "Draws",
        before=ints(rows, room),  # the hands, and then the decks, at the last decision
        now=ints(rows, room),
        game=field(of_a_game),
        # The rest are sums over the job's games. Those with wins count only finished games.
        games=field("i8"),
        seat_wins=field("i8", seats),
        dealt=field("i8", seats, room),
        dealt_wins=field("i8", seats, room),
        fewest_dealt=ints(seats, room),
        drawn=field("i8", room),
        drawn_wins=field("i8", room),
        expected=field("i8", room),
        expected_wins=field("i8", room),
        cards_drawn=field("i8"),
        cards_untraced=field("i8"),  # cards that left a deck, and were not seen to reach a hand
        cards_passed=field("i8"),  # cards that went from one hand to another
        taken_from_elsewhere=field("i8", MAX_KINDS),  # by kind of move: not from the seat's hand
    )


def _deck_owners(game: Game, components: type[Components]) -> tuple[int, ...]:
    """Return the seat that owns each row of decks in a snapshot."""
    decks = _decks_of(game, components).values()
    return tuple(s for d in decks for s in (range(game.players[1]) if d.per_seat else [_ANY_SEAT]))


def also_watching_draws(game: Game, watch: Watch) -> Watch:
    for components in watched_tables(game).values():
        watch = _watching(game, components, watch)
    return watch


def _watching(game: Game, components: type[Components], first: Watch) -> Watch:
    name, seats, component_of = draws_of(components.table), game.players[1], game.component_of
    look, owners = _snapshot(game, components), (*_deck_owners(game, components), _ANY_SEAT)
    room = components.room
    named = {**game.details, **game.takes}.items()
    naming_kinds = kind_bits(game, (kind for kind, table in named if table is components))

    @fast_kernel
    def watch_draws(work: Any, rules: Any, move: int) -> None:
        draws, state = work[name], work.state
        _clear(draws.now)
        look(state, rules.players, draws.now)
        if work.job.move_number == 0:
            _copy(draws.now[:seats], draws.game.dealt)
        else:
            for deck in range(seats, len(draws.now)):
                _note_draws(draws, deck, owners[deck - seats], rules.players)
            _note_passes(draws, rules.players)
        _copy(draws.now, draws.before)
        for index in range(room if naming_kinds >> kind_of(move) & 1 else 0):
            component = component_of(state, rules, move, index)
            if not NOTHING < component < room:
                break
            # Otherwise a draw of the same kind of card would go unseen
            if draws.before[state.seat, component]:
                draws.before[state.seat, component] -= 1
            else:
                draws.taken_from_elsewhere[kind_of(move)] += 1

    @fast_kernel
    def watch(work: Any, rules: Any, move: int) -> None:
        first(work, rules, move)
        if work.job.watches_draws:
            watch_draws(work, rules, move)

    return watch


@fast_kernel
def _note_draws(draws: Any, deck: int, owner: int, players: int) -> None:
    """Give each card that has left this deck to a seat whose hand has gained such a card."""
    before, now = draws.before, draws.now
    for kind in range(len(now[deck])):
        if now[deck, kind] > before[deck, kind]:
            return  # the deck was refilled, so the chances of these draws are unknown
    size = pile_size(before[deck])
    for kind in range(len(now[deck])):
        left = before[deck, kind] - now[deck, kind]
        for seat in range(players if left else 0):
            count = min(left, now[seat, kind] - before[seat, kind])
            if count > 0 and owner in (seat, _ANY_SEAT):
                before[seat, kind] += count
                left -= count
                draws.cards_drawn += count
                draws.game.drawn[seat, kind] += count
                for other in range(len(now[deck])):
                    draws.game.expected[seat, other] += (
                        CERTAIN * count * before[deck, other] // size
                    )
        draws.cards_untraced += left


@fast_kernel
def _note_passes(draws: Any, players: int) -> None:
    for kind in range(len(draws.now[0])):
        gained = lost = 0
        for seat in range(players):
            change = draws.now[seat, kind] - draws.before[seat, kind]
            gained += max(change, 0)
            lost += max(-change, 0)
        draws.cards_passed += min(gained, lost)


def also_recording_draws(game: Game, record: Recorder) -> Recorder:
    for table in watched_tables(game):
        record = _recording(draws_of(table), record)
    return record


def _recording(name: str, first: Recorder) -> Recorder:
    @fast_kernel
    def record_draws(work: Any, rules: Any, row: Any, seats: Any, tallies: Any) -> None:
        first(work, rules, row, seats, tallies)
        if work.job.watches_draws:
            if row.finished:
                _add_game(work[name], seats)
            wipe(work[name].game)

    return record_draws


@fast_kernel
def _add_game(draws: Any, seats: Any) -> None:
    game = draws.game
    for seat in range(len(seats)):
        win = seats[seat].win
        draws.seat_wins[seat] += win
        for kind in range(len(draws.drawn)):
            dealt = game.dealt[seat, kind]
            draws.dealt[seat, kind] += dealt
            draws.dealt_wins[seat, kind] += dealt * win
            if draws.games == 0 or dealt < draws.fewest_dealt[seat, kind]:
                draws.fewest_dealt[seat, kind] = dealt
            draws.drawn[kind] += game.drawn[seat, kind]
            draws.drawn_wins[kind] += game.drawn[seat, kind] * win
            draws.expected[kind] += game.expected[seat, kind]
            draws.expected_wins[kind] += game.expected[seat, kind] * win
    draws.games += 1


def _snapshot(game: Game, components: type[Components]) -> Look:
    """Make a kernel that fills a row with each seat's hands together, then one with each deck."""
    look: Look = _look_at_nothing
    for name, about in hands_of(game, components).items():
        look = _looking(name, about, 0, look)
    row = game.players[1]
    for name, about in _decks_of(game, components).items():
        look = _looking(name, about, row, look)
        row += game.players[1] if about.per_seat else 1
    return look


def _looking(name: str, about: Declared, row: int, then: Look) -> Look:
    def look_at_seats(state: Any, players: int, rows: Array) -> None:
        for seat in range(players):
            _add(state[name][seat], rows[row + seat])
        then(state, players, rows)

    def look_at_pile(state: Any, players: int, rows: Array) -> None:
        _add(state[name], rows[row])
        then(state, players, rows)

    return fast_kernel(look_at_seats if about.per_seat else look_at_pile)


@fast_kernel
def _look_at_nothing(state: Any, players: int, rows: Array) -> None:
    pass


@fast_kernel
def _add(pile: Array, row: Array) -> None:
    for kind in range(len(row)):
        row[kind] += pile[kind]


@fast_kernel
def _clear(rows: Array) -> None:
    for row in range(len(rows)):
        for kind in range(len(rows[row])):
            rows[row, kind] = 0


@fast_kernel
def _copy(source: Array, target: Array) -> None:
    for row in range(len(source)):
        for kind in range(len(source[row])):
            target[row, kind] = source[row, kind]
