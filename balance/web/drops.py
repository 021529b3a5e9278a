"""Dropped files: which table each one is, and what happens to the tables that depend on it."""

from collections.abc import Sequence
from contextlib import suppress

from balance.engine.authoring.description import BaseGame
from balance.errors import InputError
from balance.tables import DataFile, worksheet_names
from balance.tables.faults import missing_columns
from balance.tables.files import MAX_FILE_BYTES
from balance.tables.reader import Layout
from balance.web import table_store as tables
from balance.web.row_names import with_tables_alone
from balance.web.settings import with_rule
from balance.web.versions import Version
from balance.words import counted, listed, spaced

TOO_LARGE = f"is larger than the limit of {MAX_FILE_BYTES // 10**6} MB"
_ENDINGS = (".csv", ".tsv", ".txt", ".json", ".xlsx", ".xlsm", ".xls", ".ods")


def with_files(
    game: BaseGame, version: Version, files: Sequence[DataFile], aimed_at: str, is_named: bool
) -> tuple[Version, list[str], list[str]]:
    """Return the version with the files as its tables, the names of those tables, and notes.

    A file that looks like no table becomes the one `aimed_at`. So does any, if that `is_named`.
    """
    names = tables.table_names(game)
    if not names:
        raise InputError(f"{game.title} has no tables")
    aimed_at = aimed_at if aimed_at in names else names[0]
    sheets = [sheet for file in files for sheet in _sheets_in(file)]
    assigned = _assigned(game, sheets, aimed_at)
    if is_named and len(sheets) == 1:
        assigned = {aimed_at: sheets[0]}
    if names[0] in assigned or assigned.keys() & set(tables.dependents(game, names[0])):
        version = without_completion(version, with_tables=names[0] in assigned)
    notes = [f"{sheet.name} is not used." for sheet in sheets if sheet not in assigned.values()]
    for name in (name for name in names if name in assigned):
        table, notices = tables.table_from(game, name, assigned[name])
        for earlier in (tables.table_in(game, version, name), tables.own_table(game, name)):
            table = _with_choices_of(earlier, table, tables.layout_of(game, name) or Layout())
        key = version.key_of(name)
        version = tables.with_table(game, version.without(key), key, table)
        notes += [f"Read {assigned[name].name} as the {spaced(name)}.", *notices]
        for other in (other for other in tables.dependents(game, name) if other not in assigned):
            version, note = _with_fitting_rows(game, version, other, table)
            notes += note
    version, added = completed(game, version.model_copy(update={"awaits_completion": True}))
    return version, [name for name in names if name in assigned], [*notes, *added]


def _with_choices_of(
    earlier: tables.PageTable, table: tables.PageTable, layout: Layout
) -> tables.PageTable:
    """Fill the columns that a table lacks with the headings that were chosen for an earlier one."""
    positions = table.positions(layout)
    meant = {earlier.header[at]: name for at, name in earlier.chosen.items() if name}
    chosen = {
        at: meant[heading]
        for at, heading in enumerate(table.header)
        if heading in meant and heading and meant[heading] not in positions
        if at not in positions.values()
    }
    return table.model_copy(update={"chosen": table.chosen | chosen})


def _sheets_in(file: DataFile) -> list[DataFile]:
    if not file.name.casefold().endswith(_ENDINGS):
        raise InputError(f"{file.name}: a table's name ends in {listed(_ENDINGS, 'or')}")
    if len(file.content) > MAX_FILE_BYTES:
        raise InputError(f"{file.name} {TOO_LARGE}")
    names = worksheet_names(file)
    return [file.with_sheet(name) for name in names] if len(names) > 1 else [file]


def _assigned(game: BaseGame, sheets: Sequence[DataFile], aimed_at: str) -> dict[str, DataFile]:
    """Give each table the sheet that is most like it, starting with the clearest pair."""
    names, assigned = tables.table_names(game), dict[str, DataFile]()
    pairs = {(n, sheet): _likeness(game, n, sheet) for n in names for sheet in sheets}
    by_likeness = sorted(pairs, key=lambda pair: (pairs[pair], pair[0] == aimed_at), reverse=True)
    for name, sheet in by_likeness:
        is_spare = bool(sheet.sheet and assigned) and pairs[name, sheet] < (False, False, 2)
        if name not in assigned and sheet not in assigned.values() and not is_spare:
            assigned[name] = sheet
    return assigned


def _likeness(game: BaseGame, name: str, sheet: DataFile) -> tuple[bool, bool, int]:
    """Say whether the sheet is named after the table and has its columns, and count those."""
    is_named = spaced(name) in spaced(sheet.sheet or sheet.path).casefold()
    layout = tables.layout_of(game, name)
    with suppress(InputError):
        table, _ = tables.table_from(game, name, sheet)
        if layout and table.header_line is not None:
            return is_named, not any(missing_columns(table, layout)), len(table.positions(layout))
    return is_named, False, 0


def _with_fitting_rows(
    game: BaseGame, version: Version, name: str, new: tables.PageTable
) -> tuple[Version, list[str]]:
    """Keep the rows whose names occur in the new table, unless most belong to the old one."""
    table, layout = tables.table_in(game, version, name), tables.layout_of(game, name)
    if not layout or not table.rows:
        return version, []
    known, positions = (
        {cell.casefold() for row in new.rows for cell in row},
        table.positions(layout),
    )
    naming = [c.name for c in layout.columns if c.required and c.kind == "text"]
    fitting = [
        place
        for place, row in enumerate(table.rows)
        if all(row[positions[column]].casefold() in known for column in positions.keys() & naming)
    ]
    if len(fitting) == len(table.rows):
        return version, [f"The {spaced(name)} fit {new.file}, and stay."]
    are_components = game.parameters.described()[name].about.table  # so a few make no deck
    if not fitting or (are_components and 2 * len(fitting) < len(table.rows)):
        fitting, note = [], f"The old {spaced(name)} do not fit {new.file}, and are left out."
    else:
        gone = counted(len(table.rows) - len(fitting), "row")
        note = f"The {spaced(name)} stay, without {gone} that {new.file} has no place for."
    return tables.with_table(game, version, version.key_of(name), table.with_only(fitting)), [note]


def completed(game: BaseGame, version: Version) -> tuple[Version, list[str]]:
    """Add what the game needs to play a dropped file, such as tickets for a map that has none."""
    if not version.awaits_completion:
        return version, []
    try:
        files = with_tables_alone(game, version).flat()
        given = {name: files[name] for name in tables.tables_to_give(game, version)}
        parameters = game.parameters.resolve(given | version.rules_in_play)
        added, notes = game.complete(parameters) if game.complete else ({}, [])
    except InputError:  # it is tried again after each edit
        return version, []
    replaced = {}
    for name, value in added.items():
        key = version.key_of(name)
        replaced[key] = version.rules.get(key)
        if isinstance(value, DataFile):
            version = tables.with_table(game, version, key, tables.table_from(game, name, value)[0])
        else:
            version = with_rule(game, version, key, value)
    update = {"completed": version.completed | replaced, "awaits_completion": False}
    return version.model_copy(update=update), notes


def without_completion(version: Version, with_tables: bool = True) -> Version:
    """Take back what the game added for an earlier file, unless the user has edited it since."""
    for key, before in version.completed.items():
        if key not in version.tables:
            version = version.without(key) if before is None else version.with_rule(key, before)
        elif with_tables:
            empty = tables.stored(version.tables[key]).with_only([])
            version = version.with_table(key, tables.store(empty))
    return version
