"""Where a run's parts are kept: in memory, or in a result folder."""

import json
import os
import threading
import zlib
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import asdict
from itertools import chain, pairwise
from pathlib import Path, PurePosixPath
from typing import Any, Self

from balance.errors import InputError, located
from balance.runs.manifest import Manifest
from balance.runs.parts import TABLES, Part, decode

MANIFEST = "manifest.json"
LEDGER = "ledger.jsonl"
_UNFINISHED = ".unfinished"  # the ending of a file that is still being written


class Store:
    """Parts in memory."""

    path: Path | None = None

    def __init__(self, manifest: Manifest) -> None:
        self.manifest = manifest
        self.parts: list[Part] = []
        self.damaged: list[str] = []
        self.bytes_per_game = 0.0  # of the leanest part added so far
        self._files: dict[str, bytes] = {}

    def add(self, part: Part, tables: Mapping[str, bytes]) -> None:
        self._keep(part, tables)
        self.parts.append(part)
        games = part.deals * len(self.manifest.plays[part.play].seatings)
        size = sum(map(len, tables.values())) / games
        self.bytes_per_game = min(size, self.bytes_per_game or size)

    def _keep(self, part: Part, tables: Mapping[str, bytes]) -> None:
        self._files.update({part.file(table): content for table, content in tables.items()})

    def content(self, file: str) -> bytes:
        return self._files[file]

    def save_manifest(self) -> None:
        self.manifest.status = "complete" if self.is_complete else "partial"

    def read(self, part: Part, table: str, columns: Sequence[str] | None = None) -> Any:
        """An Arrow table."""
        return decode(self.content(part.file(table)), columns)

    def read_ahead(
        self, parts: Sequence[Part], columns: Mapping[str, Sequence[str] | None]
    ) -> Iterator[list[Any]]:
        """These tables of each part. Another thread reads the next while the caller works."""

        def tables(part: Part) -> list[Any]:
            return [self.read(part, table, names) for table, names in columns.items()]

        with ThreadPoolExecutor(1) as reader:
            reading = (reader.submit(tables, part) for part in parts)
            for current, _ in pairwise(chain(reading, [None])):
                assert current is not None
                yield current.result()

    def parts_of(self, play: int) -> list[Part]:
        return sorted(part for part in self.parts if part.play == play)

    def plan(self, deals: Sequence[int]) -> None:
        """Set each play's deals. Stored ones are never given up."""
        for number, play in enumerate(self.manifest.plays):
            play.deals = max([deals[number], *(part.span.stop for part in self.parts_of(number))])

    def missing(self, play: int) -> list[range]:
        """The planned deals that no part holds."""
        gaps, reached = [], 0
        for part in self.parts_of(play):
            gaps.append(range(reached, part.first_deal))
            reached = part.span.stop
        gaps.append(range(reached, self.manifest.plays[play].deals))
        return [gap for gap in gaps if gap]

    @property
    def games(self) -> int:
        return sum(part.deals * len(self.manifest.plays[part.play].seatings) for part in self.parts)

    @property
    def planned_games(self) -> int:
        return sum(play.deals * len(play.seatings) for play in self.manifest.plays)

    @property
    def is_complete(self) -> bool:
        return self.games == self.planned_games


