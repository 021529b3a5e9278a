"""From the table of options to keep, change, none works or undecided. Nothing else is read."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from balance.decision.table import Goal, Option, Row, Table
from balance.views import Fact

Outcome = Literal["keep", "change", "none works", "undecided"]

_STATES = {"met": 0, "undecided": 1, "not tested": 2, "missed": 3}


@dataclass(frozen=True)
class Weighed:
    """What one option gains and loses against the baseline."""

    option: Option
    gains: Sequence[Row]  # on the problems
    breaks: Sequence[Row]
    costs: Sequence[Row]  # all that surely gets worse, with the breaks first
    works: bool
    may_work: bool  # more games could show that it does


@dataclass(frozen=True)
class Decision:
    verdict: Outcome
    table: Table = field(repr=False)
    problems: Sequence[Row] = field(repr=False)  # the baseline's, with the worst first
    weighed: Sequence[Weighed] = field(repr=False)  # each option that changes anything
    chosen: Weighed | None = field(repr=False)  # the suggestion, or else the nearest option

    @property
    def suggested(self) -> str | None:
        """The name of the variant to take, if the verdict is `change`."""
        return self.chosen.option.name if self.chosen and self.verdict == "change" else None

    @property
    def nearest(self) -> str | None:
        """The name of the variant that comes closest, if none can be suggested."""
        return self.chosen.option.name if self.chosen and self.verdict != "change" else None

    @property
    def changes(self) -> dict[str, tuple[Any, Any]]:
        """The old and the new value of each parameter that the suggestion changes."""
        return dict(self.chosen.option.changes) if self.chosen and self.suggested else {}

    @property
    def costs(self) -> list[Fact]:
        """The figures that surely get worse with the suggestion."""
        return [row.figure for row in self.chosen.costs] if self.chosen and self.suggested else []

    def __repr__(self) -> str:
        return f"<Decision: {self.verdict}{f' to {self.suggested}' if self.suggested else ''}>"


def decide(table: Table) -> Decision:
    problems = problems_in(table)
    weighed = [_weigh(table, o, problems) for o in table.options[1:] if not o.changes_nothing]
    working = _best_first(table, problems, [one for one in weighed if one.works])

    def decision(verdict: Outcome, chosen: Sequence[Weighed] = ()) -> Decision:
        return Decision(verdict, table, problems, weighed, next(iter(chosen), None))

    if confirmed := [one for one in working if one.option.is_confirmed]:
        return decision("change", confirmed)
    if not problems:
        return decision("keep" if _is_settled(table) else "undecided")
    hopeful = _nearest_first(table, problems, [one for one in weighed if one.may_work])
    if working or hopeful or problems[0].verdict != "missed":
        return decision("undecided", [*working, *hopeful])
    return decision("none works", _closest(table, problems, weighed))


def favourites(decision: Decision) -> list[Option]:
    """Return the options that are worth more games, with the most promising first."""
    table, problems, weighed = decision.table, decision.problems, decision.weighed
    working = _best_first(table, problems, [one for one in weighed if one.works])
    hopeful = _nearest_first(table, problems, [w for w in weighed if w.may_work and not w.works])
    return [one.option for one in [*working, *hopeful] or _closest(table, problems, weighed)[:1]]


def problems_in(table: Table) -> list[Row]:
    """Return the baseline's rows that call for a change, with the worst first.

    A missed row does, and so does an undecided one on which a target rests.
    """
    rows = table.counted(table.baseline.name)
    missed = [row for row in rows if row.verdict == "missed"]
    doubted = [
        r for r in rows if r.verdict == "undecided" and r.goal.is_target and table.is_required(r)
    ]
    urgency = {goal.wish: place for place, goal in reversed(list(enumerate(table.goals)))}

    def order(row: Row) -> tuple[bool, bool, int, bool, float]:
        is_open, is_other = row.verdict != "missed", row.skill != table.own_skill
        return not row.goal.is_target, is_open, urgency[row.goal.wish], is_other, -row.shortfall

    return sorted([*missed, *doubted], key=order)


def goals_at_stake(table: Table, problems: Sequence[Row]) -> list[Goal]:
    """Return all targets if one of them is a problem, and otherwise the worst problem's goal."""
    if problems and not problems[0].goal.is_target:
        return [goal for goal in table.goals if goal.wish == problems[0].goal.wish]
    return [goal for goal in table.goals if goal.is_target]


def _is_settled(table: Table) -> bool:
    """Return whether it is settled that the present rules can stay.

    With targets, those must be met. Without any, some required goal must be met and none undecided,
    and the players must not be random.
    """
    targets = [goal for goal in table.goals if goal.is_target]
    if targets:
        return table.verdict(table.counted(table.baseline.name, targets)) == "met"
    found = {row.verdict for row in table.counted(table.baseline.name) if table.is_required(row)}
    return "met" in found and "undecided" not in found and not table.is_random


