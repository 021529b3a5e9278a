"""Which row of a table is which of the game's components."""

import re
from collections.abc import Mapping
from typing import Any

from balance.engine import Parameters
from balance.engine.authoring.description import BaseGame
from balance.tables import DataFile, Row
from balance.tables.headers import cell_at
from balance.tables.reader import Layout
from balance.web.table_store import PageTable, layout_of, played_name, tables_to_give
from balance.web.versions import Version


def with_tables_alone(game: BaseGame, version: Version) -> Parameters:
    """Return the game's parameters with this version's tables, and none of its other rules."""
    tables = tables_to_give(game, version).items()
    files = {name: DataFile(played_name(name, table), table.as_played()) for name, table in tables}
    return game.parameters.resolve(files)


def places_of(
    game: BaseGame, version: Version, name: str, table: PageTable
) -> dict[str, list[int]]:
    """Return the places of each component's rows. Raise InputError if the table is refused."""
    info, layout = game.parameters.described()[name].about.table, layout_of(game, name)
    if not info or not layout:
        return {}
    file = DataFile(played_name(name, table), table.as_played())
    parameters = with_tables_alone(game, version).model_copy(update={name: file})
    if not info.source:
        return _by_their_words(table, layout, info.rows(parameters))
    return {
        component: [row.number - table.first_number for row in _as_list(rows)]
        for component, rows in info.source(parameters)[1].items()
    }


def _as_list(rows: Any) -> list[Row]:
    return [rows] if isinstance(rows, Row) else list(rows)


def _by_their_words(
    table: PageTable, layout: Layout, components: Mapping[str, Mapping[str, Any]]
) -> dict[str, list[int]]:
    """Match rows to components where the game does not say which is which.

    The words of a row's name must be in the component's, as two cities are in a route's. Of
    several such rows, the one with the most equal cells is taken.
    """
    positions, known = table.positions(layout), {c for own in components.values() for c in own}
    naming = [positions[c.name] for c in layout.columns if c.required and c.name not in known]
    free = {
        place: words
        for place, row in enumerate(table.rows)
        if (words := _words(" ".join(row[at] for at in naming or [0])))
    }
    places = {}
    for component, cells in components.items():
        words = _words(component)
        likeness = {
            place: (len(own), _equal_cells(table.rows[place], positions, cells))
            for place, own in free.items()
            if own <= words
        }
        if likeness:
            places[component] = [best := max(likeness, key=likeness.__getitem__)]
            del free[best]
    return places


def _equal_cells(row: list[str], positions: Mapping[str, int], cells: Mapping[str, Any]) -> int:
    texts = {name: cell_at(row, at).casefold() for name, at in positions.items()}
    return sum(texts.get(name) == str(value).casefold() for name, value in cells.items())


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w+", text.casefold()))
