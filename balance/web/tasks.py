"""The longer questions that the page can start: a sweep, `tune`, `price` and `learn`."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, Literal

import pydantic

from balance.analysis.estimates import analyse
from balance.api.pipeline import run_study, study_for
from balance.errors import InputError, unknown
from balance.questions import by_verb
from balance.results import Results
from balance.runs.options import RunOptions
from balance.study.spec import Source
from balance.web import figures
from balance.web.forms import kind_of, rules_of, shown_value, span_of
from balance.web.history import History
from balance.web.jobs import Job
from balance.web.live import PART_SECONDS
from balance.web.studies import code_of, saved_table, source_of, study_of, study_text
from balance.web.versions import Version
from balance.web.workspace import inside, keep_file, plain_name

_SWEEP_POINTS = 7


class Order(pydantic.BaseModel, extra="forbid"):
    """A request for a task. Its tables have a study file's form, and replace the study's own."""

    kind: Literal["sweep", "tune", "price", "learn"]
    version: int
    sweep: dict[str, Any] = pydantic.Field({}, max_length=1)
    targets: dict[str, Any] = {}
    search: dict[str, Any] = {}
    price: dict[str, Any] = {}
    learn: dict[str, Any] = {}
    trials: int | None = pydantic.Field(None, ge=1)


class Task(Job):
    """A job that saves its study, and plays it into a result folder as the command line would.

    The same order for the same version gets the same file and folder, and so goes on from a stop.
    """

    def __init__(
        self, order: Order, history: History, start: Source, on_end: Callable[["Task"], None]
    ) -> None:
        super().__init__()
        self.order, self._code, self._on_end = order, code_of(start), on_end
        verb, version = (
            "run" if order.kind == "sweep" else order.kind,
            history.version(order.version),
        )
        asked = order.model_dump(exclude={"kind", "version", "trials"}, exclude_defaults=True)
        inside("reports")
        study_of(source_of(start, version, {}, **asked), verb)  # a refused order leaves no file
        source = source_of(start, version, {}, partial(saved_table, start.game), **asked)
        name = plain_name(f"{history.name}-v{order.version}-{order.kind}.toml")
        file = keep_file(Path(name), study_text(source))
        self._study = replace(study_for(verb, file, {}), name=file.removesuffix(".toml"))
        self._flags = {flag.name: None for flag in by_verb()[verb].flags}
        self._flags |= order.model_dump(include={"trials"} & self._flags.keys())
        self._outcome: dict[str, Any] = {}
        self._curves: list[figures.Json] = []
        self._games_in_curves = 0

    def work(self) -> None:
        options = RunOptions(default_out=True, progress=self)
        if self.order.kind == "sweep":
            options = replace(options, part_seconds=PART_SECONDS)
        results = run_study(self._study, options, **self._flags)
        assert results.path is not None
        self._outcome = {
            "verdict": figures.verdict(results.document),
            "folder": results.path.as_posix(),
            "suggestion": self._suggestion(results),
            "tried": figures.values_tried(results.manifest),
        }

    def ended(self) -> None:
        self._on_end(self)

    def _suggestion(self, results: Results) -> dict[str, Any] | None:
        if self.order.kind == "learn" and results.path:
            model = (results.path / "learned.npz").as_posix()
            return {"what": "Seat the bot that has learned", "model": model}
        if self.order.kind == "tune":
            return figures.suggestion(results.manifest, results.tuned)
        if pricing := results.manifest.pricing:
            rows = (row for row in results.prices.itertuples() if row.new != row.old)
            changes = {f"{pricing.table}.{row.name}.{pricing.column}": row.new for row in rows}
            return figures.suggestion(results.manifest, changes)
        return figures.remedy(results.decision)

    def record(self) -> dict[str, Any]:
        """Return what was asked, and what has been found so far."""
        store = self.store
        if store and self._study.swept and (games := store.games) != self._games_in_curves:
            self._curves = list(figures.curves(store.manifest, analyse(store)))
            self._games_in_curves = games
        order = self.order.model_dump(exclude_defaults=True)
        found = {"curves": self._curves, "error": self.error, **self._outcome}
        return {"order": order, "code": self._code, **found}


def values_to_sweep(start: Source, version: Version, name: str) -> list[Any]:
    """Return the study's own values for a rule, or else a few playable ones around the present."""
    rules = {info.name: info for info in rules_of(start.game)}
    if not (info := rules.get(name)):
        raise unknown("rule", name, rules)

    def can_be_played(value: Any) -> bool:
        with suppress(InputError):
            return bool(
                study_of(source_of(start, version.with_rule(version.key_of(name), value), {}))
            )
        return False

    values, now = version.keys.get("sweep", {}).get(name), shown_value(info, version)
    values = values or ([False, True] if kind_of(info) == "switch" else list(info.choices))
    if values or not isinstance(now, int | float):
        return list(filter(can_be_played, values))
    low, high = span_of(info, now)
    wanted = (high - low) / (2 * _SWEEP_POINTS)
    step = max(1, round(wanted)) if kind_of(info) == "whole" else float(f"{wanted:.1g}")
    steps = sorted(range(1 - _SWEEP_POINTS, _SWEEP_POINTS), key=abs)
    near = (value for n in steps if low <= (value := round(now + n * step, 9)) <= high)
    return sorted(list(filter(can_be_played, near))[:_SWEEP_POINTS])
