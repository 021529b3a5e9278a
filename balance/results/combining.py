"""One document on several runs."""

from collections.abc import Sequence
from pathlib import Path

from balance.errors import InputError
from balance.report.workbook import workbook_bytes
from balance.report.writing import combined_files
from balance.results import Results
from balance.runs.claiming import report_folder
from balance.runs.layout import PAGE, REPORT_FILES, WORKBOOK


def write_combined(runs: Sequence[Results], out: Path | None, xlsx: bool, overwrite: bool) -> Path:
    """Write into `out`, or by default `reports/combined`. Returns the path of the HTML page."""
    if not runs:
        raise InputError("name at least one run")
    target = report_folder([run.store for run in runs], out, "combined", overwrite)
    files = combined_files([results.document for results in runs])
    if xlsx:
        files[WORKBOOK] = workbook_bytes([(run.document, run.tables()) for run in runs])
    target.write(files, outdated=REPORT_FILES)
    return target.path / PAGE
