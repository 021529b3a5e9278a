"""The section on where a trained bot plays unlike a scripted one."""

from balance.learning.records import HABIT_STAGES, Learning
from balance.questions.learning.analysis import Difference, differences
from balance.sections import Block, Entry, Finding, Kind, ReportTable, Section
from balance.views import CellView
from balance.words import NO_VALUE, number, sentence

_TOLD = 3  # habits of each sort in the findings
_SHOWN = 12  # components in the table
_NOTICEABLE = 0.1  # the part of itself by which a habit must differ to be told
_MOSTLY = 0.6  # of a change, in one stage


def habits_section(learning: Learning, cell: CellView) -> Section:
    found, rival = differences(learning), learning.compared_with
    whole = [one for one in found if not one.habit.stage]
    kinds = [one for one in whole if not one.habit.component]
    components = _telling([one for one in whole if one.habit.component])
    blocks: list[Block] = [
        f"How often in a game a seat makes each move {cell.where}: as {learning.bot}, and as "
        f"{rival} in the same seat on the same {learning.compared_games:,} deals. The stages are "
        "thirds of the game. A stage shows its change only where that is sure, allowing for the "
        "number of figures.",
        _table("Move", kinds, found, learning),
    ]
    if components:
        blocks += ["The components that it treats most differently:"]
        blocks += [_table("Component", components[:_SHOWN], found, learning)]
    findings = [
        Finding(
            sentence(f"{opening} {'; '.join(_phrase(one, found) for one in told[:_TOLD])}"),
            Kind.SECOND_ANSWER,
            [cell.fact(one.change, "habit", _name(one)) for one in told[:_TOLD]],
        )
        for opening, told in (
            (f"unlike {rival}, it chooses", _telling(kinds)),
            ("among the components, it chooses", components),
        )
        if told
    ]
    if not findings:
        text = f"It makes no kind of move much more or less often than {rival}."
        findings = [Finding(text, Kind.SECOND_ANSWER, cell=cell)]
    return Section(f"Where it plays unlike {rival}", blocks, findings)


def _telling(found: list[Difference]) -> list[Difference]:
    """Return the differences that are sure and noticeable, the most striking first."""
    told = [
        one
        for one in found
        if one.change.has_moved and abs(one.change.estimate) > _NOTICEABLE * one.habit.scripted
    ]
    return sorted(told, key=lambda one: -one.weight)


def _by_stage(one: Difference, found: list[Difference]) -> dict[str, Difference]:
    subject = one.habit.kind, one.habit.component
    same = (other for other in found if (other.habit.kind, other.habit.component) == subject)
    return {other.habit.stage: other for other in same if other.habit.stage}


def _name(one: Difference) -> str:
    return f"{one.habit.kind} {one.habit.component}".strip()


def _times(count: float) -> str:
    return number(count, 1 if count >= 1 else 2)


def _table(
    heading: str, shown: list[Difference], found: list[Difference], learning: Learning
) -> ReportTable:
    rows: list[list[Entry]] = []
    for one in shown:
        sure = {
            stage: number(part.change.estimate, 2, signed=True)
            for stage, part in _by_stage(one, found).items()
            if part.change.has_moved
        }
        counts = _times(one.habit.learned), _times(one.habit.scripted)
        rows.append(
            [_name(one), *counts, one.change, *(sure.get(s, NO_VALUE) for s in HABIT_STAGES)]
        )
    columns = [heading, learning.bot, learning.compared_with, "Change"]
    return ReportTable([*columns, *(stage.capitalize() for stage in HABIT_STAGES)], rows)


def _phrase(one: Difference, found: list[Difference]) -> str:
    change = one.change.estimate
    parts = {stage: part.change.estimate / change for stage, part in _by_stage(one, found).items()}
    main = max(parts, key=parts.__getitem__)
    when = f", mostly {main}" if parts[main] > _MOSTLY else ""
    counts = f"{_times(one.habit.learned)} times a game, against {_times(one.habit.scripted)}"
    return f"“{_name(one)}” {'more' if change > 0 else 'less'} often{when} ({counts})"
