"""The table of options: how each set of rules fares, by goal, player count and skill."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal

from balance.study.skills import SKILLS
from balance.views import Fact

Verdict = Literal["met", "missed", "undecided", "not tested"]
Trend = Literal["better", "worse", ""]

_BY_GRAVITY: tuple[Verdict, ...] = ("missed", "undecided", "not tested", "met")


@dataclass(frozen=True)
class Goal:
    """Limits on one figure. It is one of the study's targets, or a goal that every game has."""

    name: str
    phrase: str  # the figure in words, such as "the seat gap"
    wish: str  # what meeting it gives, such as "fair seats". The members of a `*` target share one
    min: float | None
    max: float | None
    players: tuple[int, ...]  # the counts at which it applies
    topic: str = ""  # its row of the scorecard
    is_target: bool = False
    is_relative: bool = False  # its figure is a change from the baseline
    wants_a_change: bool = False  # so that the further the figure moves, the better
    skills: tuple[str, ...] = SKILLS  # those that count

    def shortfall(self, value: float) -> float:
        """Return how far a value lies beyond the limits, relative to the limit that it passes."""
        if math.isnan(value):
            return 1.0
        if self.max is not None and value > self.max:
            return (value - self.max) / (abs(self.max) or 1)
        if self.min is not None and value < self.min:
            return (self.min - value) / (abs(self.min) or 1)
        return 0.0


@dataclass(frozen=True)
class Row:
    """How one set of rules fares on one goal, at one player count, with one skill."""

    variant: str
    players: int
    goal: Goal
    skill: str
    verdict: Verdict = "not tested"
    figure: Fact = field(default_factory=Fact)
    trend: Trend = ""  # whether the figure surely differs from the baseline's on the same deals
    told: str = ""  # the figure in a designer's words, such as "the first seat wins 29% and …"
    cause: str = ""  # where a miss comes from, as far as the measures show
    reason: str = ""  # why it is undecided or not tested, where more games would not help
    members: Sequence[Fact] = ()  # behind a gap: the seats' or roles' wins, or the effects
    games_needed: int | None = None  # to decide it, beyond those that were played

    @property
    def shortfall(self) -> float:
        return self.goal.shortfall(self.figure.estimate)


@dataclass(frozen=True)
class Option:
    """One set of rules that was tried."""

    name: str
    label: str  # in words, such as "river length 6"
    changes: Mapping[str, tuple[Any, Any]] = field(default_factory=dict)  # old and new values
    distance: float = 0.0  # how large a change it is
    changes_nothing: bool = False  # its games are those of the baseline
    is_confirmed: bool = False  # its figures come from deals that did not pick it
    is_remedy: bool = False  # a search found it, and the study did not name it
    family: str = ""  # for a sweep's point, the named variant that it lies on, if any
    value: float | None = None  # of the swept number, if the study sweeps just one


@dataclass(frozen=True)
class Skill:
    """A kind of player that took part."""

    name: str
    description: str
    strength: str = ""  # as it was measured, in words


@dataclass(frozen=True)
class Table:
    goals: Sequence[Goal]  # by falling urgency
    options: Sequence[Option]  # the first is the baseline
    tested: Sequence[Row]
    own_skill: str  # of the study's own bots
    skills: Sequence[Skill] = ()
    lengths: Sequence[Row] = ()  # the mean rounds, if no goal limits them. They may be a cost
    swept: str = ""  # the swept parameters in words
    levers_tried: Sequence[str] = ()  # by the search for a remedy, in words
    levers_tried_for: str = ""  # the wish of its one goal, or nothing if it was for all goals
    is_random: bool = False  # every seat moved at random

    @property
    def baseline(self) -> Option:
        return self.options[0]

    @cached_property
    def counts(self) -> list[int]:
        return sorted({players for goal in self.goals for players in goal.players})

    def row(self, variant: str, players: int, goal: Goal, skill: str) -> Row:
        found = self._by_place.get((variant, players, goal.name, skill))
        return found or Row(variant, players, goal, skill)

    def at_baseline(self, row: Row) -> Row:
        """Return the baseline's row on the same goal, at the same count, with the same skill."""
        return self.row(self.baseline.name, row.players, row.goal, row.skill)

    def rows(self, variant: str, goals: Iterable[Goal] | None = None) -> Iterator[Row]:
        """Give a variant's rows with every skill, also those that were not tested."""
        for goal in self.goals if goals is None else goals:
            for players in goal.players:
                yield from (self.row(variant, players, goal, skill) for skill in SKILLS)

    def counted(self, variant: str, goals: Iterable[Goal] | None = None) -> list[Row]:
        """Return a variant's rows with the skills that each goal is for."""
        return [row for row in self.rows(variant, goals) if row.skill in row.goal.skills]

    def is_required(self, row: Row) -> bool:
        """Say whether this row must be met for its goal to be met. Other rows must not be missed.

        The study's own bots play most games, so they carry the goal unless it is not for them.
        """
        skills = row.goal.skills
        return row.skill == self.own_skill if self.own_skill in skills else row.skill in skills

    def has_leeway(self, old: Row) -> bool:
        """Say whether a target on its change says how much worse this missed figure may get."""
        relative = (goal.name.replace("_change", "") for goal in self.goals if goal.is_relative)
        return old.verdict == "missed" and not old.goal.is_target and old.goal.name in relative

    def verdict(self, rows: Iterable[Row]) -> Verdict:
        """Give these rows one verdict: met only if none is missed and all required are met."""
        found = {r.verdict for r in rows if r.verdict == "missed" or self.is_required(r)}
        return next((verdict for verdict in _BY_GRAVITY if verdict in found), "not tested")

    @cached_property
    def _by_place(self) -> dict[tuple[str, int, str, str], Row]:
        rows = (*self.tested, *self.lengths)
        return {(row.variant, row.players, row.goal.name, row.skill): row for row in rows}
