"""The folder of a search, with a file from which the search goes on after an interruption."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Generic, TypeVar

import pydantic

from balance.engine.compiler.stamp import digest
from balance.errors import InputError
from balance.runs.claiming import WAY_OUT, clear, free_folder, hold, open_folder
from balance.runs.differences import differences
from balance.runs.manifest import Manifest
from balance.runs.running import RunOptions
from balance.runs.store import MANIFEST, Folder, Store, read_manifest, written_files

JOURNAL = "trials.json"

Entry = TypeVar("Entry", bound=pydantic.BaseModel)


class _Stored(pydantic.BaseModel, Generic[Entry]):
    identity: str  # of all that an entry depends on
    trials: list[Entry] = []


@dataclass
class Journal(Generic[Entry]):
    """Without a folder, it is kept in memory."""

    _stored: _Stored[Entry]
    _folder: Folder | None

    @property
    def entries(self) -> list[Entry]:
        return self._stored.trials

    def save(self, entries: list[Entry]) -> None:
        self._stored.trials = entries
        if self._folder:
            self._folder.write({JOURNAL: self._stored.model_dump_json().encode()})

    def confirming_store(self, manifest: Manifest) -> Store:
        """For the run that ends the search. An earlier one with the same cells goes on."""
        if not self._folder:
            return Store(manifest)
        with suppress(InputError):
            if differences(read_manifest(self._folder.path), manifest):
                clear(self._folder.path, keep=(JOURNAL,))
        return open_folder(self._folder.path, manifest)


@contextmanager
def open_journal(
    entry: type[Entry], manifest: Manifest, search: str, options: RunOptions, result: str
) -> Iterator[Journal[Entry]]:
    """`search` tells apart searches on one study. `result` is a file that it will write."""
    decisive = {"seed", "targets", "fingerprint", "bots", "plays"}
    identity = digest(f"{manifest.model_dump_json(include=decisive)}{search}".encode())
    kind = _Stored[entry]  # type: ignore[valid-type]

    def stored(path: Path) -> _Stored[Entry] | None:
        with suppress(OSError, ValueError):
            found = kind.model_validate_json((path / JOURNAL).read_bytes())
            return found if found.identity == identity else None
        return None

    path = options.out
    if path is None and options.default_out:
        path = free_folder(manifest.name, options.overwrite, lambda place: bool(stored(place)))
    if path is None:
        yield Journal(kind(identity=identity), None)
        return
    with hold(path):
        earlier = None if options.overwrite else stored(path)
        if earlier is None:
            if not options.overwrite:
                _refuse_other_contents(path)
            clear(path, also=(JOURNAL, result))
        yield Journal(earlier or kind(identity=identity), Folder(path, manifest))


def _refuse_other_contents(path: Path) -> None:
    file = path / JOURNAL
    try:
        _Stored[pydantic.RootModel[dict[str, object]]].model_validate_json(file.read_bytes())
    except (OSError, ValueError):
        if file.exists() and JOURNAL in written_files(path):
            raise InputError(
                f"{file} is damaged, so the search cannot go on from it. "
                "Search afresh with --overwrite, or in another folder"
            ) from None
    if file.exists() or (path / MANIFEST).exists():
        raise InputError(f"{path} holds another study. {WAY_OUT}")
