"""Figures, rows and options as parts of sentences."""

from collections.abc import Collection, Iterator, Sequence
from itertools import groupby

from balance.analysis.labels import value_label
from balance.decision.table import Goal, Option, Row, Table
from balance.study.skills import CASUAL, EXPERT, MIXED, REGULAR
from balance.views import Fact
from balance.words import few_of, listed, players_in_words, rounded, spelled

PLAYERS_OF = {
    CASUAL: "casual players",
    REGULAR: "regular players",
    EXPERT: "experts",
    MIXED: "a mixed table",
}
_MOST_NAMED = 2  # variants
_MOST_SPANS = 3


def amount(fact: Fact, with_unit: bool = True) -> str:
    """Round a figure for a sentence. Win shares differ by percentage points, not by points."""
    if not (fact.share and fact.is_in_points):
        return fact.plain
    number = fact.plain.split()[0]
    unit = "percentage point" if number.lstrip("+−") == "1" else "percentage points"
    return f"{number} {unit}" if with_unit else number


def limits_of(low: float | None, high: float | None, like: Fact) -> str:
    """Write limits in the unit of a figure, as in `at most 4 percentage points`."""
    unit = "" if not like.share else " percentage points" if like.is_in_points else "%"
    least, most = (
        None if x is None else f"{x * (100 if like.share else 1):g}".replace("-", "−")
        for x in (low, high)
    )
    if least and most:
        return f"{least} to {most}{unit}"
    return f"at least {least}{unit}" if least else f"at most {most}{unit}"


def where(table: Table, row: Row) -> str:
    """Start a clause with the row's player count and skill, where they are not the only ones."""
    count = ""
    if len(table.counts) > 1:
        count = f"with {players_in_words(row.players)} "
    if row.skill == table.own_skill:
        return count
    return f"{count}{_among(row.skill)} "


def _among(skill: str) -> str:
    return f"{'at' if skill == MIXED else 'among'} {PLAYERS_OF[skill]}"


def state(table: Table, row: Row) -> str:
    return where(table, row) + row.told


def movement(table: Table, row: Row, other_skill: Row | None = None) -> str:
    """Say how an option moves the row's figure from the baseline's, and where another's ends."""
    if other_skill:
        players = _among(other_skill.skill)
        return f"{movement(table, row)} ({amount(other_skill.figure)} {players})"
    old, new = table.at_baseline(row).figure, row.figure
    if row.goal.is_relative or not old.n or not new.n or amount(old) == amount(new):
        return state(table, row)
    rises = new.estimate > old.estimate
    if new.metric in ("rounds", "minutes"):
        span = f"from {rounded(old.estimate)} to {rounded(new.estimate)} {new.metric}"
        return f"{where(table, row)}games {'grow' if rises else 'shrink'} {span}"
    span = f"from {amount(old, with_unit=False)} to {amount(new)}"
    if new.metric == "largest_effect" and row.verdict == "missed" and new.of != old.of:
        span += f" (“{new.of}” then stands out most)"
    return f"{where(table, row)}{row.goal.phrase} {'rises' if rises else 'falls'} {span}"


def wishes(goals: Sequence[Goal]) -> str:
    """List what these goals ask for, as in `both fair seats and at most 20 rounds`."""
    asked = list(dict.fromkeys(goal.wish for goal in goals))
    return f"both {listed(asked)}" if len(asked) == 2 else few_of(asked, 4)


def phrases(rows: Sequence[Row], last: str = "or") -> str:
    """List the figures of these rows, or count them if they are many."""
    named = list(dict.fromkeys(row.goal.phrase for row in rows))
    if len(named) > 3:
        named[2:] = [f"{spelled(len(named) - 2)} other figures"]
    return listed(named, last)


def described(table: Table, names: Collection[str]) -> str:
    """Name some variants in a few words: `river length 6 to 9`, their labels, or their count."""
    variants = [option for option in table.options[1:] if not option.is_remedy]
    spans = list(_spans(variants, names))
    if 0 < len(spans) <= _MOST_SPANS:
        return f"{table.swept} {listed(spans, 'or')}"
    if len(names) <= _MOST_NAMED:
        return listed([option.label for option in variants if option.name in names], "or")
    return f"{len(names):,} of the {len(variants):,} variants"


def _spans(variants: Sequence[Option], names: Collection[str]) -> Iterator[str]:
    """Give the runs of neighbouring values, if one number is swept."""
    if any(option.value is None for option in variants):
        return
    for family, own in groupby(variants, key=lambda option: option.family):
        rising = sorted(own, key=lambda option: option.value or 0)
        for is_named, run in groupby(rising, key=lambda option: option.name in names):
            first, *more = (value_label(option.value) for option in run)
            if is_named:
                span = f"{first} to {more[-1]}" if more else first
                yield f"{span} in “{family}”" if family else span
