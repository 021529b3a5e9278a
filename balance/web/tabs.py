"""One browser tab's draft, and all that runs for it."""

import re
import secrets
import threading
import time
from dataclasses import replace
from typing import Any

from balance.errors import InputError, unknown
from balance.plugins import blamed_on_plugins
from balance.questions import by_verb
from balance.results import Results
from balance.results.replays import Replay
from balance.study import Study
from balance.study.cells import resolve
from balance.study.spec import Source
from balance.tables import DataFile
from balance.web.drafts import CHANGED, Draft, store_draft, stored_drafts
from balance.web.forms import form_of, notices_of
from balance.web.live import LiveRun
from balance.web.tasks import Order, Task
from balance.web.workspace import Workspace, keep_upload, save_study

_MOST_KEPT = 12  # tabs in memory. Another is taken up again from its stored draft
_PLACE = re.compile(rf"^(variants\.{CHANGED}|{CHANGED} with \d+ players): ")


def _study(source: Source) -> Study:
    return resolve(source, "run", by_verb()["run"].title)


class Tab:
    def __init__(self, name: str, draft: Draft, workspace: Workspace) -> None:
        self.name, self.draft, self._workspace = name, draft, workspace
        self.runs: list[LiveRun] = []  # the last is the present one; the others are ending
        self.task: Task | None = None
        self.replay: Replay | None = None
        self.last_seen = time.monotonic()
        self._problem, self._form, self._notices = "", dict[str, Any](), list[str]()
        self._lock = threading.RLock()
        self._try_draft()
        if not self._form:  # the user needs the controls to mend an illegal draft
            start = workspace.source(draft.start)
            plain = _study(Draft.of(start).comparison(start))
            self._form = form_of(plain, start, plain.cells[0])

    def described(self) -> dict[str, Any]:
        with self._lock:
            return {
                "tab": self.name,
                "draft": self.draft.model_dump(),
                "form": self._form,
                "problem": self._problem,
                "notices": self._notices,
                "run": self.runs[-1].number if self.runs else 0,
            }

    def change(self, draft: Draft) -> None:
        """Store a changed draft. An illegal one is stored too, but the last legal one plays on."""
        with self._lock:
            self.draft = draft.model_copy(update={"start": self.draft.start})
            store_draft(self.name, self.draft)
            self._try_draft()

    def _try_draft(self) -> None:
        try:
            with blamed_on_plugins():
                self._play(self._workspace.source(self.draft.start))
            self._problem = ""
        except InputError as error:
            self._problem = _PLACE.sub("", str(error))

    def _play(self, start: Source) -> None:
        draft, present = self.draft, None
        study = _study(draft.comparison(start))
        cell = study.cells[1 if draft.changes else 0]
        if draft.changes:
            own = replace(cell, variant=study.cells[0].variant, family=study.cells[0].family)
            present = replace(study, cells=(own,))
        self._form, self._notices = form_of(study, start, cell), list(notices_of(cell))
        self.stop_playing()
        run = LiveRun(study, present, self.runs)
        self.runs = [*(other for other in self.runs if other.is_running), run]
        run.launch()

    def stop_playing(self) -> None:
        for run in self.runs:
            run.cancel()

    def take_file(self, parameter: str, name: str, content: bytes) -> None:
        """Replace a table, and any edits to it, with a file.

        The game adds what it needs to play.
        """
        with self._lock:
            draft, start = self.draft, self._workspace.source(self.draft.start)
            files = [n for n, info in start.game.parameters.described().items() if info.is_file]
            if parameter not in files:
                raise unknown("table", parameter, files)
            kept = {
                key: value
                for key, value in draft.changes.items()
                if key not in draft.completed and not key.startswith(f"{parameter}.")
            }
            changes = kept | {parameter: keep_upload(name, content)}
            draft = draft.model_copy(update={"changes": changes})
            added, notices = _completion(draft, start)
            self.change(
                draft.model_copy(update={"changes": changes | added, "completed": [*added]})
            )
            self._notices += notices

    def save(self, name: str) -> str:
        with self._lock:
            if self._problem:
                raise InputError(self._problem)
            return save_study(name, self.draft.comparison(self._workspace.source(self.draft.start)))

    def start_task(self, order: Order) -> None:
        with self._lock, blamed_on_plugins():
            if self.task and self.task.is_running:
                raise InputError("stop the one that is running first")
            self.task = Task(order, self.draft, self._workspace.source(self.draft.start))
            self.task.launch()

    def final_results(self) -> Results:
        if not self.runs or not (results := self.runs[-1].results):
            raise InputError("wait for the answer first")
        return results

    def pick_replay(self, game: int | None, pick: str | None) -> Replay:
        run = self.runs[-1] if self.runs else None
        if not run or not run.store or not run.store.is_complete:
            raise InputError("wait until the games are played")
        self.replay = Results(run.store, run.study.source.plugins).replay(
            game, run.variant, pick=pick
        )
        return self.replay


def _completion(draft: Draft, start: Source) -> tuple[dict[str, Any], list[str]]:
    """Return what the game must add to play a file, such as tickets for a map without any.

    A fault in the file is left for the study to name.
    """
    game = start.game
    try:
        parameters = game.parameters.resolve(draft.present(start).keys["rules"])
        added, notices = game.complete(parameters) if game.complete else ({}, [])
    except InputError:
        return {}, []
    files = {key: file for key, file in added.items() if isinstance(file, DataFile)}
    return added | {key: keep_upload(f.name, f.content) for key, f in files.items()}, notices


class Tabs:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace, self._lock = workspace, threading.Lock()
        self._open: dict[str, Tab] = {}

    def open(self, start: str | None, resumed: str | None, copied: str | None) -> Tab:
        """Open the tab `resumed`, a new tab on `start`, or a copy of another tab.

        With none of these it copies the latest edits that fit the command line.
        """
        with self._lock:
            if resumed in self._open:
                return self._open[resumed]
            drafts = stored_drafts() | {name: tab.draft for name, tab in self._open.items()}
            name = resumed if resumed in drafts else secrets.token_hex(8)
            draft = drafts.get(resumed or copied or "")
            if not draft and not start:
                start = self._workspace.start
                fitting = (d for d in stored_drafts().values() if start in (None, d.start))
                draft = next(filter(self._can_open, fitting), None)
            if not draft:
                draft = Draft.of(
                    self._workspace.source(start or next(iter(self._workspace.games())))
                )
            tab = self._open[name] = Tab(name, draft, self._workspace)
            self._forget_the_idle()
            return tab

    def _can_open(self, draft: Draft) -> bool:
        try:
            return bool(self._workspace.source(draft.start))
        except InputError:
            return False

    def get(self, name: str) -> Tab | None:
        if tab := self._open.get(name):
            tab.last_seen = time.monotonic()
        return tab

    def close(self, name: str) -> None:
        """Close a tab. Its draft stays on disk."""
        if tab := self._open.pop(name, None):
            tab.stop_playing()
            if tab.task:
                tab.task.cancel()

    def close_all(self) -> None:
        for name in list(self._open):
            self.close(name)

    def _forget_the_idle(self) -> None:
        idle = [tab for tab in self._open.values() if not (tab.task and tab.task.is_running)]
        for tab in sorted(idle, key=lambda tab: tab.last_seen)[:-_MOST_KEPT]:
            self.close(tab.name)
