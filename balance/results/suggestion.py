"""The folder `suggested/`: the suggested rules as a study that runs, with any changed table."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from balance.decision.choosing import Decision
from balance.questions.pricing.files import priced_table
from balance.runs.layout import FRESH, SUGGESTED, SUGGESTED_STUDY
from balance.runs.store import Store
from balance.study import Cell
from balance.study.writing import changed_study
from balance.tables import DataFile


def suggested_files(store: Store, decision: Decision) -> dict[str, bytes]:
    """Return the files by their paths in the result folder. There are none without a suggestion."""
    study, fresh = store.study, store.side_runs.get(FRESH)
    if not (study and store.path and decision.suggested):
        return {}
    played = (*study.cells, *(fresh.study.cells if fresh and fresh.study else ()))
    cells = {c.players: c for c in played if c.variant == decision.suggested}
    folder, files, settings = store.path.resolve() / SUGGESTED, dict[str, bytes](), {}
    for key in decision.changes:
        count, name = _count_and_name(key)
        cell = cells[count] if count else next(iter(cells.values()))
        settings[key] = _setting(cell.parameters.value_of(name), folder, files)
    settings = _with_changed_tables(store, next(iter(cells.values())), settings, folder, files)
    text = changed_study(study, None, settings, folder, without=("sweep", "variants"))
    return {SUGGESTED_STUDY: text.encode()} | {f"{SUGGESTED}/{n}": c for n, c in files.items()}


def _count_and_name(key: str) -> tuple[int | None, str]:
    scope, count, name = [*key.split(".", 2), "", ""][:3]
    return (int(count), name) if scope == "players" and count.isdigit() else (None, key)


def _setting(value: Any, folder: Path, files: dict[str, bytes]) -> Any:
    """Return a value as a study has it. A user's file is copied into the folder."""
    if not isinstance(value, DataFile):
        return value
    name = Path(value.path).name
    files[name] = value.content
    return str(folder / name) + value.name.removeprefix(value.path)


def _with_changed_tables(
    store: Store, cell: Cell, settings: Mapping[str, Any], folder: Path, files: dict[str, bytes]
) -> dict[str, Any]:
    """Where the numbers of one column change, write the table anew, and play that."""
    sides = (store, *store.side_runs.values())
    places = {name: at for side in sides for name, at in side.manifest.set_cells.items()}
    changed = [places[key] for key in settings if key in places]
    for table in dict.fromkeys(place.table for place in changed):
        column, *others = {place.column for place in changed if place.table == table}
        info = cell.parameters.described()[table].about.table
        if (
            info
            and not others
            and table not in settings
            and info.columns[column].annotation in (int, float)
        ):
            values = {row: own[column] for row, own in info.rows(cell.parameters).items()}
            priced = priced_table(cell.parameters, table, column, values, folder)
            files |= priced.files
            kept = {
                k: v for k, v in settings.items() if k not in places or places[k].table != table
            }
            settings = kept | priced.settings
    return dict(settings)
