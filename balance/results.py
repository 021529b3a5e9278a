"""The results of a run, as pandas tables, findings, a report and replays."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from html import escape
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from balance.analysis.estimates import analyse, summary_table
from balance.errors import InputError, unknown
from balance.plugins import blamed_on_plugins, game_with
from balance.questions import all_questions
from balance.replays import Replay
from balance.report.data import FINDINGS, findings_frame, findings_json
from balance.runs.manifest import CellInfo, Manifest, shown
from balance.runs.progress import Progress
from balance.runs.replaying import replay
from balance.runs.store import Folder, Store
from balance.sections import Document
from balance.study.flags import flag_value
from balance.study.spec import read_plugins
from balance.tables import DataFile
from balance.views import RunView
from balance.words import listed

_OWN_COLUMNS = {
    "games": ("game", "deal", "finished", "end"),
    "seats": ("game", "deal", "seat", "bot", "score", "win", "rank"),
}


class Results:
    """Tables are read on first use. `read` and `parts` serve runs too large for memory.

    Each question adds its own, such as `verdicts` and `tournament`.
    """

    def __init__(self, store: Store, plugins: Sequence[DataFile] = ()) -> None:
        self.store = store
        self._plugins = plugins  # that the user named, so they may run

    @property
    def manifest(self) -> Manifest:
        return self.store.manifest

    @property
    def path(self) -> Path | None:
        """The result folder, or None for a run in memory."""
        return self.store.path

    @property
    def complete(self) -> bool:
        return self.store.is_complete

    @cached_property
    def games(self) -> pd.DataFrame:
        """A row per game."""
        return self.read("games")

    @cached_property
    def seats(self) -> pd.DataFrame:
        """A row per game and seat."""
        return self.read("seats")

    @cached_property
    def summary(self) -> pd.DataFrame:
        """A row per estimate, with its 95% interval and its count."""
        return summary_table(self.view)

    @property
    def findings(self) -> list[str]:
        """The report's opening sentences, by falling importance."""
        return list(self.document.findings)

    @property
    def findings_table(self) -> pd.DataFrame:
        """The same as data: a row for each, with its metric, cell, estimate and verdict."""
        return findings_frame(self.document)

    if TYPE_CHECKING:  # the questions' tables, which are added below

        def __getattr__(self, name: str) -> Any: ...

    @cached_property
    def view(self) -> RunView:
        with self.store.reading():
            return analyse(self.store)

    @cached_property
    def document(self) -> Document:
        from balance.report.composing import compose

        pictures = None
        if self._plugins and not self.manifest.game.pictures_of:
            pictures = game_with(self.manifest.game.name, self._plugins).pictures
        with self.store.reading():
            return compose(self.store, self.view, pictures)

    def read(
        self,
        table: str,
        columns: Sequence[str] | None = None,
        variant: str | None = None,
        players: int | None = None,
    ) -> pd.DataFrame:
        """Some columns of "games" or "seats", for all cells or some."""
        with self.store.reading():
            frames = list(self.parts(table, columns, variant, players))
        if not frames:
            return pd.DataFrame(columns=self._columns(table, columns))
        return pd.concat(frames, ignore_index=True)

    def parts(
        self,
        table: str,
        columns: Sequence[str] | None = None,
        variant: str | None = None,
        players: int | None = None,
    ) -> Iterator[pd.DataFrame]:
        """The same as `read`, in pieces of at most some tens of thousands of games."""
        wanted, cells = self._columns(table, columns), self._cells(variant, players)
        labels = self._labels(table)
        return (
            self._frame(
                cell, self.store.read(part, table, self._stored(table, wanted)), wanted, labels
            )
            for cell in cells
            for part in self.store.parts_of(cell.play)
        )

    def report(self, folder: str | Path | None = None) -> Path:
        """Write the report and the summary, by default into the result folder.

        Returns the path of the HTML page.
        """
        from balance.report.writing import FIGURES, report_files

        if folder is None and self.path is None:
            raise InputError("these results are in memory, so name a folder for the report")
        with self.store.reading():
            files = self._data_files() | report_files(self.document)
        target = self._folder(folder)
        target.remove(FIGURES)
        target.write(files)
        return target.path / "report.html"

    def save_summary(self) -> None:
        """Write `summary.csv` and `findings.json`, and remove any report, as it is out of date."""
        from balance.report.writing import FIGURES

        folder = self._folder(None)
        folder.remove(FIGURES, "report.html", "report.md")
        folder.write(self._data_files())

    def write(self, name: str, content: bytes) -> None:
        """Add a file to the result folder, so that `overwrite` knows it."""
        self._folder(None).write({name: content})

    def replay(
        self,
        game: int,
        variant: str | None = None,
        players: int | None = None,
        progress: Progress | None = None,
        plugins: Sequence[str | Path] = (),
    ) -> Replay:
        """Play a stored game again. It must come out as stored, so it needs the same code.

        Loaded results of a run with plugins need them named again.
        """
        cells = self._cells(variant or self.manifest.cells[0].variant, players)
        if len(cells) > 1:
            counts = listed([str(cell.players) for cell in cells], "or")
            raise InputError(f"say which player count is meant: {counts}")
        seatings = self.manifest.plays[cells[0].play].seatings
        files, progress = read_plugins(plugins) or self._plugins, progress or Progress()
        with blamed_on_plugins():
            story = replay(self.store, cells[0], game, progress, files)
        bots, number = seatings[game % len(seatings)], self.manifest.cells.index(cells[0])
        return Replay(story, bots, number, self.store, progress)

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
            f"<p>{escape(document.subtitle)}</p><ul>{items}</ul></div>"
        )

    def _data_files(self) -> dict[str, bytes]:
        from balance.report.writing import csv_bytes

        return {"summary.csv": csv_bytes(self.summary), FINDINGS: findings_json(self.document)}

    def _folder(self, path: str | Path | None) -> Folder:
        if path is None and isinstance(self.store, Folder):
            return self.store
        return Folder(Path(path or ""), self.manifest)

    def _cells(self, variant: str | None, players: int | None) -> list[CellInfo]:
        cells = self.manifest.cells
        if variant is not None and all(cell.variant != variant for cell in cells):
            raise unknown("variant", variant, {cell.variant: None for cell in cells})
        if players is not None and all(cell.players != players for cell in cells):
            counts = listed([str(count) for count in sorted({cell.players for cell in cells})])
            raise InputError(f"the run has no games of {players} players, only of {counts}")
        return [c for c in cells if variant in (None, c.variant) and players in (None, c.players)]

    def _swept(self, table: str) -> dict[str, str]:
        """The swept parameters by column. One that is named like a measure gets a prefix."""
        taken = {"variant", "players", *self._stored(table)}
        names = self.manifest.swept if table == "games" else []
        return {f"rules.{name}" if name in taken else name: name for name in names}

    def _stored(self, table: str, wanted: Sequence[str] | None = None) -> list[str]:
        measures = (measure.name for measure in self.manifest.game.measures_of(table))
        stored = list(dict.fromkeys([*_OWN_COLUMNS[table], *measures]))
        return stored if wanted is None else [name for name in stored if name in wanted] or ["game"]

    def _columns(self, table: str, wanted: Sequence[str] | None) -> list[str]:
        if table not in _OWN_COLUMNS:
            raise unknown("table", table, _OWN_COLUMNS)
        stored = self._stored(table)
        engine = stored.index("rounds") + 1 if table == "games" else len(stored)
        columns = ["variant", "players", *stored[:engine], *self._swept(table), *stored[engine:]]
        wanted = [wanted] if isinstance(wanted, str) else wanted
        for name in wanted or ():
            if name not in columns:
                raise unknown("column", name, columns)
        return list(wanted or columns)

    def _labels(self, table: str) -> dict[str, list[str]]:
        """The categories of each text column, alike in every part."""
        manifest = self.manifest
        return {
            "variant": list(dict.fromkeys(cell.variant for cell in manifest.cells)),
            "bot": list(manifest.bots),
            "end": [*manifest.game.endings, "capped"],
            **{m.name: m.labels for m in manifest.game.measures_of(table) if m.labels},
        }

    def _frame(
        self, cell: CellInfo, part: Any, columns: list[str], labels: dict[str, list[str]]
    ) -> pd.DataFrame:
        frame = part.to_pandas()
        codes = np.full(len(frame), labels["variant"].index(cell.variant))
        frame["variant"] = pd.Categorical.from_codes(codes, labels["variant"])
        frame["players"] = np.int32(cell.players)
        for column, name in self._swept("games").items():
            if column in columns and column not in frame:
                value = shown(cell.parameters[name])
                frame[column] = flag_value(value) if isinstance(value, list) else value
        for name in labels.keys() & set(frame.columns):
            frame[name] = frame[name].cat.set_categories(labels[name])
        return frame[columns]


def _property_of(table: Callable[[Store, RunView], Any]) -> property:
    return property(lambda results: table(results.store, results.view))


for _question in all_questions():
    for _name, _table in _question.tables.items():
        setattr(Results, _name, _property_of(_table))
