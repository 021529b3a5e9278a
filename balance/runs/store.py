"""Where a run's parts are kept: in memory, or in a result folder."""

import json
import os
import re
import threading
import zlib
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import asdict
from itertools import chain, pairwise
from pathlib import Path
from typing import Any, Protocol, Self

from balance.errors import InputError, located
from balance.runs.disk import UNFINISHED, Content, is_inside, remove_file, write_atomically, writing
from balance.runs.ledger import LEDGER, damaged_lines, is_foreign, read_ledger, recognised_files
from balance.runs.manifest import Manifest, model_file
from balance.runs.parts import TABLES, Part, decode, rows_in
from balance.study import Study

MANIFEST = "manifest.json"
# Further runs that check a study's findings. Each is a result folder inside the study's own.
SIDE_RUNS = FRESH, PANEL = "fresh", "panel"

_MANIFEST_START = re.compile(rb'\s*\{\s*"format_version": *\d+,\s*"status": *"(partial|complete)"')


class PartTaker(Protocol):
    def take(self, part: Part, tables: Mapping[str, bytes]) -> None:
        """Called by the thread that has just stored the part."""

    def continued(self, manifest: Manifest, plays: Mapping[int, int]) -> "PartTaker":
        """One for another run, whose plays repeat these: its numbers, to the numbers here."""


class Store:
    """Parts in memory."""

    path: Path | None = None

    def __init__(self, manifest: Manifest) -> None:
        self.manifest = manifest
        self.parts: list[Part] = []
        self.damaged: list[str] = []
        self.bytes_per_game = 0.0  # of the leanest part added so far
        self.totals: PartTaker | None = None
        self.side_runs: dict[str, Store] = {}
        self.study: Study | None = None  # as it was played, unless the games were only loaded
        self.seconds_played = 0.0  # by this process, without compiling
        self._files: dict[str, bytes] = {}

    def add(self, part: Part, tables: Mapping[str, bytes]) -> None:
        self._keep(part, tables)
        self.parts.append(part)
        games = part.deals * len(self.manifest.plays[part.play].seatings)
        size = sum(map(len, tables.values())) / games
        self.bytes_per_game = min(size, self.bytes_per_game or size)
        if self.totals:
            self.totals.take(part, tables)

    def _keep(self, part: Part, tables: Mapping[str, bytes]) -> None:
        self._files.update({part.file(table): content for table, content in tables.items()})

    def content(self, file: str) -> bytes:
        return self._files[file]

    @contextmanager
    def reading(self) -> Iterator[None]:
        """To put around all that interprets the games by the manifest."""
        yield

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

        if len(parts) == 1:
            yield tables(parts[0])
            return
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
        self._read_manifest: Manifest | None = None
        self._ledger_lock = threading.Lock()

    @classmethod
    def open(cls, path: Path) -> Self:
        """Damaged parts are left out, and named in `damaged`."""
        folder = cls(path, read_manifest(path))
        folder._read_manifest = folder.manifest
        latest: dict[tuple[int, int], tuple[Part, dict[str, int]]] = {}
        for entry in read_ledger(path):
            if entry.part and entry.part.play < len(folder.manifest.plays):
                latest[entry.part.play, entry.part.first_deal] = entry.part, entry.crc32
            if entry.dropped:
                latest.pop((entry.dropped.play, entry.dropped.first_deal), None)
        for part, checksums in sorted(latest.values(), key=lambda found: found[0]):
            bad = folder._damaged_tables(part, checksums)
            folder.damaged += [part.file(table) for table in bad]
            (folder._damaged_parts if bad else folder.parts).append(part)
        for name in (name for name in SIDE_RUNS if is_side_run(path, name)):
            try:
                folder.side_runs[name] = cls.open(path / name)
            except InputError:
                folder.damaged.append(f"{name}/{MANIFEST}")
        return folder

    @contextmanager
    def reading(self) -> Iterator[None]:
        """A manifest from the disk can be valid in itself, and still not describe these parts."""
        try:
            yield
        except (LookupError, ValueError, TypeError, ArithmeticError, AttributeError) as error:
            if isinstance(error, InputError) or self.manifest is not self._read_manifest:
                raise
            raise InputError(
                f"{self.path / MANIFEST} does not fit the stored games, and may be damaged "
                f"({type(error).__name__}: {error})"
            ) from error

    def drop_damaged(self) -> None:
        """Forget damaged parts, so that parts with other bounds can take their place."""
        for part in self._damaged_parts:
            self._note({"dropped": asdict(part)})
        listed = {self.path / part.file(table) for part in self.parts for table in TABLES}
        for file in part_files(self.path):
            if file not in listed:
                remove_file(file)
        self.damaged, self._damaged_parts = [], []

    def _keep(self, part: Part, tables: Mapping[str, bytes]) -> None:
        for table, content in tables.items():
            self._write(part.file(table), content)
        checksums = {table: zlib.crc32(content) for table, content in tables.items()}
        self._note({"part": asdict(part), "crc32": checksums})

    def content(self, file: str) -> bytes:
        return (self.path / file).read_bytes()

    def save_manifest(self) -> None:
        super().save_manifest()
        content = self.manifest.model_dump_json(indent=1, exclude={"models"}).encode()
        write_atomically(self.path / MANIFEST, content, durable=True)  # parts can be played again
        models = self.manifest.models.items()
        if files := {model_file(digest): model.to_bytes() for digest, model in models}:
            self.write(files)

    def write(self, files: Mapping[str, Content]) -> None:
        """Write files such as the report's, by their paths within the folder."""
        ours = written_files(self.path)
        for name in sorted(files.keys() - ours):
            if os.path.lexists(self.path / name):
                raise not_ours(self.path, name, "move it away")
        if new := sorted(files.keys() - {name for e in read_ledger(self.path) for name in e.files}):
            if is_foreign(self.path) and not has_our_manifest(self.path):
                raise not_ours(self.path, LEDGER, "choose another folder")
            with writing(self.path):
                self.path.mkdir(parents=True, exist_ok=True)
            self._note({"files": new})
        for name, content in files.items():
            self._write(name, content)

    def remove(self, *places: str) -> None:
        """Remove what `write` put into these files or subfolders."""
        for name in written_files(self.path):
            if name.split("/")[0] in places:
                remove_file(self.path / name)

    def _write(self, name: str, content: Content) -> None:
        self._refuse_links(name)
        write_atomically(self.path / name, content)

    def _refuse_links(self, name: str) -> None:
        if not is_inside(self.path, name):
            raise InputError(f"{self.path / name} is a link, or lies behind one; remove the link")

    def _damaged_tables(self, part: Part, checksums: Mapping[str, int]) -> list[str]:
        """Those whose file is not the one noted. All, if the ledger's own line is wrong."""
        contents = {}
        for table in TABLES:
            with suppress(OSError):
                contents[table] = self.content(part.file(table))
        bad = [t for t in TABLES if t not in contents or zlib.crc32(contents[t]) != checksums[t]]
        play = self.manifest.plays[part.play]
        if not bad and rows_in(contents["games"]) != part.deals * len(play.seatings):
            return list(TABLES)
        return bad

    def _note(self, entry: Mapping[str, Any]) -> None:
        self._refuse_links(LEDGER)
        file = self.path / LEDGER
        with self._ledger_lock, writing(file), file.open("a+b") as ledger:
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


