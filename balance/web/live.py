"""The run behind the page's figures. Its verdicts wait for the planned number of games."""

import gc
import threading
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from balance.analysis.estimates import analyse
from balance.api.pipeline import run_study
from balance.charts.files import render
from balance.decision.scorecard import scorecard
from balance.report.own_pictures import own_sections
from balance.results import Results
from balance.runs.options import RunOptions
from balance.runs.store import Store
from balance.sections import Picture
from balance.study import Study
from balance.study.variants import BASELINE
from balance.views import CellView, RunView
from balance.web import figures
from balance.web.drafts import CHANGED
from balance.web.jobs import Job

PART_SECONDS = 0.12

_POLL_SECONDS = 0.005
_FEWEST_SHOWN = 50  # deals, unless they take longer than a second


class LiveRun(Job):
    """`study` has the changes as a variant. `present` has them as its own rules, if there are any.

    It starts once the runs `before` it have ended, or are busy compiling, which cannot be stopped.
    """

    def __init__(self, study: Study, present: Study | None, before: Sequence["LiveRun"]) -> None:
        super().__init__()
        self.study, self._present = study, present
        self.variant = CHANGED if present else BASELINE
        self.number: int = before[-1].number + 1 if before else 1
        self.results: Results | None = None  # once all is done
        self._before = list(before)
        self._earlier: Store | None = (before[-1].store or before[-1]._earlier) if before else None
        self._verdict: figures.Json | None = None
        self._verdicts = 0  # so far; the panel adds to the first
        self._components: list[figures.Json] | None = None  # with their experiments
        self._view, self._games_in_view, self._lock = RunView([]), 0, threading.Lock()

    def work(self) -> None:
        try:
            while any(run.is_running and not run.is_compiling for run in self._before):
                self._stopping.wait(_POLL_SECONDS)
                self.heartbeat()
        finally:
            self._before = []
        # The first verdict comes from the study's own bots, and the other skills follow.
        results = run_study(
            replace(self.study, panel=False, remedy=False), self._options(self._earlier)
        )
        self._show_verdict(results)
        if self.study.panel is not False:
            study = replace(self.study, remedy=self.study.remedy and not self._present)
            results = run_study(study, self._options(self.store))
            self._show_verdict(results)
        self.results = results
        gc.collect()  # pictures leave much behind, and now nobody waits

    def _show_verdict(self, results: Results) -> None:
        scores = scorecard(results.decision.table, CHANGED) if self._present else None
        verdict = figures.verdict(results.document) | {
            "changed": scores and figures.scorecard(scores)
        }
        self.heartbeat()
        present = results.view.cell(self.variant, results.view.main.players) or results.view.main
        self._components = [*figures.component_charts(results.manifest, present, is_final=True)]
        self._verdict, self._verdicts = verdict, self._verdicts + 1

    def _options(self, earlier: Store | None) -> RunOptions:
        return RunOptions(progress=self, earlier=earlier, part_seconds=PART_SECONDS)

    def opened(self, store: Store) -> None:
        super().opened(store)
        self._earlier = None

    @property
    def revision(self) -> str:
        """A token that changes whenever the result of `shown` does."""
        games, is_final = self.store.games if self.store else 0, self.results is not None
        return f"{self.number}.{games}.{self._verdicts}.{is_final}"

    def shown(self) -> dict[str, Any] | None:
        """Return the figures and charts for the page, or None until the present rules have any."""
        if not self.store or not self._has_enough_to_show(self.store):
            return None
        cells = self._cells()
        if not (present := next((cell for cell in cells if cell.variant == self.variant), None)):
            return None
        manifest = self.store.manifest
        components = self._components or list(
            figures.component_charts(manifest, present, is_final=False)
        )
        return {
            "games": present.games,
            "planned": self.study.games,
            "key": figures.key_figures(manifest, cells),
            "charts": list(figures.charts(cells)),
            "components": components,
            "has_board": bool(self.study.game.pictures),
            "verdict": self._verdict,
            "is_final": self.results is not None,
        }

    def _has_enough_to_show(self, store: Store) -> bool:
        matchup = next(
            cell.matchup for cell in store.manifest.cells if cell.variant == self.variant
        )
        deals = sum(part.deals for part in store.parts_of(matchup))
        return deals >= _FEWEST_SHOWN or store.is_complete or self.status()["seconds"] > 0

    def board(self) -> tuple[bytes, str] | None:
        """The game's own picture of the present rules so far, and its caption."""
        cells = [cell for cell in self._cells() if cell.variant == self.variant]
        if not self.store or not cells:
            return None
        manifest = self.store.manifest
        module = None if manifest.game.pictures_of else self.study.game.pictures
        blocks = (b for s in own_sections(manifest, RunView(cells), module) for b in s.blocks)
        pictures = sorted(
            (b for b in blocks if isinstance(b, Picture)), key=lambda p: not p.is_wide
        )
        return (render(pictures[0]), pictures[0].caption) if pictures else None

    def _cells(self) -> Sequence[CellView]:
        with self._lock:
            if self.store and (games := self.store.games) != self._games_in_view:
                self._view, self._games_in_view = analyse(self.store), games
            return self._view.cells
