"""The one rule for writing into a folder, so that no work is lost.

balance replaces or removes only a file that it wrote, and that is still as it wrote it. The
folder's ledger has a checksum of each. A file that the user has changed, or that another program
wrote, stops the command. Where that cannot be told, the file is first moved to `kept/`.
"""

import os
from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Literal

from balance.errors import InputError
from balance.runs.layout import (
    JOURNAL,
    KEPT,
    LEDGER,
    MANIFEST,
    MODELS,
    has_our_manifest,
    recognised_files,
)
from balance.runs.ledger import Ledger
from balance.system.disk import (
    Content,
    checksum,
    checksum_of_file,
    free_name,
    is_inside,
    move_file,
    remove_file,
    write_atomically,
)

# Only balance reads these files. One that has changed is damaged, and must not block a fresh start.
_FOR_BALANCE_ALONE = (MANIFEST, JOURNAL, MODELS)

FileState = Literal["absent", "ours", "uncertain", "edited", "foreign"]


class OutputFolder:
    """The files of a result folder besides its parts, or those of a report on other runs."""

    def __init__(self, path: Path) -> None:
        self.path, self.ledger = path, Ledger(path)

    def written(self) -> dict[str, set[str] | None]:
        """Return the checksums that balance gave each of its files, or None where they are lost.

        A folder may come from anywhere, so a listed path counts only if it stays inside.
        """
        found = self.ledger.checksums()
        if has_our_manifest(self.path):  # the ledger may have lost their lines
            found = dict.fromkeys([MANIFEST, *recognised_files(self.path)]) | found
        return {
            name: checksums
            for name, checksums in found.items()
            if is_inside(self.path, name) and name != LEDGER and (self.path / name).is_file()
        }

    def states(self, names: Iterable[str]) -> dict[str, FileState]:
        written = self.written()

        def state_of(name: str) -> FileState:
            if name not in written:
                return "foreign" if os.path.lexists(self.path / name) else "absent"
            checksums = written[name]
            if checksums and checksum_of_file(self.path / name) in checksums:
                return "ours"
            is_damaged = name.split("/")[0] in _FOR_BALANCE_ALONE
            return "uncertain" if checksums is None or is_damaged else "edited"

        return {name: state_of(name) for name in names}

    def has_changed(self, name: str) -> bool:
        """Return whether the file surely differs from what balance wrote."""
        checksums = self.ledger.checksums().get(name)
        return checksums is not None and checksum_of_file(self.path / name) not in checksums

    def check_free(self, names: Iterable[str]) -> None:
        """Refuse unless each of these files may be written."""
        if self.ledger.is_foreign() and not has_our_manifest(self.path):
            raise self.not_ours(LEDGER)
        for name, state in self.states(sorted(names)).items():
            if state == "foreign":
                raise self.not_ours(name)
            if state == "edited":
                raise InputError(
                    f"{self.path / name} was changed since balance wrote it, so it is left as it "
                    "is; move it away, or choose another folder"
                )

    def own_input(self, inputs: Iterable[Path]) -> Path | None:
        """The first of these files that balance wrote here, and so would replace or remove."""
        written = {(self.path / name).resolve() for name in self.written()}
        return next((path for path in inputs if path.resolve() in written), None)

    def write(self, files: Mapping[str, Content], outdated: Sequence[str] = ()) -> None:
        """Write files by their paths within the folder. If one may not be written, none is.

        What balance wrote earlier to the `outdated` files or subfolders is removed.
        """
        self.check_free(files)
        for name in files:
            self.refuse_links(name)
        self.remove(
            name for name in self.written() if name.split("/")[0] in outdated and name not in files
        )
        for name, state in self.states(files).items():
            content, path = files[name], self.path / name
            is_there = isinstance(content, bytes) and checksum_of_file(path) == checksum(content)
            if state == "ours" and is_there:
                continue
            if state == "uncertain" and not is_there:
                self._keep(name)
            # A part can be played again after a power cut, but not without the manifest.
            write_atomically(path, content, name == MANIFEST, partial(self._note, name))

    def remove(self, names: Iterable[str]) -> None:
        """Remove the named files that balance wrote.

        One that the user has edited is theirs, and stays.
        """
        for name, state in self.states(names).items():
            if state == "ours":
                remove_file(self.path / name)
            elif state == "uncertain":
                self._keep(name)

    def refuse_links(self, name: str) -> None:
        if not is_inside(self.path, name):
            raise InputError(f"{self.path / name} is a link, or lies behind one; remove the link")

    def not_ours(self, name: str) -> InputError:
        cause = f"{self.path / name} was not written by balance"
        if name != LEDGER and (lines := self.ledger.damaged_lines()):
            cause += f", or line {lines[0]} of {self.path / LEDGER}, which is damaged, listed it"
        return InputError(f"{cause}; move it away, or choose another folder")

    def _keep(self, name: str) -> None:
        self.refuse_links(f"{KEPT}/{name}")
        move_file(self.path / name, free_name(self.path / KEPT / name))

    def _note(self, name: str, draft: Path) -> None:
        """Note a file in the ledger before it is in place, so that a kill leaves none unknown."""
        self.ledger.add({"files": [name], "sha256": {name: checksum_of_file(draft)}})
