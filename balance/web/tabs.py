"""The tabs that are open, and the stored drafts from which one can start."""

import threading
import time
from contextlib import suppress
from itertools import islice
from typing import Any

from balance.errors import InputError
from balance.web.history import History, stored_names
from balance.web.starting import history_of_old, new_history, old_draft
from balance.web.tab import Tab, new_name
from balance.web.workspace import Workspace

_MOST_KEPT = 12  # tabs in memory. Another is taken up again from its stored history
_MOST_LISTED = 40


class Tabs:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace, self._lock = workspace, threading.Lock()
        self._open: dict[str, Tab] = {}

    def open(self, start: str | None, resumed: str | None, copied: str | None) -> Tab:
        """Open the draft `resumed`, a copy of the draft `copied`, or a new one on `start`."""
        with self._lock:
            tab = self._open.get(resumed or "")
            if not tab:
                history = self._history(resumed or copied or "")
                name = resumed if history and resumed else new_name()
                start = start or self._workspace.start or next(iter(self._workspace.games()))
                history = history or new_history(self._workspace.source(start))
                tab = Tab(name, history, self._workspace)
            tab.refresh()
            self._open[tab.name] = tab
            self._forget_the_idle()
            return tab

    def _history(self, name: str) -> History | None:
        if name not in stored_names():
            return None
        if history := History.stored(name):
            return history
        old = old_draft(name)
        return history_of_old(old, self._workspace.source(old.start)) if old else None

    def drafts(self) -> list[dict[str, Any]]:
        """Describe the stored drafts that hold any work, the newest first."""
        return list(islice(filter(None, map(self._about, stored_names())), _MOST_LISTED))

    def _about(self, name: str) -> dict[str, Any] | None:
        if history := History.stored(name):
            about = f"version {history.step.version}, {history.titles[history.step.version - 1]}"
            about += " (still running)" * (name in self._open and self._open[name].is_busy)
            has_work = (
                max(len(history.versions), len(history.steps)) > 1
                or history.tasks
                or history.seated
            )
            return {"name": name, "start": history.start, "about": about} if has_work else None
        old = old_draft(name)
        return {"name": name, "start": old.start, "about": "from balance 0.1"} if old else None

    def latest(self) -> str | None:
        """Return the newest draft that fits the command line, and whose game can be opened."""
        for name in stored_names():
            draft = History.stored(name) or old_draft(name)
            with suppress(InputError):
                if draft and self._workspace.start in (None, draft.start):
                    self._workspace.source(draft.start)
                    return name
        return None

    def get(self, name: str) -> Tab | None:
        if tab := self._open.get(name):
            tab.last_seen = time.monotonic()
        return tab

    def close(self, name: str) -> None:
        """Close a tab, unless it has a sweep or a training to finish. Its draft stays on disk."""
        if (tab := self._open.get(name)) and not tab.is_busy:
            self._open.pop(name, tab).stop_playing()

    def close_all(self) -> None:
        for tab in list(self._open.values()):
            tab.stop_playing()
            if tab.task:
                tab.task.cancel()

    def _forget_the_idle(self) -> None:
        for tab in sorted(self._open.values(), key=lambda tab: tab.last_seen)[:-_MOST_KEPT]:
            self.close(tab.name)
