"""Choosing a folder for a command's results, and making sure that nothing in it gets lost."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from filelock import FileLock, Timeout

from balance.errors import InputError
from balance.runs.differences import differences
from balance.runs.identity import run_identity
from balance.runs.layout import (
    FINDINGS,
    JOURNAL,
    LOCK,
    MANIFEST,
    MARKDOWN,
    PAGE,
    REPLAYS,
    SIDE_RUNS,
    SUMMARY,
    WORKBOOK,
    checkpoint_files,
    part_files,
)
from balance.runs.manifest import Manifest
from balance.runs.output import OutputFolder
from balance.runs.store import Folder, Store, is_side_run, read_manifest
from balance.study import Study
from balance.study.paths import input_files, origin_of, relative
from balance.system.disk import remove_file, writing

REPORTS = Path("reports")
WAY_OUT = "Choose another folder, or replace it with --overwrite"

_ALWAYS_WRITTEN = (MANIFEST, SUMMARY, FINDINGS, PAGE, MARKDOWN)
_WRITTEN_ON_REQUEST = (WORKBOOK, REPLAYS)  # a run can go on while the user keeps edits in these
_MOST_DIFFERENCES_TOLD = 4


@dataclass(frozen=True)
class Request:
    """Where a command is to store a study's results, and what it may replace there."""

    study: Study
    out: Path | None  # None asks for the default folder
    overwrite: bool
    # The files that the command will write, besides those of every run
    more_files: Sequence[str] = ()

    def folder(self, holds_these_games: Callable[[Path], bool]) -> Path:
        """Choose the folder: `out`, or else the study's own under `reports/`, or else a new one
        there.
        """
        if self.out:
            return self.out
        taken, free = _numbered_folders(self.study.name)
        own = [path for path in taken if self._is_own(path)]
        for path in own:
            with suppress(InputError):
                if holds_these_games(path):
                    return path
        return own[0] if own and self.overwrite else free

    def check(self, path: Path, is_starting_afresh: bool) -> None:
        """Before any game is played, refuse a folder in which the command would destroy work."""
        files = OutputFolder(path)
        if is_side_run(path):
            raise InputError(f"{path} is a part of the run in {path.parent}; choose another folder")
        if needed := files.own_input(input_files(self.study.source)):
            raise InputError(
                f"this command reads {needed}, and would replace or remove it; "
                f"choose another folder than {path}"
            )
        spared = () if is_starting_afresh else _WRITTEN_ON_REQUEST
        replaced = [name for name in files.written() if name.split("/")[0] not in spared]
        files.check_free([*_ALWAYS_WRITTEN, *self.more_files, *replaced])

    def mark_as_own(self, path: Path) -> None:
        """Note in the ledger which study the folder belongs to."""
        ledger, origin = OutputFolder(path).ledger, origin_of(self.study.source, path)
        if ledger.study() != origin:
            ledger.add({"study": origin})

    def _is_own(self, path: Path) -> bool:
        with suppress(InputError):
            return OutputFolder(path).ledger.study() == origin_of(self.study.source, path)
        return False


def _numbered_folders(name: str) -> tuple[list[Path], Path]:
    """The folders `reports/NAME`, `NAME-2` and so on that are in use, and the first free one."""

    def numbered(number: int) -> Path:
        return REPORTS / (name if number == 1 else f"{name}-{number}")

    endings = (path.name.rpartition("-")[2] for path in REPORTS.glob("*-*"))
    numbers = sorted({1, *(int(ending) for ending in endings if ending.isdecimal())})
    taken = [path for path in map(numbered, numbers) if _is_in_use(path)]
    return taken, next(path for path in map(numbered, count(1)) if path not in taken)


def _is_in_use(path: Path) -> bool:
    with suppress(OSError):
        return any(file.name != LOCK for file in path.iterdir())
    return path.exists()


@contextmanager
def claim(request: Request, manifest: Manifest) -> Iterator[Folder]:
    """Hold a folder ready for `manifest`: new, emptied, or with an earlier run's parts."""
    path = request.folder(lambda path: not differences(read_manifest(path), manifest))
    with hold(path):
        has_a_run = (path / MANIFEST).exists()
        if not request.overwrite and has_a_run:
            _refuse_other_study(path, read_manifest(path), manifest)
        elif not request.overwrite and (OutputFolder(path).written() or part_files(path)):
            raise InputError(f"{path} holds other results. {WAY_OUT}")
        is_starting_afresh = request.overwrite or not has_a_run
        request.check(path, is_starting_afresh)
        if is_starting_afresh:
            clear(path)
        request.mark_as_own(path)
        yield open_folder(path, manifest)