def written_files(folder: Path) -> set[str]:
    """Those that balance wrote, besides the parts.

    A folder may come from anywhere, so a listed path counts only if it stays inside.
    """
    names = {name for entry in read_ledger(folder) for name in entry.files}
    if has_our_manifest(folder):
        names |= recognised_files(folder)  # in case the ledger has lost their line
    return {name for name in names if is_inside(folder, name)}


def has_our_manifest(folder: Path) -> bool:
    """Also one that is damaged, or of a newer format."""
    with suppress(OSError), (folder / MANIFEST).open("rb") as file:
        return bool(_MANIFEST_START.match(file.read(200)) or part_files(folder))
    return False


def is_side_run(folder: Path, name: str) -> bool:
    return not (folder / name).is_symlink() and has_our_manifest(folder / name)


def not_ours(folder: Path, name: str, advice: str) -> InputError:
    cause = f"{folder / name} was not written by balance"
    if lines := damaged_lines(folder):
        cause += f", or line {lines[0]} of {folder / LEDGER}, which is damaged, listed it"
    return InputError(f"{cause}; {advice}")


def part_files(folder: Path) -> list[Path]:
    pattern = f"{'[0-9]' * 4}-{'[0-9]' * 10}.parquet"
    endings = ("", f"*{UNFINISHED}")
    found = (f for t in TABLES for end in endings for f in folder.glob(f"parts/{t}/{pattern}{end}"))
    return [file for file in found if is_inside(folder, file.relative_to(folder).parent.as_posix())]
