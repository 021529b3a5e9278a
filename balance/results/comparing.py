"""The comparison of two runs, as tables, findings and a report."""

from functools import cached_property
from pathlib import Path

import pandas as pd

from balance.analysis.comparison import changes_table, compared_cells, setup_differences
from balance.report.comparison import compose_comparison
from balance.report.csv_files import csv_bytes
from balance.report.data import findings_json
from balance.report.document import Document
from balance.report.writing import report_files
from balance.runs.claiming import report_folder
from balance.runs.layout import CHANGES, FINDINGS, PAGE, REPORT_FILES
from balance.runs.store import Store


class Comparison:
    def __init__(self, old: Store, new: Store) -> None:
        self._runs, self._manifest = (old, new), new.manifest
        self._names = [str(store.path or "(in memory)") for store in (old, new)]
        with old.reading(), new.reading():
            self.cells = list(compared_cells(old, new))
            self._differences = setup_differences(old, new)

    @property
    def differences(self) -> pd.DataFrame:
        """A row for each thing that differs in rules, data, bots or versions."""
        return pd.DataFrame({"difference": self._differences}, dtype=str)

    @cached_property
    def changes(self) -> pd.DataFrame:
        """A row for each estimate of the cells that both runs have."""
        return changes_table(self.cells)

    @cached_property
    def document(self) -> Document:
        return compose_comparison(self._manifest, self._names, self._differences, self.cells)

    @property
    def findings(self) -> list[str]:
        return list(self.document.findings)

    def report(self, folder: str | Path | None = None, overwrite: bool = False) -> Path:
        """Write the report and `changes.csv`. Returns the path of the HTML page.

        The default folder is `reports/OLD-vs-NEW`. One that holds another report needs `overwrite`.
        """
        name = "-vs-".join(run.path.resolve().name if run.path else "run" for run in self._runs)
        target = report_folder(self._runs, Path(folder) if folder else None, name, overwrite)
        tables = {CHANGES: csv_bytes(self.changes), FINDINGS: findings_json(self.document)}
        target.write(report_files(self.document) | tables, outdated=REPORT_FILES)
        return target.path / PAGE
