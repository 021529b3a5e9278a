"""A version's tables as the page shows them: with their columns, their faults and their names."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict
from functools import partial
from typing import Any

from balance.analysis.components import dealt_metric_of
from balance.engine.authoring.components import columns_of, number_columns
from balance.engine.authoring.description import BaseGame
from balance.engine.authoring.taking import taken_tables
from balance.errors import InputError
from balance.runs.describing import describe_game
from balance.runs.records import TableOfComponents
from balance.tables import DataFile
from balance.tables.editable import Editable
from balance.tables.faults import Fault, Mending, fault_in, lone_gaps, skipped_rows
from balance.tables.reader import Layout
from balance.web import table_store as tables
from balance.web.row_names import places_of
from balance.web.versions import Version
from balance.words import capital, spaced

_MOST_READINGS = 60  # each finds one more fault
_MOST_FAULTS = 300


def table_views(
    game: BaseGame, version: Version, baseline: Version, problem: str, notices: Sequence[str]
) -> list[dict[str, Any]]:
    """Describe each table. `problem` is why the version is refused, if it is."""
    faults, views = faults_of(game, version) if problem else {}, []
    for name in tables.table_names(game):
        table, layout = tables.table_in(game, version, name), tables.layout_of(game, name)
        usual = tables.table_in(game, baseline.seated_like(version), name)
        place = partial(_fault_in, game, name, table)
        own = faults.get(name) or [fault for fault in [place(problem)] if fault]
        rows: dict[str, list[int]] = {}
        with suppress(InputError):
            rows = places_of(game, version, name, table)
        view = {
            "name": name,
            "label": capital(spaced(name)),
            "description": game.parameters.described()[name].description,
            "table": table.model_dump(),
            "is_changed": table.as_played() != usual.as_played(),
            "usual": _usual_cells(table, usual),
            "columns": _columns(game, name, table, layout or Layout()),
            "skipped": skipped_rows(table, layout or Layout()),
            "components": {at: component for component, own in rows.items() for at in own},
            "faults": [asdict(fault) for fault in own[:_MOST_FAULTS]],
            "doubts": [asdict(d) for d in (*map(place, notices), *_gaps(game, name, table)) if d],
            "changes": _changes(table, usual, layout or Layout()),
            "priced": _priced_columns(game, name, list(rows)),
        }
        views.append(view)
    return views


def _fault_in(game: BaseGame, name: str, table: tables.PageTable, message: str) -> Fault | None:
    layout = tables.layout_of(game, name) or Layout()
    return fault_in(message, tables.played_name(name, table), table, layout)


def _gaps(game: BaseGame, name: str, table: tables.PageTable) -> list[Fault]:
    """Return the lone empty numbers, but for columns in which the game's own table has one too."""
    layout = tables.layout_of(game, name) or Layout()
    usual = lone_gaps(tables.own_table(game, name), layout)
    return [gap for column, gap in lone_gaps(table, layout).items() if column not in usual]


def _changes(table: tables.PageTable, usual: tables.PageTable, layout: Layout) -> list[str]:
    """Say how the rows differ from the baseline's, if they came from the same file."""
    if (table.original, table.sheet, table.header) != (usual.original, usual.sheet, usual.header):
        return []
    named, before = (
        table.positions(layout).get("name"),
        dict(zip(usual.lines, usual.rows, strict=True)),
    )
    if named is None or 0 in before:  # rows that the baseline has added cannot be told apart
        return []
    changes = []
    for line, cells in zip(table.lines, table.rows, strict=True):
        if (old := before.pop(line, None)) is None:
            changes.append(f"{cells[named] or 'a row'} added")
            continue
        changes += [
            f"{old[named]}'s {table.headings[at]} {one or 'empty'} → {other or 'empty'}"
            for at, (one, other) in enumerate(zip(old, cells, strict=True))
            if one != other
        ]
    return changes + [f"{cells[named] or 'a row'} deleted" for cells in before.values()]


def _usual_cells(table: tables.PageTable, usual: tables.PageTable) -> dict[int, list[str]] | None:
    """Return the baseline's rows that differ, by their lines, if it has the same file."""
    if (table.original, table.sheet) != (usual.original, usual.sheet):
        return None
    rows = dict(zip(usual.lines, usual.rows, strict=True))
    own = zip(table.lines, table.rows, strict=True)
    return {line: rows.get(line, []) for line, cells in own if rows.get(line) != cells}


def _columns(game: BaseGame, name: str, table: Editable, layout: Layout) -> list[dict[str, Any]]:
    info, positions = game.parameters.described()[name].about.table, table.positions(layout)
    cells = info.columns if info else {}
    return [
        {
            "name": column.name,
            "at": positions.get(column.name),
            "is_number": column.kind in ("whole", "real"),
            "about": f"{cell.description} ({cell.allowed})" if cell else "",
        }
        for column in layout.columns
        for cell in [cells.get(column.name)]
    ]


def _priced_columns(game: BaseGame, name: str, rows: list[str]) -> list[str]:
    """Return the columns that can be priced. Rows that no seat gets have no effect to even out."""
    if not (info := game.parameters.described()[name].about.table):
        return []
    about = TableOfComponents(table=name, members=info.components.members, rows=rows)
    has_effects = name in taken_tables(game) or dealt_metric_of(describe_game(game), about)
    return number_columns(info.components) if has_effects else []


def faults_of(game: BaseGame, version: Version) -> dict[str, list[Fault]]:
    """Find all faults of the tables. The game stops at the first, so it reads them many times."""
    given = tables.tables_to_give(game, version)
    mendings = {
        name: Mending(table, tables.layout_of(game, name) or Layout(), partial(_check, game, name))
        for name, table in given.items()
    }

    def first_fault(**others: Editable) -> tuple[str, Fault] | None:
        own = {name: mending.table for name, mending in mendings.items()} | others
        try:
            files = {name: DataFile(f"<{name}>", table.as_played()) for name, table in own.items()}
            tables.read_by_game(game, files)
        except InputError as error:
            for name, table in own.items():
                if fault := fault_in(str(error), f"<{name}>", table, mendings[name].layout):
                    return name, fault
        return None

    def is_found_in(name: str, cause: str, table: Editable) -> bool:
        found = first_fault(**{name: table})
        return found is not None and found[1].cause == cause

    for _ in range(_MOST_READINGS):
        if not (found := first_fault()):
            break
        name, fault = found
        if _may_follow_from_a_patch(name, fault, mendings):
            break
        if not mendings[name].take(fault, partial(is_found_in, name, fault.cause)):
            break
    return {
        name: sorted(mending.faults, key=lambda fault: -1 if fault.row is None else fault.row)
        for name, mending in mendings.items()
    }


def _may_follow_from_a_patch(name: str, fault: Fault, mendings: Mapping[str, Mending]) -> bool:
    """Say whether the cell may name something in a row that another table has had to leave out."""
    others = [one.original for other, one in mendings.items() if other != name and one.lacks_rows]
    if fault.row is None or fault.column is None:
        return bool(others)
    cell = mendings[name].original.rows[fault.row][fault.column].casefold()
    return any(cell == text.casefold() for table in others for row in table.rows for text in row)


def _check(game: BaseGame, name: str, column: str, value: Any) -> None:
    """Refuse a cell outside its column's range. A game's own reader judges its texts itself."""
    info = game.parameters.described()[name].about.table
    if info and column in info.columns and (info.is_read_by_engine or type(value) in (int, float)):
        about = columns_of(info.components)[column]
        about.cell.as_cell(about.meaning_of(value))
