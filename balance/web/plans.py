"""What is played for a step: the present version, beside the baseline and the pins."""

from dataclasses import dataclass, field, replace
from typing import Any

from balance.errors import InputError
from balance.plain.definition import PlainGame
from balance.study import Study
from balance.study.spec import Source
from balance.study.targets import without_changes
from balance.study.variants import BASELINE
from balance.tables.columns import number_in
from balance.tables.reader import Layout
from balance.web import table_store as tables
from balance.web.history import History
from balance.web.problems import in_words
from balance.web.studies import CHANGED, FileOf, code_of, source_of, study_of
from balance.web.versions import Version
from balance.words import listed


@dataclass(frozen=True)
class Plan:
    start: Source
    code: str
    number: int  # the present version's
    version: Version
    numbers: dict[str, int]  # the version behind each variant, with the baseline first
    comparison: Study
    notices: list[str] = field(default_factory=list)

    @property
    def variant(self) -> str:
        """The present version's name in the comparison."""
        return CHANGED if CHANGED in self.numbers else BASELINE

    def own_source(self, file_of: FileOf = tables.played_file) -> Source:
        """Return the study of the present version alone, about which the decision is made."""
        version = self.version
        if self.variant == CHANGED and "targets" in version.keys:  # it cannot beat itself
            version = version.with_keys(targets=without_changes(version.keys["targets"]))
        return source_of(self.start, version, {}, file_of)

    def own_study(self) -> Study:
        study = study_of(self.own_source()) if len(self.numbers) > 1 else self.comparison
        return replace(study, title=f"{study.title} (version {self.number})")

    def plays_like(self, other: "Plan") -> bool:
        def games_of(plan: Plan) -> tuple[Any, ...]:
            source = plan.comparison.source
            return plan.number, plan.numbers, source.keys, plan.code, plan.comparison.game

        return games_of(self) == games_of(other)


def plan_of(start: Source, history: History) -> Plan:
    """Plan the present step. Raise InputError if its version cannot be played.

    Any other version that cannot be played with the present players and bots is left out.
    """
    step, notices = history.step, list[str]()
    others = {BASELINE: step.baseline, **step.pins}
    if isinstance(start.game, PlainGame):
        _refuse_unclaimed_numbers(start.game, history.present)
    try:
        return _plan(start, history, others, notices)
    except InputError:
        study_of(source_of(start, history.present, {}))
    for name, number in list(others.items()):
        try:
            study_of(source_of(start, history.version(number).seated_like(history.present), {}))
        except InputError as error:
            called = "The baseline" if name == BASELINE else f"The pin “{name}”"
            notices.append(f"{called} is not played. {in_words(start.game, str(error))}")
            del others[name]
    return _plan(start, history, {BASELINE: step.version} | others, notices)


def _refuse_unclaimed_numbers(game: PlainGame, version: Version) -> None:
    """Ask which column is which, before a missing one is played as zeros beside an unused one."""
    for name, stored in version.tables_in_play.items():
        table, layout = tables.stored(stored), tables.layout_of(game, name) or Layout()
        found = table.positions(layout)
        numbers = (column.name for column in layout.columns if column.kind in ("whole", "real"))
        missing = [f"'{column}'" for column in numbers if column not in found]
        spare = [
            f"'{heading}'"
            for at, heading in enumerate(table.headings)
            if at not in (*found.values(), *table.chosen)
            and 2 * sum(number_in(row[at]) is not None for row in table.rows) > len(table.rows)
        ]
        if missing and spare:
            raise InputError(
                f"{tables.played_name(name, table)}: row 1: no column is known to be "
                f"{listed(missing, 'or')}, and the numbers under {listed(spare)} are not used"
            )


def _plan(start: Source, history: History, others: dict[str, int], notices: list[str]) -> Plan:
    present, number = history.present, history.step.version
    numbers: dict[str, int] = {}
    for name, own in {BASELINE: others[BASELINE], CHANGED: number, **others}.items():
        version = history.version(own).seated_like(present)
        if not any(version.has_the_rules_of(history.version(n)) for n in numbers.values()):
            numbers[name] = own
    versions = {name: history.version(own).seated_like(present) for name, own in numbers.items()}
    comparison = study_of(source_of(start, versions.pop(BASELINE), versions))
    return Plan(start, code_of(start), number, present, numbers, comparison, notices)
