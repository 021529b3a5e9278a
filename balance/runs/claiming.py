"""Choosing a result folder and holding it for one run."""

import json
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import count
from os.path import lexists
from pathlib import Path

from filelock import FileLock, Timeout

from balance.errors import InputError
from balance.runs.differences import differences
from balance.runs.disk import remove_file, write_atomically, writing
from balance.runs.ledger import LEDGER
from balance.runs.manifest import Manifest
from balance.runs.store import (
    MANIFEST,
    SIDE_RUNS,
    Folder,
    Store,
    has_our_manifest,
    is_side_run,
    not_ours,
    part_files,
    read_manifest,
    written_files,
)

REPORTS = Path("reports")
_LOCK = ".lock"
_OUR_NAMES = (MANIFEST, LEDGER, "summary.csv", "findings.json", "report.html", "report.md")
_MOST_DIFFERENCES_TOLD = 4
WAY_OUT = "Choose another folder, or replace it with --overwrite"


def free_folder(name: str, overwrite: bool, is_own: Callable[[Path], bool]) -> Path:
    """`reports/<name>`, or the first numbered one that is free or holds this very study."""
    numbered = (REPORTS / f"{name}-{number}" for number in count(2))
    path = REPORTS / name
    while path.exists() and not overwrite:
        with suppress(InputError, OSError):
            if all(file.name == _LOCK for file in path.iterdir()) or is_own(path):
                break
        path = next(numbered)
    return path


def default_folder(manifest: Manifest, overwrite: bool) -> Path:
    return free_folder(
        manifest.name, overwrite, lambda path: not differences(read_manifest(path), manifest)
    )


@contextmanager
def claim(path: Path, manifest: Manifest, overwrite: bool) -> Iterator[Folder]:
    """The folder, ready for `manifest`: new, emptied, or with the parts of an earlier run of it."""
    with hold(path):
        if written_files(path) and not ((path / MANIFEST).exists() or overwrite):
            raise InputError(f"{path} holds other results. {WAY_OUT}")
        if overwrite or not (path / MANIFEST).exists():
            clear(path)
        yield open_folder(path, manifest)


def check_folder(path: Path | None, manifest: Manifest, overwrite: bool) -> None:
    """Before a long training, refuse a folder of another study. Models do not count yet."""
    if path and not overwrite and (path / MANIFEST).exists():
        old = read_manifest(path)
        for bot in (*old.bots.values(), *manifest.bots.values()):
            bot.model = ""
        _refuse_other_study(path, old, manifest)


def _refuse_other_study(path: Path, old: Manifest, new: Manifest) -> None:
    if changes := differences(old, new):
        told = "; ".join(changes[:_MOST_DIFFERENCES_TOLD])
        raise InputError(f"{path} holds another study: {told}. {WAY_OUT}")


def open_folder(path: Path, manifest: Manifest) -> Folder:
    """Of a folder that is held."""
    folder = _continued(path, manifest) if (path / MANIFEST).exists() else Folder(path, manifest)
    folder.save_manifest()
    return folder


def side_run(store: Store, name: str, manifest: Manifest, overwrite: bool = False) -> Store:
    """A run beside one that is held. It goes on from an earlier one of the same cells."""
    earlier = store.side_runs.get(name)
    if store.path is None:
        store.side_runs[name] = Store(manifest)
        return store.side_runs[name]
    path = store.path / name
    if path.is_symlink() or path.is_file():
        raise not_ours(store.path, name, "move it away")
    with writing(path):
        path.mkdir(exist_ok=True)
    if overwrite or earlier is None or differences(earlier.manifest, manifest):
        clear(path)
    store.side_runs[name] = open_folder(path, manifest)
    return store.side_runs[name]


@contextmanager
def hold(path: Path) -> Iterator[None]:
    lock = FileLock(path / _LOCK, timeout=0)
    with writing(path):
        if path.exists() and not path.is_dir():
            raise InputError(f"{path} is a file, not a folder")
        if (path / _LOCK).is_symlink():
            raise InputError(f"{path / _LOCK} is a link; remove it")
        path.mkdir(parents=True, exist_ok=True)
        try:
            lock.acquire()
        except Timeout:
            raise InputError(f"another balance process is using {path}") from None
    try:
        yield
    finally:
        lock.release()


def _continued(path: Path, manifest: Manifest) -> Folder:
    folder = Folder.open(path)
    _refuse_other_study(path, folder.manifest, manifest)
    for kept in ("forks", "experiments", "pairs"):
        setattr(manifest, kept, getattr(folder.manifest, kept))
    folder.manifest = manifest
    folder.plan([play.deals for play in manifest.plays])
    return folder


def clear(path: Path, keep: Sequence[str] = (), also: Sequence[str] = ()) -> None:
    """Remove what balance wrote, but for `keep`, and refuse to touch any other file.

    `also` are further names that the caller is going to write.
    """
    ours = written_files(path) | ({LEDGER} if written_files(path) else set())
    if has_our_manifest(path) or part_files(path):
        ours |= {MANIFEST, LEDGER}
    for name in (*_OUR_NAMES, *also):
        if name not in ours and lexists(path / name):
            raise not_ours(path, name, "move it away, or choose another folder")
    for name in (name for name in SIDE_RUNS if is_side_run(path, name)):
        clear(path / name)
    last = [name for name in (LEDGER, MANIFEST) if name in ours]  # so that a kill leaves them known
    for file in (*part_files(path), *(path / name for name in (*ours - {*last, *keep}, *last))):
        remove_file(file)
    if keep:
        write_atomically(path / LEDGER, json.dumps({"files": list(keep)}).encode())
