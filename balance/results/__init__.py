"""The results of a run, as pandas tables, findings, a report and replays."""

from collections.abc import Callable, Sequence
from functools import cached_property
from html import escape
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd

from balance.analysis import asking
from balance.analysis.estimates import analyse, summary_table
from balance.analysis.minutes import minutes_per_turn
from balance.analysis.picks import picked
from balance.analysis.side_runs import panel_table, with_side_runs
from balance.decision.choosing import Decision
from balance.errors import InputError
from balance.plugins import blamed_on_plugins, game_with
from balance.questions import all_questions
from balance.report.csv_files import summary_csv
from balance.report.data import findings_frame, findings_json, options_frame, scorecard_frame
from balance.report.document import Document
from balance.results.replays import Replay
from balance.results.rows import ResultRows
from balance.runs.claiming import report_folder
from balance.runs.layout import FINDINGS, PAGE, REPORT_FILES, SUMMARY, WORKBOOK
from balance.runs.manifest import CellInfo
from balance.runs.output import OutputFolder
from balance.runs.progress import Progress
from balance.runs.replaying import replay
from balance.runs.single_files import write_single_file
from balance.runs.store import Folder, Store
from balance.study.spec import Given, read_plugins
from balance.system.disk import Content
from balance.tables import DataFile
from balance.views import RunView
from balance.words import counted, listed


