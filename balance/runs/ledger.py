"""Reading a result folder's ledger, of which any line may be cut short or damaged."""

import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Self

import pydantic

from balance.errors import InputError
from balance.runs.parts import TABLES, Part

LEDGER = "ledger.jsonl"

_LINE_STARTS = (b'{"part"', b'{"dropped"', b'{"files"')
# What only the files of a report hold
_MARKS = {
    "summary.csv": b"variant,players,metric,of,estimate,low,high,n",
    "report.md": b"\n## Repeat this run\n",
    "report.html": b">Repeat this run<",
    "findings.json": b'{"findings_format":',
    "trials.json": b'{"identity":"',
}
_FIGURE = re.compile(rb"\]\((figures/[\w-]+\.png)\)")


class Entry(pydantic.BaseModel):
    """A line: a finished part with its checksums, a dropped part, or other files' names."""

    part: Part | None = None
    crc32: dict[str, int] = {}
    dropped: Part | None = None
    files: list[str] = []

    @pydantic.model_validator(mode="after")
    def _is_whole(self) -> Self:
        part = self.part
        if part and (min(part.play, part.first_deal) < 0 or self.crc32.keys() != set(TABLES)):
            raise ValueError("a part needs its place and a checksum for each table")
        return self


def read_ledger(folder: Path) -> Iterator[Entry]:
    """The lines that are whole."""
    return filter(None, map(_entry, _lines(folder)))


def damaged_lines(folder: Path) -> list[int]:
    return [number for number, line in enumerate(_lines(folder), 1) if not _entry(line)]


def is_foreign(folder: Path) -> bool:
    """Whether another program wrote the file of that name."""
    lines = _lines(folder)
    return bool(lines) and not any(line.startswith(_LINE_STARTS) for line in lines)


def recognised_files(folder: Path) -> set[str]:
    """The files of a report, by what they hold."""
    names = set()
    for name, mark in _MARKS.items():
        with suppress(OSError):
            with (folder / name).open("rb") as file:
                content = file.readline() if name.endswith(".csv") else file.read()
            if mark in content:
                names |= {name, *(figure.decode() for figure in _FIGURE.findall(content))}
    return names


def _lines(folder: Path) -> list[bytes]:
    try:
        return (folder / LEDGER).read_bytes().splitlines()
    except (FileNotFoundError, NotADirectoryError):
        return []
    except OSError as error:
        raise InputError(f"cannot read {folder / LEDGER}: {error.strerror}") from None


def _entry(line: bytes) -> Entry | None:
    with suppress(ValueError):
        return Entry.model_validate_json(line)
    return None