def check_before_training(request: Request, manifest: Manifest) -> None:
    """Refuse now what `claim` would refuse after a long training. Models do not count yet."""
    if not (path := request.out):
        return
    if not request.overwrite and (path / MANIFEST).exists():
        old = read_manifest(path)
        for bot in (*old.bots.values(), *manifest.bots.values()):
            bot.model = ""
        for matchup in (*old.matchups, *manifest.matchups):
            matchup.bots_digest = ""
        _refuse_other_study(path, old, manifest)
    request.check(path, request.overwrite)


def _refuse_other_study(path: Path, old: Manifest, new: Manifest) -> None:
    if changes := differences(old, new):
        told = "; ".join(changes[:_MOST_DIFFERENCES_TOLD])
        raise InputError(f"{path} holds another study: {told}. {WAY_OUT}")


def open_folder(path: Path, manifest: Manifest) -> Folder:
    """Start or continue the run in a folder that the caller holds."""
    folder = _continued(path, manifest) if (path / MANIFEST).exists() else Folder(path, manifest)
    folder.save_manifest()
    return folder


def _continued(path: Path, manifest: Manifest) -> Folder:
    folder = Folder.open(path)
    _refuse_other_study(path, folder.manifest, manifest)
    for kept in ("rollouts", "experiments", "pairs"):
        setattr(manifest, kept, getattr(folder.manifest, kept))
    manifest.game = manifest.game.joined(folder.manifest.game)
    folder.manifest = manifest
    folder.plan([matchup.deals for matchup in manifest.matchups])
    return folder


def side_run(store: Store, name: str, manifest: Manifest, overwrite: bool = False) -> Store:
    """Open a side run inside a held run. It goes on from an earlier one of the same games."""
    earlier = store.side_runs.get(name)
    if store.path is None:
        store.side_runs[name] = Store(manifest)
        return store.side_runs[name]
    path = store.path / name
    if path.is_symlink() or path.is_file():
        raise OutputFolder(store.path).not_ours(name)
    if OutputFolder(path).written() and not is_side_run(path):
        raise InputError(f"{path} holds other results, and this run needs that name; move it away")
    if overwrite or earlier is None or differences(earlier.manifest, manifest):
        clear(path)
    store.side_runs[name] = open_folder(path, manifest)
    return store.side_runs[name]


def drop_side_run(store: Store, name: str) -> None:
    del store.side_runs[name]
    if store.path:
        clear(store.path / name)


def report_folder(
    runs: Sequence[Store], out: Path | None, default_name: str, overwrite: bool
) -> OutputFolder:
    """Return the folder for a report on runs that lie elsewhere, or in memory.

    It may hold an earlier report on the same runs. A report on other runs needs `overwrite`.
    """

    def names_from(path: Path) -> list[str]:
        return [relative(r.path, path) if r.path else run_identity(r.manifest) for r in runs]

    if out is None:
        taken, free = _numbered_folders(default_name)
        own = (path for path in taken if OutputFolder(path).ledger.report_on() == names_from(path))
        out = next(own, free)
    files = OutputFolder(out)
    if (out / MANIFEST).exists() or JOURNAL in files.written() or part_files(out):
        raise InputError(f"{out} holds a run; give this report a folder of its own")
    earlier = files.ledger.report_on()
    if earlier != names_from(out):
        if earlier and files.written() and not overwrite:
            raise InputError(f"{out} holds the report on another run. {WAY_OUT}")
        files.check_free([*_ALWAYS_WRITTEN, *files.written()])
        clear(out)
        files.ledger.add({"report_on": names_from(out)})
    return files


@contextmanager
def hold(path: Path) -> Iterator[None]:
    """Lock the folder against other balance processes."""
    lock = FileLock(path / LOCK, timeout=0)
    with writing(path):
        if path.exists() and not path.is_dir():
            raise InputError(f"{path} is a file, not a folder")
        if (path / LOCK).is_symlink():
            raise InputError(f"{path / LOCK} is a link; remove it")
        path.mkdir(parents=True, exist_ok=True)
        try:
            lock.acquire()
        except Timeout:
            raise InputError(f"another balance process is using {path}") from None
    try:
        yield
    finally:
        lock.release()


def clear(path: Path, keep: Sequence[str] = ()) -> None:
    """Remove the run or the report in a folder, apart from `keep`, and touch no other file."""
    files = OutputFolder(path)
    files.check_free([MANIFEST])
    for name in (name for name in SIDE_RUNS if is_side_run(path / name)):
        clear(path / name)
    # The ledger goes last, so that after a kill the files that are left are still known.
    files.remove(files.written().keys() - set(keep))
    for file in (*part_files(path), *checkpoint_files(path)):
        remove_file(file)
    files.ledger.drop_all_but(files.written())
