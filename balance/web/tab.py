"""One browser tab's history, and all that runs for it."""

import secrets
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from balance.engine.authoring.description import BaseGame
from balance.errors import InputError
from balance.learning.network.model import Model
from balance.learning.network.model_file import read_model
from balance.plugins import blamed_on_plugins
from balance.results import Results
from balance.results.replays import Replay
from balance.study.spec import Source
from balance.system.disk import checksum, checksum_of_file, write_atomically
from balance.tables import DataFile, read_bytes
from balance.web.drops import with_files
from balance.web.edits import BaseEdit
from balance.web.forms import form_of, values_of
from balance.web.history import History, SeatedGame, file_of
from balance.web.live import LiveRun
from balance.web.own_tables import follow_own_tables
from balance.web.plans import plan_of
from balance.web.problems import PLAYED_FILE, in_words, problem_of
from balance.web.seat import Seat
from balance.web.starting import note_as_read, read_again
from balance.web.studies import CHANGED, code_of, saved_table, source_of, study_text
from balance.web.table_store import PageTable
from balance.web.table_views import table_views
from balance.web.tasks import Order, Task
from balance.web.workspace import Workspace, inside, plain_name, save_file
from balance.words import listed


def new_name() -> str:
    return secrets.token_hex(8)


class Tab:
    def __init__(self, name: str, history: History, workspace: Workspace) -> None:
        self.name, self.history, self._workspace = name, history, workspace
        self.runs: list[LiveRun] = []  # the last is the latest; the others are ending
        self.task: Task | None = None
        self.replay: Replay | None = None
        self.seat = Seat(history, self.start, self._keep_seated)
        self.last_seen = time.monotonic()
        self.lock = threading.RLock()
        self._game: BaseGame | None = None  # as it was last read
        self._shown: dict[str, Any] = {}  # what the present step looks like
        self._tables_shown: tuple[object, list[dict[str, Any]]] = None, []
        self._checksum = checksum_of_file(file_of(name))

    def start(self) -> Source:
        """Read the game afresh, so that an edit to a plugin takes effect."""
        return self._workspace.source(self.history.start)

    def described(self) -> dict[str, Any]:
        with self.lock:
            history, step = self.history, self.history.step
            return self._shown | {
                "tab": self.name,
                "start": history.start,
                "name": history.name,
                "version": step.version,
                "baseline": step.baseline,
                "pins": list(step.pins.items()),
                "titles": history.titles,
                "notes": step.notes,
                "undo": None if step.previous is None else step.what,
                "redo": history.steps[history.undone[-1]].what if history.undone else None,
                "run": self.runs[-1].number if self.runs else 0,
            }

    @contextmanager
    def _changing(self, reads_the_study: bool = False) -> Iterator[BaseGame]:
        """Store the history after the block, and then play its present step.

        While a plugin or the study cannot be read, edits go to the game as it last was.
        """
        with self.lock, blamed_on_plugins():
            try:
                start, unread = self.start(), ""
                self._game = start.game
                if reads_the_study:
                    read_again(self.history, start)
            except InputError as error:
                if not self._game:
                    raise
                start, unread = None, str(error)
            yield self._game
            follow_own_tables(self.history, self._game)
            self._store()
            if start:
                self._play(start)
            else:
                self._show(self._game, "", {"text": unread, "controls": [], "table": None})

    def refresh(self) -> None:
        with self._changing(reads_the_study=True):
            pass

    def edit(self, edit: BaseEdit) -> None:
        with self._changing() as game:
            if edit.id not in self.history.edits:
                edit.apply(self.history, game)
                self.history.remember(edit.id)

    def drop(self, files: Sequence[DataFile], aimed_at: str, is_named: bool) -> list[str]:
        """Make a version with these files as its tables, and return the names of those tables."""
        with self._changing() as game:
            history, what = self.history, f"Drop {listed([file.name for file in files])}"
            version, names, notes = with_files(game, history.present, files, aimed_at, is_named)
            history.advance(what, version=history.number_of(version, what), notes=notes)
        return names

    def _store(self) -> None:
        file, content = file_of(self.name), self.history.model_dump_json().encode()
        if checksum_of_file(file) not in ("", self._checksum):  # another server has changed it
            write_atomically(file_of(new_name()), file.read_bytes())
        write_atomically(file, content, durable=True)
        self._checksum = checksum(content)

    def _play(self, start: Source) -> None:
        """Start the present step's run. If it cannot be played, the last run goes on."""
        history = self.history
        try:
            plan = plan_of(start, history)
        except InputError as error:
            problem = problem_of(start, history.present, history.baseline, str(error))
            return self._show(start.game, code_of(start), problem, refusal=str(error))
        last = self.runs[-1] if self.runs else None
        if not last or last.error or not plan.plays_like(last.plan):
            self.stop_playing()
            run = LiveRun(plan, self.runs)
            self.runs = [*(other for other in self.runs if other.is_running), run]
            run.launch()
        setup = next(c.setup for c in plan.comparison.cells if c.variant == plan.variant)
        return self._show(start.game, plan.code, None, [*plan.notices, *setup.notices])

    def _show(
        self,
        game: BaseGame,
        code: str,
        problem: dict[str, Any] | None,
        notices: Sequence[str] = (),
        refusal: str = "",
    ) -> None:
        """Describe the present step. `refusal` is the problem in the study's own words."""
        present = self.history.present
        self._shown = {
            "code": code,
            "form": form_of(game, self.history),
            "values": values_of(game, present),
            "is_changed": not present.has_the_rules_of(self.history.baseline),
            "tables": self._tables(game, refusal, list(notices)),
            "problem": problem,
            "notices": [in_words(game, text) for text in notices if not PLAYED_FILE.match(text)],
        }

    def _tables(self, game: BaseGame, problem: str, notices: list[str]) -> list[dict[str, Any]]:
        """Describe the tables. That takes a while, so a slider's move leaves it as it was."""
        present, baseline = self.history.present, self.history.baseline
        basis = game, present.players, present.tables, baseline.tables, problem, notices
        if basis != self._tables_shown[0]:
            self._tables_shown = basis, table_views(game, present, baseline, problem, notices)
        return self._tables_shown[1]

    def stop_playing(self) -> None:
        for run in self.runs:
            run.cancel()

    def save(self, name: str, may_replace: bool) -> str:
        """Save the baseline as a study, with the present version and the pins as its variants."""
        with self.lock, blamed_on_plugins():
            history, start = self.history, self.start()
            if problem := self._shown["problem"]:
                raise InputError(problem["text"])
            history.name = plain_name(name).removesuffix(".toml") or "study"
            self._store()
            baseline = history.version(self.runs[-1].plan.numbers["baseline"])
            variants = {CHANGED: history.present} if CHANGED in self.runs[-1].plan.numbers else {}
            variants |= {pin: history.version(n) for pin, n in self._playable_pins().items()}
            file_of_table = partial(self._saved_table, start.game)
            source = source_of(
                start, baseline.seated_like(history.present), variants, file_of_table
            )
            path, content = Path(f"{history.name}.toml"), study_text(source)
            held = history.saves.get(checksum_of_file(Path(inside(path.as_posix()))))
            save_file(path, content, may_replace, f"your save of version {held}" if held else "")
            history.saves[checksum(content)] = history.step.version
            if path.as_posix() == history.start:
                note_as_read(history, self.start())
            self._store()
            return path.as_posix()

    def _saved_table(self, game: BaseGame, name: str, table: PageTable) -> str:
        """Save a table under the names of the study and of the first version that had it."""
        versions, stored = enumerate(self.history.versions, 1), table.name
        first = next((number for number, one in versions if stored in one.tables.values()), 1)
        return saved_table(game, name, table, f"{self.history.name}-v{first}-")

    def _playable_pins(self) -> dict[str, int]:
        """Return the pins whose rules are played, under their own names or under another."""
        history = self.history
        played = [history.version(number) for number in self.runs[-1].plan.numbers.values()]
        return {
            name: number
            for name, number in history.step.pins.items()
            if any(
                history.version(number).seated_like(history.present).has_the_rules_of(v)
                for v in played
            )
        }

    @property
    def is_busy(self) -> bool:
        return bool(self.task and self.task.is_running)

    def start_task(self, order: Order) -> None:
        with self.lock, blamed_on_plugins():
            if self.is_busy:
                raise InputError("stop the one that is running first")
            start = self.start()
            try:
                self.task = Task(order, self.history, start, self._keep_record)
            except InputError as error:
                raise InputError(in_words(start.game, str(error))) from None
            self._keep_record(self.task)
            self.task.launch()

    def _keep_record(self, task: Task) -> None:
        record = task.record()
        with self.lock:
            others = [one for one in self.history.tasks if one["order"] != record["order"]]
            self.history.tasks = [*others, record]
            self._store()

    def _keep_seated(self, game: SeatedGame) -> None:
        with self.lock:
            if game != self.history.seated:
                self.history.seated = game
                self._store()

    def task_records(self) -> list[dict[str, Any]]:
        """Return what each task has found, the latest last. One that runs has its status too."""
        task = self.task
        if not task or not (status := task.status())["is_running"]:
            return self.history.tasks
        return [*self.history.tasks[:-1], task.record() | {"status": status}]

    def run_of(self, number: int) -> LiveRun:
        """Return the latest run, if it is still the one that the page has in mind."""
        if not self.runs or self.runs[-1].number != number:
            raise InputError("another version is being played by now")
        return self.runs[-1]

    def pick_replay(self, run: LiveRun, variant: str, game: int | None, pick: str | None) -> Replay:
        if not run.store or not run.store.is_complete:
            raise InputError("wait until the games are played")
        results = Results(run.store, run.plan.start.plugins)
        self.replay = replace(results.replay(game, variant, pick=pick), judge=self._taught(run))
        return self.replay

    def _taught(self, run: LiveRun) -> Model | None:
        """Return the model that was last taught on the page, if its file is still there."""
        suggestions = (record.get("suggestion") or {} for record in reversed(self.history.tasks))
        for path in (Path(one["model"]) for one in suggestions if "model" in one):
            if path.is_file():
                return read_model(read_bytes(Path(inside(str(path)))), run.plan.comparison.game)
        return None
