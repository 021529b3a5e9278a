"""Where a run's parts are kept: in memory, or in a result folder."""

import threading
import zlib
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from itertools import chain, pairwise
from pathlib import Path
from typing import Any, Protocol, Self

from balance.errors import InputError, located
from balance.runs.identity import run_identity
from balance.runs.jobs import gaps_in
from balance.runs.layout import MANIFEST, SIDE_RUNS, has_our_manifest, part_files
from balance.runs.ledger import Ledger
from balance.runs.manifest import GameInfo, Manifest, model_file
from balance.runs.output import OutputFolder
from balance.runs.parts import TABLES, Part, decode, rows_in
from balance.study import Study
from balance.system.disk import Content, remove_file, write_atomically

_CHANGED = "has changed since balance wrote it, and no longer fits the stored games"
_NO_CHECKSUM = "has no checksum, so we cannot tell whether it is damaged or balance has a fault"

_widening = threading.Lock()


class PartTaker(Protocol):
    def take(self, part: Part, tables: Mapping[str, bytes]) -> None:
        """Take a part. The thread that has just stored the part calls this."""

    def continued(self, manifest: Manifest, matchups: Mapping[int, int]) -> "PartTaker":
        """Return a taker for another run.

        `matchups` maps that run's matchups to those that they repeat.
        """


class Store:
    """Keeps a run's parts in memory."""

    path: Path | None = None

    def __init__(self, manifest: Manifest) -> None:
        self.manifest = manifest
        self.parts: list[Part] = []
        self.damaged: list[str] = []
        self.bytes_per_game = 0.0  # the bytes for a game in the leanest part added so far
        self.totals: PartTaker | None = None
        self.side_runs: dict[str, Store] = {}
        self.study: Study | None = None  # as it was played, unless the games were only loaded
        self.new_games = 0  # the games that this process has added
        self._files: dict[str, bytes] = {}

    def add(self, part: Part, tables: Mapping[str, bytes]) -> None:
        self._keep(part, tables)
        self.parts.append(part)
        games = part.deals * len(self.manifest.matchups[part.matchup].seatings)
        self.new_games += games
        size = sum(map(len, tables.values())) / games
        self.bytes_per_game = min(size, self.bytes_per_game or size)
        if self.totals:
            self.totals.take(part, tables)

    def widen(self, game: GameInfo) -> None:
        """Take in the measures and endings that some games have brought, before their part."""
        with _widening:
            if (wider := self.manifest.game.joined(game)) != self.manifest.game:
                self.manifest.game = wider
                self.save_manifest()

    def _keep(self, part: Part, tables: Mapping[str, bytes]) -> None:
        self._files.update({part.file(table): content for table, content in tables.items()})

    def content(self, file: str) -> bytes:
        return self._files[file]

    @contextmanager
    def reading(self) -> Iterator[None]:
        """Return a context manager to put around all that interprets the games by the manifest."""
        yield

    def save_manifest(self) -> None:
        self.manifest.status = "complete" if self.is_complete else "partial"

    def read(self, part: Part, table: str, columns: Sequence[str] | None = None) -> Any:
        """Read one table of a part as an Arrow table."""
        return decode(self.content(part.file(table)), self.manifest.game, table, columns)

    def read_ahead(
        self, parts: Sequence[Part], columns: Mapping[str, Sequence[str] | None]
    ) -> Iterator[list[Any]]:
        """Yield these tables of each part. Another thread reads the next while the caller works."""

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

    def parts_of(self, matchup: int) -> list[Part]:
        return sorted(part for part in self.parts if part.matchup == matchup)

    def plan(self, deals: Sequence[int]) -> None:
        """Set each matchup's deals. Stored ones are never given up."""
        for number, matchup in enumerate(self.manifest.matchups):
            matchup.deals = max(
                [deals[number], *(part.span.stop for part in self.parts_of(number))]
            )

    def missing(self, matchup: int) -> list[range]:
        """Return the planned deals that no part holds."""
        stored = [part.span for part in self.parts_of(matchup)]
        return gaps_in(range(self.manifest.matchups[matchup].deals), stored)

    @property
    def games(self) -> int:
        return sum(
            part.deals * len(self.manifest.matchups[part.matchup].seatings) for part in self.parts
        )

    @property
    def planned_games(self) -> int:
        return sum(matchup.deals * len(matchup.seatings) for matchup in self.manifest.matchups)

    @property
    def is_complete(self) -> bool:
        return self.games == self.planned_games


