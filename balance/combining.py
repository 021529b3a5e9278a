"""One document on several runs."""

from collections.abc import Sequence
from pathlib import Path

from balance.errors import InputError
from balance.report.workbook import WORKBOOK, workbook_bytes
from balance.report.writing import FIGURES, combined_files
from balance.results import Results
from balance.runs.store import MANIFEST, Folder


def write_combined(runs: Sequence[Results], out: Path, xlsx: bool) -> Path:
    """Returns the path of the HTML page."""
    if not runs:
        raise InputError("name at least one run")
    if (out / MANIFEST).exists():
        raise InputError(f"{out} holds a run; give the document a folder of its own")
    files = combined_files([results.document for results in runs])
    if xlsx:
        files[WORKBOOK] = workbook_bytes([(run.document, run.tables()) for run in runs])
    target = Folder(out, runs[0].manifest)
    target.remove(FIGURES, WORKBOOK)
    target.write(files)
    return out / "report.html"
