"""The present rules, played as a report would play them. A search takes its goals from this."""

from collections.abc import Sequence
from dataclasses import dataclass

from balance.analysis.decided import DECIDED
from balance.analysis.estimates import analyse
from balance.analysis.side_runs import with_side_runs
from balance.decision.choosing import problems_in
from balance.decision.goals import COMPONENTS, ROLES, Gauge, gauges_of
from balance.decision.table import Row, Table
from balance.decision.tabulating import table_of
from balance.experiments.rollouts import add_rollouts
from balance.experiments.side_runs import play_panel
from balance.runs.describing import describe_study
from balance.runs.manifest import Manifest
from balance.runs.options import RunOptions
from balance.runs.running import play_missing
from balance.runs.store import Store
from balance.study import Study
from balance.views import RunView


@dataclass(frozen=True)
class Present:
    manifest: Manifest
    view: RunView
    table: Table
    gauges: Sequence[Gauge]
    problems: Sequence[Row]  # those that the search is to mend, with the worst first

    def is_at_stake(self, row: Row) -> bool:
        """Say whether the search strives for this row's goal. Any other is only not to break."""
        return row.goal.is_target or any(row.goal == other.goal for other in self.problems)

    @property
    def rows(self) -> list[Row]:
        """The rows that a candidate answers to.

        Another skill plays every candidate only if it has a problem, or if a goal is for it alone.
        """
        table = self.table
        rows = [r for r in table.counted(table.baseline.name) if r.verdict != "not tested"]
        skills = {row.skill for row in (*self.problems, *filter(table.is_required, rows))}
        return [row for row in rows if row.skill in skills]

    @property
    def other_skills(self) -> set[str]:
        return {row.skill for row in self.rows} - {self.table.own_skill}

    @property
    def needs_rollouts(self) -> bool:
        return any(row.goal.name.startswith(DECIDED) for row in self.rows if self.is_at_stake(row))


def play_present(study: Study, options: RunOptions) -> Present:
    options.progress.notice("Playing the present rules.")
    store, options = Store(describe_study(study)), options.muted
    play_missing(study, store, options)
    if any(target.metric.startswith(DECIDED) for target in study.targets):
        add_rollouts(study, store, options)
    if _has_a_panel(study):
        play_panel(store, study.cells, study.games, (), options)
    view = with_side_runs(store, analyse(store))
    table = table_of(store.manifest, view)
    problems = problems_in(table)
    if study.targets:
        problems = [row for row in problems if row.goal.is_target]
    elif not study.space:  # the game's levers are no cure for these, but `price` is
        problems = [row for row in problems if row.goal.topic not in (COMPONENTS, ROLES)]
    return Present(store.manifest, view, table, gauges_of(store.manifest, view), problems)


def _has_a_panel(study: Study) -> bool:
    return study.panel is not False