class Folder(Store):
    """Keeps a run's parts on disk.

    A part counts once the ledger has a line with its files' checksums.
    """

    path: Path

    def __init__(self, path: Path, manifest: Manifest) -> None:
        super().__init__(manifest)
        self.path = path
        self.files = OutputFolder(path)
        self._damaged_parts: list[Part] = []
        self._doubted: tuple[Manifest, str] | None = None  # a manifest as it was read, and why

    @classmethod
    def open(cls, path: Path) -> Self:
        """Open a result folder. Damaged parts are left out, and named in `damaged`."""
        folder = cls(path, read_manifest(path))
        if folder.files.has_changed(MANIFEST):
            folder._doubted = folder.manifest, _CHANGED
        elif not folder.files.ledger.checksums().get(MANIFEST):
            folder._doubted = folder.manifest, _NO_CHECKSUM
        latest: dict[tuple[int, int], tuple[Part, dict[str, int]]] = {}
        for entry in folder.files.ledger.entries():
            if entry.part and entry.part.matchup < len(folder.manifest.matchups):
                latest[entry.part.matchup, entry.part.first_deal] = entry.part, entry.crc32
            if entry.dropped:
                latest.pop((entry.dropped.matchup, entry.dropped.first_deal), None)
        for part, checksums in sorted(latest.values(), key=lambda found: found[0]):
            bad = folder._damaged_tables(part, checksums)
            folder.damaged += [part.file(table) for table in bad]
            (folder._damaged_parts if bad else folder.parts).append(part)
        for name in (name for name in SIDE_RUNS if is_side_run(path / name)):
            try:
                folder.side_runs[name] = cls.open(path / name)
            except InputError:
                folder.damaged.append(f"{name}/{MANIFEST}")
        return folder

    @contextmanager
    def reading(self) -> Iterator[None]:
        """Blame an error on the manifest only if its checksum shows that it has changed."""
        try:
            yield
        except (LookupError, ValueError, TypeError, ArithmeticError, AttributeError) as error:
            manifest, doubt = self._doubted or (None, "")
            if isinstance(error, InputError) or self.manifest is not manifest:
                raise
            cause = f"{type(error).__name__}: {error}"
            raise InputError(f"{self.path / MANIFEST} {doubt} ({cause})") from error

    def drop_damaged(self) -> None:
        """Forget damaged parts, so that parts with other bounds can take their place."""
        for part in self._damaged_parts:
            self.files.ledger.add({"dropped": part.as_stored()})
        listed = {self.path / part.file(table) for part in self.parts for table in TABLES}
        for file in part_files(self.path):
            if file not in listed:
                remove_file(file)
        self.damaged, self._damaged_parts = [], []

    def _keep(self, part: Part, tables: Mapping[str, bytes]) -> None:
        for table, content in tables.items():
            self.files.refuse_links(part.file(table))
            write_atomically(self.path / part.file(table), content)
        checksums = {table: zlib.crc32(content) for table, content in tables.items()}
        self.files.ledger.add({"part": part.as_stored(), "crc32": checksums})

    def content(self, file: str) -> bytes:
        return (self.path / file).read_bytes()

    def save_manifest(self) -> None:
        super().save_manifest()
        content = self.manifest.model_dump_json(indent=1, exclude={"models"}).encode()
        models = self.manifest.models.items()
        self.files.write({MANIFEST: content} | {model_file(n): m.to_bytes() for n, m in models})

    def write(self, files: Mapping[str, Content], outdated: Sequence[str] = ()) -> None:
        """Add files such as the report's, unless another run has taken the folder meanwhile."""
        if run_identity(read_manifest(self.path)) != run_identity(self.manifest):
            raise InputError(f"{self.path} now holds another run than these results")
        self.files.write(files, outdated)

    def _damaged_tables(self, part: Part, checksums: Mapping[str, int]) -> list[str]:
        """List the tables whose file is not the one noted, or all if the ledger's own line is
        wrong.
        """
        contents = {}
        for table in TABLES:
            with suppress(OSError):
                contents[table] = self.content(part.file(table))
        bad = [t for t in TABLES if t not in contents or zlib.crc32(contents[t]) != checksums[t]]
        matchup = self.manifest.matchups[part.matchup]
        if not bad and rows_in(contents["games"]) != part.deals * len(matchup.seatings):
            return list(TABLES)
        return bad


def read_manifest(folder: Path) -> Manifest:
    try:
        content = (folder / MANIFEST).read_bytes()
    except OSError as error:
        cause = f"{MANIFEST}: {error.strerror}" if folder.is_dir() else "there is no such folder"
        raise InputError(f"{folder} holds no results ({cause})") from None
    with located(str(folder / MANIFEST)):
        return Manifest.parse(content)


def is_side_run(path: Path) -> bool:
    """Return whether this folder is the `panel/` or `fresh/` of the run around it."""
    if path.name not in SIDE_RUNS or path.is_symlink() or not has_our_manifest(path):
        return False
    is_inside_a_run = has_our_manifest(path.parent) or bool(Ledger(path.parent).study())
    return is_inside_a_run and not Ledger(path).study()
