"""The folder `priced/`: the changed table in the user's own layout, and a study that plays it."""

import warnings
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from balance.engine import Parameters
from balance.engine.authoring.components import copies_column
from balance.engine.authoring.parameter_info import TableInfo
from balance.errors import InputError, Notice
from balance.questions.pricing.analysis import outcome
from balance.runs.store import Store
from balance.study import Study
from balance.study.writing import changed_study
from balance.tables import DataFile, Row, tidy
from balance.tables.writing import Rewritten
from balance.tables.writing.numbers import rewritten
from balance.views import RunView

_FOLDER = "priced"


@dataclass(frozen=True)
class PricedTable:
    files: dict[str, bytes]  # the changed table by its name, if it could be written
    settings: dict[str, Any]  # the rules that play the new values
    remarks: list[str]


def priced_files(study: Study, store: Store, view: RunView) -> dict[str, bytes]:
    """Return the files by path. Where the table cannot hold the new values, the study sets them."""
    pricing, parameters = store.manifest.pricing, study.cells[0].parameters
    assert pricing is not None
    assert store.path is not None
    folder, values = store.path.resolve() / _FOLDER, outcome(store.manifest, pricing, view).values
    priced = priced_table(parameters, pricing.table, pricing.column, values, folder)
    for remark in priced.remarks:
        warnings.warn(remark, Notice, stacklevel=1)
    head = "".join(f"# {tidy(remark)}\n" for remark in priced.remarks)
    text = head + changed_study(study, None, priced.settings, folder)
    files = {**priced.files, "study.toml": text.encode()}
    return {f"{_FOLDER}/{name}": content for name, content in files.items()}


def priced_table(
    parameters: Parameters, table: str, column: str, values: Mapping[str, float], folder: Path
) -> PricedTable:
    """The user's file with these values in one column, to be saved in `folder`."""
    info, file = parameters.described()[table].about.table, getattr(parameters, table)
    assert info is not None

    def column_in(other: DataFile) -> dict[str, float]:
        rows = info.rows(parameters.model_copy(update={table: other}))
        return {row: cells[column] for row, cells in rows.items()}

    kind, printed = info.columns[column].annotation, column_in(file.unedited)
    changed = {row: kind(value) for row, value in values.items() if value != printed[row]}
    cells = {f"{table}.{row}.{column}": value for row, value in changed.items()}
    try:
        new = _changed_file(info, parameters, file, column, changed)
    except InputError as error:
        return PricedTable({}, cells, [f"{error}, so study.toml sets the new {column} itself."])
    if not new:
        remark = f"{file.path} has no cells for the new {column}, so study.toml sets them."
        return PricedTable({}, cells, [remark] if changed else [])
    files, remarks = {new.name: new.content}, [new.loss] if new.loss else []
    reference = new.name + file.name.removeprefix(file.path)
    with suppress(InputError):  # as with formulas that a spreadsheet has yet to compute
        if column_in(DataFile(reference, new.content, file.sheet)) == values:
            others = {f"{table}.{r}.{c}": value for r, c, value in file.edits if c != column}
            return PricedTable(files, {table: str(folder / reference), **others}, remarks)
    remarks.append(
        f"The new {new.name} has formulas or totals that a spreadsheet must bring up to date, "
        "so study.toml plays the old file and sets the new values itself."
    )
    return PricedTable(files, cells, remarks)


def _changed_file(
    info: TableInfo,
    parameters: Parameters,
    file: DataFile,
    column: str,
    changed: Mapping[str, float],
) -> Rewritten | None:
    if not info.source:
        return None
    table, places = info.source(parameters)
    if not table.reading or column not in table.columns or changed.keys() - places.keys():
        return None
    numbers: dict[int, float] = {}
    for name, value in changed.items():
        place = places[name]
        rows = [place] if isinstance(place, Row) else place
        if len(rows) > 1 and column == copies_column(info.components):
            return None  # its copies are spread over several rows
        numbers |= {row.number: value for row in rows}
    return rewritten(file, table.reading, column, numbers)
