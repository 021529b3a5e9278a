"""The run behind the page's figures. Its decision waits for the planned number of games."""

import gc
import threading
from collections.abc import Sequence
from dataclasses import replace
from itertools import islice
from typing import Any

from balance.analysis.estimates import analyse
from balance.api.pipeline import run_study
from balance.charts.files import render
from balance.errors import InputError
from balance.report.own_pictures import own_sections
from balance.results import Results
from balance.runs.options import RunOptions
from balance.runs.store import Store
from balance.sections import Picture
from balance.study import Study
from balance.views import CellView, RunView
from balance.web import figures
from balance.web.jobs import Job
from balance.web.plans import Plan

PART_SECONDS = 0.12

_ANOTHER_FAILS = (
    "The baseline or a pin fails, and your version does not. "
    "Make yours the baseline, or remove the pin."
)
_POLL_SECONDS = 0.005
_FEWEST_SHOWN = 50  # deals, unless they take longer than a second


class LiveRun(Job):
    """This plays a plan's comparison, and then the follow-ups of its present version.

    It starts once the runs `before` it have ended, or are busy compiling, which cannot be stopped.
    """

    def __init__(self, plan: Plan, before: Sequence["LiveRun"]) -> None:
        super().__init__()
        self.plan = plan
        self.number: int = before[-1].number + 1 if before else 1
        self.results: Results | None = None  # of the present version, once all is done
        self.against_the_baseline: list[str] = []  # the verdicts on targets that ask for a change
        self._before = list(before)
        self._earlier: Store | None = (before[-1].store or before[-1]._earlier) if before else None
        self._judged: figures.Json = {}  # the decision, and the components with their experiments
        self._judgements = 0
        self._view, self._games_in_view, self._lock = RunView([]), 0, threading.Lock()

    def work(self) -> None:
        try:
            while any(run.is_running and not run.is_compiling for run in self._before):
                self._stopping.wait(_POLL_SECONDS)
                self.heartbeat()
        finally:
            self._before = []
        compared = self._compared()
        if any(target.metric.endswith("_change") for target in self.plan.comparison.targets):
            self.against_the_baseline = figures.relative_goals(compared.decision, self.plan.variant)
        # The scorecard of the study's own bots comes first. The other skills and a remedy follow.
        study = self.plan.own_study()
        results = self._play(replace(study, panel=False, remedy=False))
        if study.panel is not False or study.remedy:
            self._show(results)
            results = self._play(study, results.store)
        self._show(results)
        self.results = results
        gc.collect()  # pictures leave much behind, and now nobody waits

    def _compared(self) -> Results:
        """Play all versions. If a game fails, say whether it is one of the present version."""
        try:
            return self._play(replace(self.plan.comparison, panel=False), report=False)
        except InputError as error:
            if len(self.plan.numbers) == 1:
                raise
            self._play(replace(self.plan.own_study(), panel=False), report=False)
            raise InputError(f"{_ANOTHER_FAILS}\n{error}") from None

    def _play(self, study: Study, earlier: Store | None = None, report: bool = True) -> Results:
        earlier = earlier or self.store or self._earlier
        options = RunOptions(progress=self, earlier=earlier, part_seconds=PART_SECONDS)
        return run_study(study, replace(options, report=report))

    def _show(self, results: Results) -> None:
        verdict = figures.verdict(results.document) | {"relative": self.against_the_baseline}
        judged = figures.components(results.manifest, results.view.main, is_final=True)
        self.heartbeat()
        self._judged = judged | {"verdict": verdict}
        self._judgements += 1

    def opened(self, store: Store) -> None:
        super().opened(store)
        self._earlier = None

    @property
    def revision(self) -> str:
        """A token that changes whenever the result of `shown` does."""
        games, is_final = self.store.games if self.store else 0, self.results is not None
        return f"{self.number}.{games}.{self._judgements}.{is_final}"

    def shown(self) -> dict[str, Any] | None:
        """Return the figures and charts for the page, or None until the present version has any."""
        if self.error or not self.store or not self._has_enough_to_show(self.store):
            return None
        is_final, cells, manifest = self.results is not None, self.cells(), self.store.manifest
        if not (present := next((c for c in cells if c.variant == self.plan.variant), None)):
            return None
        return {
            "version": self.plan.number,
            "code": self.plan.code,
            "variant": self.plan.variant,
            "versions": self.plan.numbers,
            "bots": manifest.line_up,
            "players": present.players,
            "games": present.games,
            "planned": self.plan.comparison.games,
            "key": figures.key_figures(manifest, cells),
            "charts": list(figures.charts(cells)),
            "has_board": bool(self.plan.comparison.game.pictures),
            "verdict": None,
            "is_final": is_final,
            **(self._judged or figures.components(manifest, present, is_final=False)),
        }

    def _has_enough_to_show(self, store: Store) -> bool:
        matchups = (c.matchup for c in store.manifest.cells if c.variant == self.plan.variant)
        deals = sum(part.deals for one in islice(matchups, 1) for part in store.parts_of(one))
        return deals >= _FEWEST_SHOWN or store.is_complete or self.status()["seconds"] > 0

    def board(self) -> tuple[bytes, str] | None:
        """Return the game's own picture of the present version so far, and its caption."""
        cells = [cell for cell in self.cells() if cell.variant == self.plan.variant]
        if not self.store or not cells:
            return None
        manifest = self.store.manifest
        module = None if manifest.game.pictures_of else self.plan.comparison.game.pictures
        blocks = (b for s in own_sections(manifest, RunView(cells), module) for b in s.blocks)
        pictures = sorted(
            (b for b in blocks if isinstance(b, Picture)), key=lambda p: not p.is_wide
        )
        return (render(pictures[0]), pictures[0].caption) if pictures else None

    def cells(self) -> Sequence[CellView]:
        with self._lock:
            if self.store and (games := self.store.games) != self._games_in_view:
                self._view, self._games_in_view = analyse(self.store), games
            return self._view.cells
