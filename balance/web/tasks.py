"""The longer questions that the page can start: a sweep, `tune`, `price` and `learn`."""

from dataclasses import replace
from pathlib import Path
from typing import Any, Literal

import pydantic

from balance.analysis.estimates import analyse
from balance.api.pipeline import run_study, study_for
from balance.engine.authoring.bots import LEARNED
from balance.questions import by_verb
from balance.results import Results
from balance.runs.options import RunOptions
from balance.runs.single_files import is_replaceable
from balance.study.spec import Source
from balance.system.disk import numbered_names
from balance.web import figures
from balance.web.drafts import Draft
from balance.web.jobs import Job
from balance.web.live import PART_SECONDS
from balance.web.workspace import inside, plain_name, save_study


class Order(pydantic.BaseModel, extra="forbid"):
    """A request for a task. Its tables have a study file's form, and replace the study's own."""

    kind: Literal["sweep", "tune", "price", "learn"]
    sweep: dict[str, Any] = pydantic.Field({}, max_length=1)
    targets: dict[str, Any] = {}
    search: dict[str, Any] = {}
    price: dict[str, Any] = {}
    learn: dict[str, Any] = {}
    trials: int | None = pydantic.Field(None, ge=1)


class Task(Job):
    """A job that saves its study, and plays it into a result folder as the command line would."""

    def __init__(self, order: Order, draft: Draft, start: Source) -> None:
        super().__init__()
        self.kind, self._verb = order.kind, "run" if order.kind == "sweep" else order.kind
        tables = order.model_dump(exclude={"kind", "trials"}, exclude_defaults=True)
        inside("reports")
        source = draft.present(start, **tables)
        names = numbered_names(Path(f"{plain_name(f'{draft.name}-{order.kind}')}.toml"))
        file = save_study(next(filter(is_replaceable, names)).name, source)
        self._study = replace(study_for(self._verb, file, {}), name=file.removesuffix(".toml"))
        self._flags = {flag.name: None for flag in by_verb()[self._verb].flags}
        self._flags |= order.model_dump(include={"trials"} & self._flags.keys())
        self._outcome: dict[str, Any] = {}
        self._curves: list[figures.Json] = []
        self._games_in_curves = 0

    def work(self) -> None:
        options = RunOptions(default_out=True, progress=self)
        if self.kind == "sweep":
            options = replace(options, part_seconds=PART_SECONDS)
        results = run_study(self._study, options, **self._flags)
        assert results.path is not None
        self._outcome = {
            "verdict": figures.verdict(results.document),
            "folder": results.path.as_posix(),
            "suggestion": self._suggestion(results),
        }

    def _suggestion(self, results: Results) -> dict[str, Any] | None:
        """Return the changes to the draft that the task's result suggests."""
        changes: dict[str, Any] = {}
        if self.kind == "learn" and results.path:
            return {"bots": [LEARNED], "model": (results.path / "learned.npz").as_posix()}
        if self.kind == "tune":
            changes = results.tuned
        elif pricing := results.manifest.pricing:
            rows = (row for row in results.prices.itertuples() if row.new != row.old)
            changes = {f"{pricing.table}.{row.name}.{pricing.column}": row.new for row in rows}
        else:
            changes = {name: new for name, (_, new) in results.decision.changes.items()}
        return {"changes": changes} if changes else None

    def shown(self) -> dict[str, Any]:
        # Read the status first, so a finished task has its outcome.
        status, store = self.status(), self.store
        if store and self._study.swept and (games := store.games) != self._games_in_curves:
            self._curves = list(figures.curves(store.manifest, analyse(store)))
            self._games_in_curves = games
        return {"kind": self.kind, "status": status, "curves": self._curves, **self._outcome}