def _weigh(table: Table, option: Option, problems: Sequence[Row]) -> Weighed:
    rows = table.counted(option.name)
    breaks = [row for row in rows if _is_broken(table.at_baseline(row), row)]
    breaks = [row for row in breaks if not table.has_leeway(table.at_baseline(row))]
    breaks.sort(key=lambda row: (table.goals.index(row.goal), -row.shortfall))
    lengths = [row for row in table.lengths if row.variant == option.name]
    worse = [row for row in (*rows, *lengths) if row.trend == "worse" and row not in breaks]
    pairs = [(old, table.row(option.name, old.players, old.goal, old.skill)) for old in problems]
    gains = [new for old, new in pairs if _is_gained(old, new)]

    stake = goals_at_stake(table, problems)
    at_stake = [row for row in rows if row.goal in stake]
    to_mend = [(old, new) for old, new in pairs if old.goal in stake]
    may_work = (
        bool(problems)
        and not breaks
        and all(row.verdict != "missed" for row in at_stake)
        and all(new.verdict != "not tested" and not new.reason for _, new in to_mend[:1])
        and any(old.verdict == "missed" or new.verdict == "met" for old, new in to_mend)
    )
    if problems and problems[0].goal.is_target:
        works = (
            may_work
            and any(row in gains for row in at_stake)
            and all(new in gains for old, new in to_mend if old.verdict == "missed")
            and all(_looks_met(row) for row in at_stake if table.is_required(row))
        )
    else:
        works = bool(gains) and not breaks
    return Weighed(option, gains, breaks, [*breaks, *worse], works, may_work or works)


def _looks_met(row: Row) -> bool:
    return row.verdict == "met" or (
        row.verdict == "undecided" and not (row.shortfall or row.reason)
    )


def _is_broken(old: Row, new: Row) -> bool:
    """A goal that was met is broken unless it still looks met. Any other must not get worse."""
    if old.verdict == "met":
        return new.verdict != "not tested" and not _looks_met(new)
    return new.verdict == "missed" and (new.trend == "worse" or old.verdict == "not tested")


def _is_gained(old: Row, new: Row) -> bool:
    """A target must no longer be missed. For any other goal it is enough to halve the miss."""
    if new.trend != "better" or new.verdict == "not tested":
        return False
    if old.verdict != "missed":
        return new.verdict == "met"
    is_halved = not old.goal.is_target and new.shortfall <= old.shortfall / 2
    return new.verdict != "missed" or is_halved


def _best_first(table: Table, problems: Sequence[Row], some: Sequence[Weighed]) -> list[Weighed]:
    """Sort options that work: by the worst problem, then by the next, and last by their size."""

    def order(one: Weighed) -> tuple[list[tuple[int, bool]], int, float, float]:
        name = one.option.name
        mended = [table.row(name, old.players, old.goal, old.skill) for old in problems]
        states = [(_STATES[row.verdict], row not in one.gains) for row in mended]
        targets = [r for r in table.counted(name) if r.goal.is_target and table.is_required(r)]
        moved = sum(abs(row.figure.estimate) for row in targets if row.goal.wants_a_change)
        return states, sum(r.verdict != "met" for r in targets), -moved, one.option.distance

    return sorted(some, key=order)


def _nearest_first(table: Table, problems: Sequence[Row], some: Sequence[Weighed]) -> list[Weighed]:
    """Sort options by how far their figures on the goals at stake lie beyond the limits."""
    stake, worst = goals_at_stake(table, problems), problems[:1]

    def order(one: Weighed) -> tuple[float, int, float]:
        rows = table.counted(one.option.name, stake)
        told = (r for r in rows if table.is_required(r) or table.at_baseline(r) in worst)
        return sum(row.shortfall for row in told), len(one.breaks), one.option.distance

    return sorted(some, key=order)


def _closest(table: Table, problems: Sequence[Row], weighed: Sequence[Weighed]) -> list[Weighed]:
    """Return the options that surely do better on a problem at stake, with the nearest first."""
    stake = goals_at_stake(table, problems)
    return _nearest_first(
        table, problems, [one for one in weighed if improved(table, problems, stake, one.option)]
    )


def improved(
    table: Table, problems: Sequence[Row], goals: Sequence[Goal], option: Option
) -> list[Row]:
    """Return the option's rows that are surely better on a problem with one of these goals."""
    rows = (table.row(option.name, p.players, p.goal, p.skill) for p in problems if p.goal in goals)
    return [row for row in rows if row.trend == "better"]
