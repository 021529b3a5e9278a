"""A folder's ledger: a line of JSON for each file that balance wrote. Any line may be damaged."""

import json
import os
import threading
from collections.abc import Container, Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, Self

import pydantic

from balance.errors import InputError
from balance.runs.layout import LEDGER
from balance.runs.parts import TABLES, Part
from balance.system.disk import remove_file, write_atomically, writing

_LINE_STARTS = (b'{"part"', b'{"dropped"', b'{"files"', b'{"study"', b'{"report_on"')


class Entry(pydantic.BaseModel):
    """One line: a finished part, a dropped part, other files, or whom the folder belongs to."""

    part: Part | None = None
    crc32: dict[str, int] = {}  # the checksum of the part's file for each table
    dropped: Part | None = None
    files: list[str] = []
    sha256: dict[str, str] = {}  # the checksum of each of `files`. Version 0.1 wrote none
    study: list[str] = []  # the study's file, or its game and plugins, as seen from the folder
    report_on: list[str] = []  # the runs, in a folder that holds no games of its own

    @pydantic.model_validator(mode="after")
    def _is_whole(self) -> Self:
        part = self.part
        if part and (min(part.matchup, part.first_deal) < 0 or self.crc32.keys() != set(TABLES)):
            raise ValueError("a part needs its place and a checksum for each table")
        return self


class Ledger:
    def __init__(self, folder: Path) -> None:
        self._file, self._lock = folder / LEDGER, threading.Lock()

    def entries(self) -> Iterator[Entry]:
        """Yield the entry of each line that is not damaged."""
        return filter(None, map(_entry, self._lines()))

    def checksums(self) -> dict[str, set[str] | None]:
        """Return every checksum that each file has had, or None for a file listed without any."""
        found: dict[str, set[str] | None] = {}
        lines = (line for line in self._lines() if line.startswith(b'{"files"'))
        for entry in filter(None, map(_entry, lines)):
            for name in entry.files:
                known = entry.sha256.get(name)
                found[name] = {known, *(found.get(name) or ())} if known else None
        return found

    def study(self) -> list[str]:
        """Return the study that last played into the folder. A side run has none."""
        return next((e.study for e in reversed(list(self.entries())) if e.study), [])

    def report_on(self) -> list[str]:
        """Return the runs that the folder's report is on, if they lie elsewhere."""
        return next((e.report_on for e in reversed(list(self.entries())) if e.report_on), [])

    def damaged_lines(self) -> list[int]:
        return [number for number, line in enumerate(self._lines(), 1) if not _entry(line)]

    def is_foreign(self) -> bool:
        """Return whether another program wrote the file that has the ledger's name."""
        lines = self._lines()
        return bool(lines) and not any(line.startswith(_LINE_STARTS) for line in lines)

    def add(self, entry: Mapping[str, Any]) -> None:
        if self._file.is_symlink():
            raise InputError(f"{self._file} is a link; remove the link")
        with self._lock, writing(self._file):
            self._file.parent.mkdir(parents=True, exist_ok=True)
            with self._file.open("a+b") as ledger:
                if ledger.tell():  # a kill can leave the last line without its end
                    ledger.seek(-1, os.SEEK_END)
                    ledger.write(b"" if ledger.read(1) == b"\n" else b"\n")
                ledger.write(json.dumps(entry).encode() + b"\n")

    def drop_all_but(self, files: Container[str]) -> None:
        """Start afresh, with only the lines on these files."""
        kept = [e for e in self.entries() if any(name in files for name in e.files)]
        if lines := [json.dumps({"files": e.files, "sha256": e.sha256}) + "\n" for e in kept]:
            write_atomically(self._file, "".join(lines).encode())
        else:
            remove_file(self._file)

    def _lines(self) -> list[bytes]:
        try:
            return self._file.read_bytes().splitlines()
        except (FileNotFoundError, NotADirectoryError):
            return []
        except OSError as error:
            raise InputError(f"cannot read {self._file}: {error.strerror}") from None


def _entry(line: bytes) -> Entry | None:
    with suppress(ValueError):
        return Entry.model_validate_json(line)
    return None
