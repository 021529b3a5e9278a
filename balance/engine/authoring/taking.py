"""Moves that take a component: the tallies that follow from them, and bans on one component."""

from collections.abc import Iterable, Sequence
from typing import Any

from balance.engine.authoring.base import BaseRules
from balance.engine.authoring.chance import NOTHING
from balance.engine.authoring.components import Components, names_of
from balance.engine.authoring.measures import holding, tally
from balance.engine.authoring.moves import detail_of, make_move
from balance.engine.authoring.piles import holders
from balance.engine.authoring.records import layout
from balance.engine.kernel import fast_kernel
from balance.errors import InputError, located, unknown
from balance.tables.names import find_row


@fast_kernel
def detail_is_component(state: Any, rules: Any, move: int, index: int) -> int:
    """The usual `component_of`: a move is about one component, whose number is its detail."""
    return detail_of(move) if index == 0 else NOTHING


def kind_bits(game: Any, kinds: Iterable[str]) -> int:
    """Return a bit for each of these kinds of move."""
    return sum(1 << game.move_kinds.index(kind) for kind in kinds)


def taken_tables(game: Any) -> dict[str, type[Components]]:
    return {components.table: components for components in game.takes.values()}


def tallied_tables(game: Any) -> dict[str, type[Components]]:
    return taken_tables(game) if game.tallies_takes else {}


def dealt_piles(game: Any, components: type[Components]) -> list[str]:
    """Return the seats' secret hands. What they hold after the set-up counts as dealt."""
    piles = holders(game.state).get(components, {}).items()
    return [name for name, about in piles if about.seen_by == "owner" and not about.personal]


def seat_row_with_takes(game: Any) -> Any:
    """The game's row for a seat, with what it took from each table, and what it was dealt."""
    added: dict[str, Any] = {}
    for name, components in tallied_tables(game).items():
        added[f"held_{name}"] = holding(components.room, of=components.members)
        if dealt_piles(game, components):
            added[f"dealt_{name}"] = holding(components.room, of=components.members, dealt=True)
    if added.keys() <= game.seat_row.fields.keys():
        return game.seat_row
    return layout("Seat", game.seat_row, **added)


def tallies_with_takes(game: Any) -> Any:
    """Return the game's tallies, and some more for each table that its moves take from."""
    added: dict[str, Any] = {}
    for name, components in tallied_tables(game).items():
        room, of = components.room, components.members
        added |= {
            f"{name}_offered": tally(
                room, "Choices in a game at which a seat could take it", of=of, share=False
            ),
            f"{name}_taken": tally(room, "Share of those choices at which it is taken", of=of),
            f"{name}_win": tally(
                room, "Win share of a seat that took it (a correlation)", of=of, wins=True
            ),
        }
        if dealt_piles(game, components):
            about = "Win share of a seat that is dealt it at the start"
            added[f"{name}_dealt_win"] = tally(room, about, of=of, wins=True, dealt=True)
    if added.keys() <= game.tallies.fields.keys():
        return game.tallies
    return layout("Tallies", game.tallies, **added)


def check_ban(game: Any, ban: str) -> None:
    """Refuse a bad ban, as far as that is possible without the rules, which name the rows."""
    tables = taken_tables(game)
    if ban in game.move_kinds:
        return
    if not isinstance(ban, str) or "." not in ban:
        if ban in tables:
            raise InputError(f"a ban names one row of a table, as in '{ban}.NAME'")
        raise unknown("kind of move", ban, game.move_kinds)
    with located(ban):
        if not tables:
            raise InputError(f"no move of {game.title} takes a component, so none can be banned")
        if ban.partition(".")[0] not in tables:
            raise unknown("table", ban.partition(".")[0], tables)


def banned_takes(game: Any, bans: Sequence[str], rules: BaseRules) -> list[int]:
    """Each component among `bans`, with each kind of move that takes it, written as a move."""
    takes = []
    for ban in (ban for ban in bans if ban not in game.move_kinds):
        table, _, row = ban.partition(".")
        components = taken_tables(game)[table]
        names = names_of(components, rules)
        with located(ban):
            number = names.index(find_row(row, names))
        kinds = (kind for kind, taken in game.takes.items() if taken is components)
        takes += [make_move(game.move_kinds.index(kind), number) for kind in kinds]
    return list(dict.fromkeys(takes))
