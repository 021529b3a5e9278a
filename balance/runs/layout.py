"""The names of a result folder's files, and how to tell them from other programs' files.

- `manifest.json` has the `format_version`, the status, the resolved study with its data files and
  bots, a fingerprint of the code, and the records of follow-ups, searches and trainings. Its
  `cells` say which variant and player count use which matchup, under the key `play`. It stores a
  cell's purpose as `role`, and the sums of rollouts as `forks`.
- `parts/games/` and `parts/seats/` hold Parquet files named `MATCHUP-FIRSTDEAL`. `parts/tallies/`
  has `amount` and `occasions` for each tally, member and group of deals (the deal modulo 64).
- `ledger.jsonl` has a line for each finished part, with its files' CRC-32, and the SHA-256 of each
  other file. A part counts only once it is listed there, and is played again if its line is
  damaged.
- `models/` holds the learned bots' models, named by their hashes. Only a replay needs them.

Every file is written under another name and then renamed, and never through a link.
"""

import re
from contextlib import suppress
from pathlib import Path

from balance.runs.parts import TABLES
from balance.system.disk import UNFINISHED, is_inside

MANIFEST, LEDGER, JOURNAL, LOCK = "manifest.json", "ledger.jsonl", "trials.json", ".lock"
MODELS, REPLAYS, KEPT, CHECKPOINTS = "models", "replays", "kept", "checkpoints"
SUMMARY, FINDINGS, CHANGES = "summary.csv", "findings.json", "changes.csv"
PAGE, MARKDOWN, FIGURES, WORKBOOK = "report.html", "report.md", "figures", "tables.xlsx"
VERDICTS = "check.md"
SUGGESTED, SUGGESTED_STUDY = "suggested", "suggested/study.toml"
# Each new report replaces or removes all of these, so that none is left from an older one.
REPORT_FILES = (SUMMARY, FINDINGS, CHANGES, PAGE, MARKDOWN, FIGURES, WORKBOOK)
# Further runs that check a study's findings. Each is a result folder inside the study's own.
SIDE_RUNS = FRESH, PANEL = "fresh", "panel"

_MANIFEST_START = re.compile(rb'\s*\{\s*"format_version": *\d+,\s*"status": *"(partial|complete)"')
_MARKS = {  # bytes that only the files of a report hold
    SUMMARY: b"variant,players,metric,of,estimate,low,high,n",
    MARKDOWN: b"\n## Repeat this run\n",
    PAGE: b">Repeat this run<",
    FINDINGS: b'{"findings_format":',
    JOURNAL: b'{"identity":"',
}
_CHECKPOINT = re.compile(rf"[0-9a-f]+-\d{{12}}-\d{{12}}\.npz(\.\w+{re.escape(UNFINISHED)})?")
_FIGURE = re.compile(rb"\]\((figures/[\w-]+\.png)\)")


def has_our_manifest(folder: Path) -> bool:
    """Whether the folder holds a run, even with a manifest that is damaged or of a newer format."""
    with suppress(OSError), (folder / MANIFEST).open("rb") as file:
        return bool(_MANIFEST_START.match(file.read(200)) or part_files(folder))
    return False


def recognised_files(folder: Path) -> set[str]:
    """Return the files of a report, known by what they hold."""
    names = set()
    for name, mark in _MARKS.items():
        with suppress(OSError):
            with (folder / name).open("rb") as file:
                content = file.readline() if name.endswith(".csv") else file.read()
            if mark in content:
                names |= {name, *(figure.decode() for figure in _FIGURE.findall(content))}
    return names


def checkpoint_files(folder: Path) -> list[Path]:
    """Return the chunks of follow-up games that a command has played and not yet summed up."""
    files = (folder / CHECKPOINTS).glob("*") if is_inside(folder, CHECKPOINTS) else ()
    return [file for file in files if _CHECKPOINT.fullmatch(file.name)]


def part_files(folder: Path) -> list[Path]:
    pattern = f"{'[0-9]' * 4}-{'[0-9]' * 10}.parquet"
    endings = ("", f"*{UNFINISHED}")
    found = (f for t in TABLES for end in endings for f in folder.glob(f"parts/{t}/{pattern}{end}"))
    return [file for file in found if is_inside(folder, file.relative_to(folder).parent.as_posix())]
