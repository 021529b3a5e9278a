"""The folder of a search, with a file from which the search goes on after an interruption."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Generic, TypeVar

import pydantic

from balance.engine.compiler.fingerprint import digest
from balance.errors import InputError
from balance.runs.claiming import WAY_OUT, Request, clear, hold, open_folder
from balance.runs.describing import describe_study
from balance.runs.differences import differences
from balance.runs.layout import JOURNAL, MANIFEST
from balance.runs.manifest import Manifest
from balance.runs.options import RunOptions
from balance.runs.output import OutputFolder
from balance.runs.store import Store, read_manifest
from balance.runs.stored_keys import STORED_KEYS, stored_as
from balance.study import Study

Entry = TypeVar("Entry", bound=pydantic.BaseModel)

# All else in a manifest counts as something that a search's scores may depend on.
_ONLY_FOR_THE_REPORT: Any = {
    **dict.fromkeys(("name", "title", "command", "plugins", "focus"), True),
    "cells": {"__all__": {"notices"}},
    "versions": {"python", "numba", "numpy"},
}


class _Stored(pydantic.BaseModel, Generic[Entry]):
    model_config = STORED_KEYS

    identity: str  # a hash of the study and the search
    candidates: list[Entry] = stored_as("trials", default=[])
    played: list[str] = []  # for each candidate, a hash of the rules and bots that it played


@dataclass(frozen=True)
class SearchKind(Generic[Entry]):
    entry: type[Entry]
    settings: str  # they tell apart two searches on one study
    result: str  # the name of a file that the search will write
    digest_of: Callable[[Entry], str]  # the hash of the rules and bots that it would play today


@dataclass
class Journal(Generic[Entry]):
    """The candidates of a search so far. Without a folder, it is kept in memory."""

    _kind: SearchKind[Entry]
    _stored: _Stored[Entry]
    _folder: tuple[Path, Request] | None = None

    @property
    def entries(self) -> list[Entry]:
        return self._stored.candidates

    @property
    def path(self) -> Path | None:
        return self._folder[0] if self._folder else None

    def save(self, entries: list[Entry]) -> None:
        """Save the search's entries, which must start with those that were saved before."""
        stored = self._stored
        stored.candidates = entries
        if self._folder:
            stored.played += map(self._kind.digest_of, entries[len(stored.played) :])
            OutputFolder(self._folder[0]).write({JOURNAL: stored.model_dump_json().encode()})

    def confirming_store(self, manifest: Manifest, **record: Any) -> Store:
        """Open the store of the run that ends the search. An earlier one of the same games goes on.

        `record` has the search's fields of the manifest.
        """
        manifest = manifest.model_copy(update=record)
        if not self._folder:
            return Store(manifest)
        path, request = self._folder
        if (path / MANIFEST).exists() and differences(read_manifest(path), manifest):
            clear(path, keep=(JOURNAL,))
            request.mark_as_own(path)
        return open_folder(path, manifest)


@contextmanager
def open_journal(
    kind: SearchKind[Entry], study: Study, options: RunOptions
) -> Iterator[Journal[Entry]]:
    """Open a search's journal. It goes on only if its study and candidates are unchanged."""
    described = describe_study(study).model_dump_json(exclude=_ONLY_FOR_THE_REPORT)
    identity = digest(f"{described}{kind.settings}".encode())
    stored_type = _Stored[kind.entry]  # type: ignore[name-defined]

    def stored_in(path: Path) -> _Stored[Entry] | None:
        with suppress(OSError, pydantic.ValidationError):
            found = stored_type.model_validate_json((path / JOURNAL).read_bytes())
            if found.identity == identity and found.played == [
                *map(kind.digest_of, found.candidates)
            ]:
                return found
        return None

    if not (request := options.request(study, JOURNAL, kind.result)):
        yield Journal(kind, stored_type(identity=identity))
        return
    path = request.folder(lambda place: bool(stored_in(place)))
    with hold(path):
        earlier = None if options.overwrite else stored_in(path)
        if earlier is None and not options.overwrite:
            _refuse_other_contents(path)
        request.check(path, is_starting_afresh=earlier is None)
        if earlier is None:
            clear(path)
        request.mark_as_own(path)
        journal = Journal(kind, earlier or stored_type(identity=identity), (path, request))
        journal.save(journal.entries)
        yield journal


def _refuse_other_contents(path: Path) -> None:
    written = OutputFolder(path).written()
    if JOURNAL in written:
        try:
            _Stored[pydantic.RootModel[dict[str, object]]].model_validate_json(
                (path / JOURNAL).read_bytes()
            )
        except (OSError, ValueError):
            raise InputError(
                f"{path / JOURNAL} is damaged, so the search cannot go on from it. "
                "Search afresh with --overwrite, or in another folder"
            ) from None
    if written or (path / MANIFEST).exists():
        raise InputError(f"{path} holds another study. {WAY_OUT}")
