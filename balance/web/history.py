"""A draft's history: all its versions, and the steps through which undo and redo move."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, Self

import pydantic

from balance.errors import InputError
from balance.web.versions import Version
from balance.web.workspace import FOLDER, inside

_EDITS_REMEMBERED = 200


class Step(pydantic.BaseModel, frozen=True):
    """What the page shows after one edit. Versions go by their numbers, which start at 1."""

    what: str
    version: int
    baseline: int
    pins: dict[str, int] = {}
    previous: int | None = None  # the step to which undo leads
    gesture: str = ""  # the steps of one gesture, such as a slider's move, are undone together
    notes: list[str] = []  # what the edit has done besides


class SeatedGame(pydantic.BaseModel, frozen=True):
    """The game in which the user has taken a seat, which counts from 1."""

    version: int
    seat: int
    deal: int = pydantic.Field(ge=0, lt=2**31)
    code: str = ""  # a checksum of the plugins with which it is played
    moves: list[int] = []
    chosen: list[int] = []  # as in a `Sitting`


class History(pydantic.BaseModel):
    """Versions and steps are only ever added, so that nothing can be lost."""

    start: str  # a game's name or a study's path
    start_checksum: str = ""  # of the study and its tables, when they were last read
    name: str  # for the files that it saves
    versions: list[Version] = []
    titles: list[str] = []  # for each version, the edit that made it
    steps: list[Step] = []
    at: int = 0  # the present step
    undone: list[int] = []  # the steps to which redo leads, with the next one last
    edits: list[str] = []  # the ids of the latest edits, since a browser may send one twice
    tasks: list[dict[str, Any]] = []  # what each sweep or search was asked, and what it found
    own_tables: dict[str, str] = {}  # the game's own, as they were last read, by their stored names
    saves: dict[str, int] = {}  # the version that each saved study holds, by its checksum
    seated: SeatedGame | None = None

    @property
    def step(self) -> Step:
        return self.steps[self.at]

    @property
    def present(self) -> Version:
        return self.version(self.step.version)

    @property
    def baseline(self) -> Version:
        return self.version(self.step.baseline)

    def version(self, number: int) -> Version:
        if not 1 <= number <= len(self.versions):
            raise InputError(f"there is no version {number}")
        return self.versions[number - 1]

    def number_of(self, version: Version, title: str) -> int:
        """Return the version's number. It joins the list, unless an equal one is there."""
        if version not in self.versions:
            self.versions.append(version)
            self.titles.append(title)
        return self.versions.index(version) + 1

    def advance(
        self,
        what: str,
        gesture: str = "",
        notes: Sequence[str] = (),
        is_news: bool = False,
        **changes: Any,
    ) -> None:
        """Add a step that differs from the present one in `changes`, if it does or `is_news`."""
        if not is_news and all(getattr(self.step, k) == value for k, value in changes.items()):
            return
        previous = self.step.previous if gesture and gesture == self.step.gesture else self.at
        own: dict[str, Any] = {
            "what": what,
            "previous": previous,
            "gesture": gesture,
            "notes": [*notes],
        }
        self.steps.append(self.step.model_copy(update=own | changes))
        self.at, self.undone = len(self.steps) - 1, []

    def undo(self) -> None:
        if (previous := self.step.previous) is not None:
            self.at, self.undone = previous, [*self.undone, self.at]

    def redo(self) -> None:
        if self.undone:
            self.at = self.undone.pop()

    def remember(self, edit: str) -> None:
        self.edits = [*self.edits, edit][-_EDITS_REMEMBERED:]

    @classmethod
    def stored(cls, name: str) -> Self | None:
        with suppress(OSError, pydantic.ValidationError):
            return cls.model_validate_json(file_of(name).read_bytes())
        return None


def file_of(name: str) -> Path:
    return Path(inside(f"{FOLDER}/histories/{name}.json"))


def stored_names() -> list[str]:
    """List the stored drafts, the newest first. Those of balance 0.1 lie in the folder itself."""
    folder = Path(inside(FOLDER))
    files = [*folder.glob("histories/*.json"), *folder.glob("*.json")]
    return list(dict.fromkeys(f.stem for f in sorted(files, key=lambda f: -f.lstat().st_mtime_ns)))