class Results(ResultRows):
    """A finished run. Reading it never plays a game, apart from a replay.

    Each question adds its own tables, such as `verdicts` and `tournament`."""

    def __init__(
        self, store: Store, plugins: Sequence[DataFile] = (), view: RunView | None = None
    ) -> None:
        """`view` gives the store's estimates if they are known already."""
        super().__init__(store)
        self._plugins = plugins  # the user named these, so they may run
        self._view = view

    @property
    def path(self) -> Path | None:
        """The result folder, or None for a run in memory."""
        return self.store.path

    @property
    def complete(self) -> bool:
        return self.store.is_complete

    @cached_property
    def summary(self) -> pd.DataFrame:
        """A row per estimate, with its 95% interval and its count."""
        return summary_table(self.view)

    @property
    def answer(self) -> str:
        """The report's opening: the verdict, what we suggest, and how far that can be trusted."""
        return " ".join(self.document.answer)

    @property
    def decision(self) -> Decision:
        """Whether to keep or change the rules, with the suggestion, its changes and its costs."""
        if self.document.decision is None:
            raise InputError("the run has no games yet, so nothing can be decided")
        return self.document.decision

    @property
    def options(self) -> pd.DataFrame:
        """A row for each variant, player count, goal and skill, with its figure and verdict.

        Beside the targets, the goals are `seat_gap`, `success`, `unfinished`, `long_games`,
        `end.NAME`, `commonest_ending`, `equal_scores`, `role_gap`, `TABLE_effect` and
        `decided.50%`.
        """
        return options_frame(self.document.decision)

    @property
    def scorecard(self) -> pd.DataFrame:
        """A row for each topic: fine, a problem, undecided or not tested."""
        return scorecard_frame(self.document)

    @property
    def panel(self) -> pd.DataFrame:
        """The summary's rows for each kind of player, whose name is in `table`."""
        return panel_table(self.view)

    @property
    def findings(self) -> list[str]:
        """The report's findings, by falling importance."""
        return list(self.document.findings)

    @property
    def findings_table(self) -> pd.DataFrame:
        """The findings as a table: a row for each, with its metric, cell, estimate and verdict."""
        return findings_frame(self.document)

    if TYPE_CHECKING:  # the questions' tables, which are added below

        def __getattr__(self, name: str) -> Any: ...

    @cached_property
    def view(self) -> RunView:
        with self.store.reading():
            return self._view or with_side_runs(self.store, analyse(self.store))

    @cached_property
    def document(self) -> Document:
        from balance.report.composing import compose

        pictures = None
        if self._plugins and not self.manifest.game.pictures_of:
            pictures = game_with(self.manifest.game.name, self._plugins).pictures
        with self.store.reading():
            return compose(self.store, self.view, pictures)

    def estimate(
        self, measure: str, by: str | Sequence[str] = (), where: str | Sequence[str] = ()
    ) -> pd.DataFrame:
        """A measure's mean or share with its 95% interval, in each cell and for each group.

        `by` names measures to group by, such as "seat" or "dealt_tickets". `where` is a condition
        such as "rounds > 30 and end = trains", or several that must all hold.
        """
        by, where = ([one] if isinstance(one, str) else list(one or ()) for one in (by, where))
        with self.store.reading():
            return asking.estimate(self.store, measure, by, where, self._minutes_per_turn())

    def _minutes_per_turn(self) -> float | None:
        is_taken_from_playtests = self.manifest.playtests and not self.manifest.minutes_per_turn
        return minutes_per_turn(
            self.manifest, self.view if is_taken_from_playtests else RunView([])
        )

    def to_excel(self, path: str | Path | None = None) -> Path:
        """Write the answer and the tables as a workbook, by default into the result folder."""
        if path is not None and not (self.path and _is_same(Path(path), self.path / WORKBOOK)):
            write_single_file(Path(path), self.workbook())
            return Path(path)
        if not isinstance(self.store, Folder):
            raise InputError("these results are in memory, so name a file for the workbook")
        self.store.write({WORKBOOK: self.workbook()})
        return self.store.path / WORKBOOK

    def workbook(self) -> bytes:
        """What `to_excel` writes."""
        from balance.report.workbook import workbook_bytes

        return workbook_bytes([(self.document, self.tables())])

    def tables(self) -> dict[str, pd.DataFrame]:
        """Return all the tables that hold estimates and are not empty, by name."""
        found = {"summary": self.summary, "panel": panel_table(self.view)}
        for name in (name for question in all_questions() for name in question.tables):
            try:
                table = getattr(self, name)
            except InputError:  # its question was not asked
                continue
            if isinstance(table, pd.DataFrame):
                found[name] = table
            elif hasattr(table, "_asdict"):
                found |= {f"{name} {part}": frame for part, frame in table._asdict().items()}
        return {name: table for name, table in found.items() if len(table)}

    def report(
        self, folder: str | Path | None = None, *, xlsx: bool = False, overwrite: bool = False
    ) -> Path:
        """Write the report and the summary, by default into the result folder.

        Returns the path of the HTML page. A folder that holds the report on another run needs
        `overwrite`, and one that holds another run's games is refused.
        """
        from balance.report.writing import report_files

        target: Folder | OutputFolder
        if folder is not None and not (self.path and _is_same(Path(folder), self.path)):
            target = report_folder([self.store], Path(folder), "", overwrite)
        elif isinstance(self.store, Folder):
            target = self.store
        else:
            raise InputError("these results are in memory, so name a folder for the report")
        with self.store.reading():
            files = self._data_files() | report_files(self.document)
        target.write(files | ({WORKBOOK: self.workbook()} if xlsx else {}), outdated=REPORT_FILES)
        return target.path / PAGE

    def save_summary(self) -> None:
        """Write `summary.csv` and `findings.json`, and remove any report, as it is out of date."""
        assert isinstance(self.store, Folder)
        self.store.write(self._data_files(), outdated=REPORT_FILES)

    def replay(
        self,
        game: int | None = None,
        variant: str | None = None,
        players: int | None = None,
        progress: Progress | None = None,
        plugins: Sequence[Given] = (),
        *,
        pick: str | None = None,
        where: str | Sequence[str] = (),
    ) -> Replay:
        """Play a stored game again. It must come out as stored, so it needs the same code.

        In place of its number, `pick` takes "closest", "longest", "shortest", "comeback" or
        "capped", among the games that meet `where`, as in `estimate`.

        Loaded results of a run with plugins need them named again.
        """
        cells = self._cells(variant or self.manifest.cells[0].variant, players)
        if len(cells) > 1:
            counts = listed([str(cell.players) for cell in cells], "or")
            raise InputError(f"say which player count is meant: {counts}")
        if game is not None and (pick or where):
            raise InputError("name a game or let one be picked, but not both")
        if game is None:
            game = self._picked(cells[0], pick or "", [where] if isinstance(where, str) else where)
        seatings = self.manifest.matchups[cells[0].matchup].seatings
        files, progress = read_plugins(plugins) or self._plugins, progress or Progress()
        with blamed_on_plugins():
            story = replay(self.store, cells[0], game, progress, files)
        bots, number = seatings[game % len(seatings)], self.manifest.cells.index(cells[0])
        return Replay(story, bots, number, self.store, progress, game)

    def _picked(self, cell: CellInfo, pick: str, where: Sequence[str]) -> int:
        with self.store.reading():
            row = picked(self.store, cell, pick, where)
        if row is None:
            wanted = listed([f"'{text}'" for text in (pick, *where) if text])
            place = f"{cell.variant} with {counted(cell.players, 'player')}"
            raise InputError(f"no stored game of {place} fits {wanted or 'anything'}")
        return int(row["game"])

    def __repr__(self) -> str:
        place = f"in {self.path}" if self.path else "in memory"
        return f"<Results of {self.store.games:,} games of {self.manifest.game.title}, {place}>"

    def _repr_html_(self) -> str:
        document = self.document
        items = "".join(
            f"<li>{escape(text)}</li>" for text in (*document.findings, *document.notices)
        )
        return (
            f'<div class="tex2jax_ignore mathjax_ignore"><h3>{escape(document.title)}</h3>'
            f"<p>{escape(document.subtitle)}</p><p>{escape(self.answer)}</p><ul>{items}</ul></div>"
        )

    def _data_files(self) -> dict[str, Content]:
        return {SUMMARY: summary_csv(self.view), FINDINGS: findings_json(self.document)}


def _is_same(one: Path, other: Path) -> bool:
    return one.resolve() == other.resolve()


def _property_of(name: str, table: Callable[[Store, RunView], Any]) -> property:
    return property(lambda results: table(results.store, results.view))


for _question in all_questions():
    for _name, _table in _question.tables.items():
        setattr(Results, _name, _property_of(_name, _table))
