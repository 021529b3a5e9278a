"""The folder `priced/`: the changed table in the user's own layout, and a study that plays it."""

from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from balance.engine import Parameters
from balance.engine.authoring.parameter_info import TableInfo
from balance.errors import InputError
from balance.questions.pricing.analysis import outcome
from balance.questions.tuning.winner import tuned_study
from balance.runs.store import Store
from balance.study import Study
from balance.tables import DataFile
from balance.tables.rewriting import rewritten
from balance.views import RunView

_FOLDER = "priced"


def priced_files(study: Study, store: Store, view: RunView) -> dict[str, bytes]:
    """Where the file cannot hold the new values, the study sets those cells."""
    pricing, parameters = store.manifest.pricing, study.cells[0].parameters
    assert pricing is not None
    assert store.path is not None
    table, column, folder = pricing.table, pricing.column, store.path.resolve() / _FOLDER
    info = parameters.described()[table].about.table
    assert info is not None
    file: DataFile = getattr(parameters, table)
    kind, values = info.columns[column].annotation, outcome(store.manifest, pricing, view).values
    printed = _column(info, parameters, table, file.unedited, column)
    changed = {row: kind(value) for row, value in values.items() if value != printed[row]}
    settings: dict[str, Any] = {f"{table}.{row}.{column}": value for row, value in changed.items()}
    files = {}
    if content := _changed_file(info, parameters, file, column, changed):
        name = Path(file.path).name
        files[f"{_FOLDER}/{name}"] = content
        reference = name + file.name.removeprefix(file.path)
        with suppress(InputError):  # as with formulas that a spreadsheet has yet to compute
            if (
                _column(info, parameters, table, DataFile(reference, content, file.sheet), column)
                == values
            ):
                others = {f"{table}.{r}.{c}": value for r, c, value in file.edits if c != column}
                settings = {table: str(folder / reference), **others}
    return {**files, f"{_FOLDER}/study.toml": tuned_study(study, None, settings, folder).encode()}


def _column(
    info: TableInfo, parameters: Parameters, table: str, file: DataFile, column: str
) -> dict[str, float]:
    rows = info.rows(parameters.model_copy(update={table: file}))
    return {row: cells[column] for row, cells in rows.items()}


def _changed_file(
    info: TableInfo,
    parameters: Parameters,
    file: DataFile,
    column: str,
    changed: Mapping[str, float],
) -> bytes | None:
    if not info.source:
        return None
    table, rows = info.source(parameters)
    if not table.reading or column not in table.columns:
        return None
    return rewritten(file, table.reading, column, {rows[r].number: v for r, v in changed.items()})