class Folder(Store):
    """Parts on disk. A part counts once the ledger has a line with its files' checksums.

    The ledger also lists every other file that was written, so that they alone can be removed.
    """

    path: Path

    def __init__(self, path: Path, manifest: Manifest) -> None:
        super().__init__(manifest)
        self.path = path
        self._damaged_parts: list[Part] = []
        self._ledger_lock = threading.Lock()

    @classmethod
    def open(cls, path: Path) -> Self:
        """Damaged parts are left out, and named in `damaged`."""
        folder = cls(path, read_manifest(path))
        latest: dict[tuple[int, int], tuple[Part, dict[str, int]]] = {}
        for entry in read_ledger(path):
            with suppress(KeyError, TypeError):
                part = Part(**entry["part"])
                latest[part.play, part.first_deal] = part, entry["crc32"]
            with suppress(KeyError, TypeError):
                part = Part(**entry["dropped"])
                del latest[part.play, part.first_deal]
        for part, checksums in sorted(latest.values(), key=lambda found: found[0]):
            bad = [table for table in TABLES if folder._checksum(part, table) != checksums[table]]
            folder.damaged += [part.file(table) for table in bad]
            (folder._damaged_parts if bad else folder.parts).append(part)
        return folder

    def drop_damaged(self) -> None:
        """Forget damaged parts, so that parts with other bounds can take their place."""
        for part in self._damaged_parts:
            self._note({"dropped": asdict(part)})
        listed = {self.path / part.file(table) for part in self.parts for table in TABLES}
        for file in part_files(self.path):
            if file not in listed:
                file.unlink()
        self.damaged, self._damaged_parts = [], []

    def _keep(self, part: Part, tables: Mapping[str, bytes]) -> None:
        for table, content in tables.items():
            write_atomically(self.path / part.file(table), content)
        checksums = {table: zlib.crc32(content) for table, content in tables.items()}
        self._note({"part": asdict(part), "crc32": checksums})

    def content(self, file: str) -> bytes:
        return (self.path / file).read_bytes()

    def save_manifest(self) -> None:
        super().save_manifest()
        write_atomically(self.path / MANIFEST, self.manifest.model_dump_json(indent=1).encode())

    def write(self, files: Mapping[str, bytes]) -> None:
        """Write files such as the report's, by their paths within the folder."""
        if new := sorted(files.keys() - written_files(self.path)):
            if taken := [name for name in new if (self.path / name).exists()]:
                raise InputError(f"{self.path / taken[0]} was not written by balance; move it away")
            with writing(self.path):
                self.path.mkdir(parents=True, exist_ok=True)
            self._note({"files": new})
        for name, content in files.items():
            write_atomically(self.path / name, content)

    def remove(self, *places: str) -> None:
        """Remove what `write` put into these files or subfolders."""
        with writing(self.path):
            for name in written_files(self.path):
                if name.split("/")[0] in places:
                    (self.path / name).unlink(missing_ok=True)

    def _checksum(self, part: Part, table: str) -> int | None:
        try:
            return zlib.crc32(self.content(part.file(table)))
        except OSError:
            return None

    def _note(self, entry: Mapping[str, Any]) -> None:
        with self._ledger_lock, writing(self.path), (self.path / LEDGER).open("a+b") as ledger:
            if ledger.tell():  # a kill can leave the last line without its end
                ledger.seek(-1, os.SEEK_END)
                ledger.write(b"" if ledger.read(1) == b"\n" else b"\n")
            ledger.write(json.dumps(entry).encode() + b"\n")


def read_manifest(folder: Path) -> Manifest:
    try:
        content = (folder / MANIFEST).read_bytes()
    except OSError as error:
        cause = f"{MANIFEST}: {error.strerror}" if folder.is_dir() else "there is no such folder"
        raise InputError(f"{folder} holds no results ({cause})") from None
    with located(str(folder / MANIFEST)):
        return Manifest.parse(content)


def read_ledger(folder: Path) -> Iterator[dict[str, Any]]:
    with suppress(FileNotFoundError, NotADirectoryError):
        for line in (folder / LEDGER).read_bytes().splitlines():
            with suppress(ValueError):
                if isinstance(entry := json.loads(line), dict):
                    yield entry


def written_files(folder: Path) -> set[str]:
    """A folder may come from anywhere, so a listed path counts only if it stays inside."""
    names = {str(name) for entry in read_ledger(folder) for name in entry.get("files", ())}
    root = folder.resolve()
    return {name for name in names if root in (root / PurePosixPath(name)).resolve().parents}


def part_files(folder: Path) -> list[Path]:
    pattern = f"{'[0-9]' * 4}-{'[0-9]' * 10}.parquet"
    endings = ("", _UNFINISHED)
    return [f for t in TABLES for end in endings for f in folder.glob(f"parts/{t}/{pattern}{end}")]


@contextmanager
def writing(place: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"cannot write to {place}: {error.strerror}") from None


def write_atomically(path: Path, content: bytes) -> None:
    draft = path.with_name(path.name + _UNFINISHED)
    with writing(path.parent):
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with draft.open("wb") as file:
                file.write(content)
                if path.name == MANIFEST:  # parts have checksums instead, and can be played again
                    file.flush()
                    os.fsync(file.fileno())
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
