"""Progress, tables and findings in a terminal. Users' text is never read as markup."""

import time
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click
from rich import box
from rich import progress as bars
from rich.console import Console
from rich.table import Table
from rich.text import Text

from balance.report.document import Document
from balance.report.first_figures import first_figures
from balance.runs.progress import Progress
from balance.runs.store import Store
from balance.sections import ReportTable, Section
from balance.system.pace import Pace
from balance.words import counted, duration

if TYPE_CHECKING:
    import pandas as pd

    from balance.results import Results

_SECONDS_BETWEEN_LINES = 5.0
_PIPE_WIDTH = 200


def console(stderr: bool = False) -> Console:
    plain = Console(stderr=stderr, markup=False, highlight=False, emoji=False)
    if not plain.is_terminal:
        plain.width = _PIPE_WIDTH
    return plain


def show_table(
    title: str, columns: Sequence[str], rows: Sequence[Sequence[str]], stderr: bool = False
) -> None:
    table = Table(
        box=box.SIMPLE_HEAD, title=Text(title, "bold"), title_justify="left", pad_edge=False
    )
    for index, column in enumerate(columns):
        table.add_column(
            Text(column), style="cyan" if index == 0 else "", overflow="fold", no_wrap=not index
        )
    for row in rows:
        table.add_row(*map(Text, row))
    console(stderr).print(table)


def show_sections(sections: Sequence[Section], stderr: bool = False) -> None:
    """Print the sections' tables, except those that a report folds away."""
    for section in sections:
        tables = [b for b in section.blocks if isinstance(b, ReportTable) and not b.folded]
        for index, table in enumerate(tables):
            show_table(section.title if index == 0 else "", table.columns, table.text_rows, stderr)


def show_json(table: "pd.DataFrame") -> None:
    click.echo(table.to_json(orient="records", double_precision=15))


def show_findings(title: str, findings: Sequence[str]) -> None:
    out = console()
    out.print(Text(f"\n{title}", "bold"))
    if not out.is_terminal:
        click.echo("".join(f"- {finding}\n" for finding in findings))
        return
    grid = Table.grid(padding=(0, 1))
    for finding in findings:
        grid.add_row(Text("•", "cyan"), Text(finding))
    out.print(grid, "")


def show_opening(document: Document, details: bool = False) -> None:
    """Print the report's first page. The answer comes last, where the eye is at the end."""
    if details:
        show_findings(
            "Findings", [f.text for f in (*document.warnings, *document.leading, *document.further)]
        )
    if rows := [[score.topic, score.grade, score.text] for score in document.scorecard]:
        show_table("Scorecard of the present rules", ["Topic", "Verdict", "Why"], rows)
    if document.options:
        show_table("Options", document.options.columns, document.options.text_rows)
    console().print(Text(document.title, "bold"))
    console().print(Text(" ".join(document.answer)), soft_wrap=not console().is_terminal)
    click.echo()


def show_results(
    results: "Results", as_json: bool, quiet: bool, report: Path | None, details: bool = False
) -> None:
    if as_json:
        show_json(results.summary)
    elif not quiet and results.path:
        show_opening(results.document, details)
        click.echo(f"Report: {report}" if report else f"Results: {results.path}")


def progress_display(quiet: bool) -> Progress:
    if quiet:
        return Progress()
    return ProgressBar() if console(stderr=True).is_terminal else ProgressLines()


class ProgressLines(Progress):
    """Shows progress as plain lines on standard error, which suits log files."""

    def __init__(self) -> None:
        self._games = self._done = 0
        self._began = self._last_line = 0.0
        self._pace = Pace(0)
        self._unshown: Store | None = None  # the main run, until some of its figures are shown

    def notice(self, text: str) -> None:
        click.echo(text, err=True)

    def compiling(self, title: str) -> None:
        self.notice(f"Compiling {title}. This takes a while, once; later runs start at once.")

    def opened(self, store: Store) -> None:
        self._unshown = store

    def played(self, store: Store) -> None:
        self._unshown = None
        if store.new_games:
            self._show_figures(store)

    def _show_figures(self, store: Store) -> bool:
        lines = first_figures(store)
        for line in lines:
            self.notice(line)
        return bool(lines)

    def _show_figures_of_a_long_run(self) -> None:
        is_long = time.monotonic() - self._began >= _SECONDS_BETWEEN_LINES
        is_early = self._done < self._games / 2  # otherwise those of all games will soon follow
        if self._unshown and is_long and is_early and self._show_figures(self._unshown):
            self._unshown = None

    def start(self, games: int, stored: int, workers: int) -> None:
        self._games, self._done, self._pace = games, 0, Pace(games)
        self._began = self._last_line = time.monotonic()
        if stored:
            self.notice(f"Keeping the {counted(stored, 'game')} already stored.")
        if games:
            self.notice(f"Playing {counted(games, 'game')} on {counted(workers, 'thread')}.")

    def advance(self, games: int) -> None:
        self._done, now, left = games, time.monotonic(), self._time_left(games)
        if 0 < games < self._games and now - self._last_line >= _SECONDS_BETWEEN_LINES:
            self._last_line = now
            self.notice(f"{games:,} of {self._games:,} games ({games / self._games:.0%}){left}")
        self._show_figures_of_a_long_run()

    def _time_left(self, games: int) -> str:
        """Return the time left as the end of a progress line, or "" while it is unknown."""
        seconds = self._pace.seconds_left(games)
        return "" if seconds is None else f", {duration(seconds)} left"

    def searched(self, candidates: int, done: float) -> None:
        if candidates == 1 or time.monotonic() - self._last_line >= _SECONDS_BETWEEN_LINES:
            self._last_line = time.monotonic()
            self.notice(
                f"Searching: {counted(candidates, 'candidate')} tried, {done:.0%} of the budget"
            )

    def stop(self) -> None:
        if self._done:
            seconds = max(time.monotonic() - self._began, 1e-3)
            rate = self._done / seconds
            speed = f"{rate:,.0f} a second" if rate >= 10 else f"{rate:.2g} a second"
            self.notice(f"Played {counted(self._done, 'game')} in {duration(seconds)} ({speed}).")


class ProgressBar(ProgressLines):
    def __init__(self) -> None:
        super().__init__()
        self._bar = bars.Progress(
            bars.BarColumn(),
            bars.TaskProgressColumn(),
            bars.TextColumn("{task.description}"),
            console=console(stderr=True),
            transient=True,
        )
        self._task = self._bar.add_task("")

    def notice(self, text: str) -> None:
        self._bar.console.print(Text(text))

    def start(self, games: int, stored: int, workers: int) -> None:
        super().start(games, stored, workers)
        self._bar.reset(self._task, total=games)
        self._bar.start()

    def advance(self, games: int) -> None:
        self._done = games
        description = counted(games, "game") + self._time_left(games)
        self._bar.update(self._task, completed=games, description=description)
        self._show_figures_of_a_long_run()

    def searched(self, candidates: int, done: float) -> None:
        self._bar.update(
            self._task, total=1, completed=done, description=counted(candidates, "candidate")
        )
        self._bar.start()

    def trained(self, games: int, done: float) -> None:
        self._bar.update(self._task, total=1, completed=done, description=counted(games, "game"))
        self._bar.start()

    def stop(self) -> None:
        self._bar.stop()
        super().stop()
