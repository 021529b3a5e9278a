"""A slow, obvious twin checks each decision, and each clause of its words, against the table."""

import random
import re
from collections import Counter

from balance.decision.choosing import decide
from balance.decision.goals import TOPICS
from balance.decision.phrases import PLAYERS_OF, amount
from balance.decision.scorecard import scorecard
from balance.decision.table import Goal, Option, Row, Table
from balance.decision.wording import statements
from balance.study.skills import SKILLS
from balance.views import Fact
from balance.words import spelled

TABLES = 4_000
LIMIT = 100  # every goal wants at most this


def generated(seed):
    """Variants mostly play like the baseline, so that mending and breaking one goal is common."""
    rng = random.Random(seed)
    counts = rng.choice([(4,), (2, 4)])
    targets = rng.choice([0, 0, 1, 2])
    goals = [
        Goal(
            f"g{n}",
            f"figure g{n}",
            f"wish g{n}",
            None,
            LIMIT,
            counts,
            rng.choice(TOPICS),
            is_target=n < targets,
            skills=rng.choice([SKILLS] * 5 + [("expert",), ("casual", "regular")]),
        )
        for n in range(rng.randint(max(1, targets), 3))
    ]
    options = [Option("baseline", "the present rules")] + [
        Option(
            f"v{n}",
            f"rules v{n}",
            {"x": (0, n)},
            rng.random(),
            changes_nothing=rng.random() < 0.05,
            is_confirmed=rng.random() < 0.7,
        )
        for n in range(rng.randint(0, 3))
    ]
    skills = rng.choice([("regular",), ("regular", "expert"), SKILLS])
    rows = []
    for goal in goals:
        level = rng.choice([60, 60, 60, 98, 130, 200])
        shifts = [0, *(rng.choice([0, 0, 0, -45, -90, 50]) for _ in options[1:])]
        for players in counts:
            for skill in skills:
                usual = level + rng.choice([0] * 8 + [-40, 50]) + rng.randint(0, 4)
                reach = rng.choice([3, 3, 12])
                for option, shift in zip(options, shifts, strict=True):
                    if rng.random() < (0.03 if skill == "regular" else 0.15):
                        continue
                    value = usual + (0 if option.changes_nothing else shift)
                    rows.append(row_of(option, players, goal, skill, value, usual, reach))
    return Table(goals, options, rows, "regular")


def row_of(option, players, goal, skill, value, usual, reach):
    low, high = value - reach, value + reach
    verdict = "met" if high <= LIMIT else "missed" if low > LIMIT else "undecided"
    trend = "better" if value < usual else "worse" if value > usual else ""
    figure = Fact(value, low, high, 1000, metric=goal.name)
    told = f"[{option.name} {players} {goal.name} {skill}]"
    return Row(option.name, players, goal, skill, verdict, figure, trend, told)


class Twin:
    """It looks at nothing but the flat list of rows."""

    def __init__(self, table):
        self.table = table
        self.rows = [row for row in table.tested if row.skill in row.goal.skills]
        self.targets = [goal for goal in table.goals if goal.is_target]

    def of(self, name):
        return [row for row in self.rows if row.variant == name]

    def at(self, name, players, goal, skill):
        place = players, goal, skill
        return next((r for r in self.of(name) if (r.players, r.goal, r.skill) == place), None)

    def like(self, name, row):
        return self.at(name, row.players, row.goal, row.skill)

    def carrying(self, name, goals):
        """The rows that must be met, with None for one that was not tested."""
        return [
            self.at(name, players, goal, skill)
            for goal in goals
            for players in goal.players
            for skill in (["regular"] if "regular" in goal.skills else goal.skills)
        ]

    def missed(self, name):
        return [row for row in self.of(name) if row.verdict == "missed"]

    def has_target_problem(self):
        doubted = [r for r in self.carrying("baseline", self.targets) if r and r.verdict != "met"]
        return bool(doubted) or any(row.goal.is_target for row in self.missed("baseline"))

    def harms(self, name):
        for new in self.of(name):
            old = self.like("baseline", new)
            if old and old.verdict == "met":
                if new.figure.estimate > LIMIT:
                    return True
            elif new.verdict == "missed" and (old is None or new.trend == "worse"):
                return True
        return False

    def helps(self, name, old):
        new = self.like(name, old)
        if not new or new.trend != "better":
            return False
        if old.verdict == "undecided":
            return new.verdict == "met"
        is_halved = new.figure.estimate - LIMIT <= (old.figure.estimate - LIMIT) / 2
        return new.verdict != "missed" or (is_halved and not old.goal.is_target)

    def works(self, option):
        name = option.name
        if option.changes_nothing or self.harms(name):
            return False
        if not self.has_target_problem():
            return any(self.helps(name, old) for old in self.missed("baseline"))
        missed = [row for row in self.missed("baseline") if row.goal.is_target]
        doubted = [
            r for r in self.carrying("baseline", self.targets) if r and r.verdict == "undecided"
        ]
        return (
            not any(row.goal.is_target for row in self.missed(name))
            and all(r and r.figure.estimate <= LIMIT for r in self.carrying(name, self.targets))
            and all(self.helps(name, old) for old in missed)
            and any(self.helps(name, old) for old in missed + doubted)
        )

    def is_fine_today(self):
        if self.missed("baseline"):
            return False
        rows = self.carrying("baseline", self.targets or self.table.goals)
        if self.targets:
            return all(row and row.verdict == "met" for row in rows)
        return {row.verdict for row in rows if row} == {"met"}


def test_each_decision_is_what_its_table_says():
    seen = Counter()
    for seed in range(TABLES):
        table = generated(seed)
        decision, twin = decide(table), Twin(table)
        working = [option for option in table.options[1:] if twin.works(option)]
        confirmed = [option.name for option in working if option.is_confirmed]
        seen[decision.verdict] += 1
        assert (decision.verdict == "change") == bool(confirmed), seed
        assert (decision.verdict == "keep") == twin.is_fine_today(), seed
        assert decision.suggested in (confirmed or [None]), seed
        if decision.verdict == "none works":
            assert twin.missed("baseline"), seed
            assert not working, seed
        if decision.suggested:
            worse = {row.figure for row in twin.of(decision.suggested) if row.trend == "worse"}
            assert set(decision.costs) == worse, seed
            assert decision.changes == {"x": (0, int(decision.suggested[1:]))}
    assert min(seen[verdict] for verdict in ("keep", "change", "none works", "undecided")) > 200


def test_each_clause_is_what_its_table_says():
    seen = Counter()
    for seed in range(TABLES):
        table = generated(seed)
        decision = decide(table)
        said = statements(decision)
        for statement in said:
            seen[statement.kind] += 1
            assert is_true(statement, decision, Twin(table)), (seed, statement)
            assert states_only_its_rows(statement, table), (seed, statement)
        assert nothing_grave_is_left_out(said, decision, Twin(table)), seed
    kinds = {"missed", "met", "gain", "cost", "none", "hope", "undecided", "avoid", "same"}
    assert seen.keys() == kinds | {"agrees", "alone", "open", "doubt"}


def is_true(statement, decision, twin):
    rows, text, table = statement.rows, statement.text.lower(), decision.table
    verdicts, chosen = {row.verdict for row in rows}, decision.suggested or decision.nearest
    if statement.kind in ("missed", "met", "undecided"):
        return verdicts == {statement.kind}
    if statement.kind == "avoid":
        named = set(re.findall(r"rules (v\d)", text))
        return verdicts == {"missed"} and named <= {row.variant for row in rows}
    if statement.kind == "gain":
        is_named = f"rules {chosen}" in text and ("we suggest" in text) == bool(decision.suggested)
        return is_named and {(row.variant, row.trend) for row in rows} == {(chosen, "better")}
    if statement.kind == "cost":
        is_unseen = (twin.like("baseline", row) is None for row in rows if row.trend != "worse")
        return {row.variant for row in rows} == {chosen} and all(is_unseen)
    if statement.kind == "none":
        wished = [goal for goal in table.goals if goal.wish in text]
        tried = [o.name for o in table.options[1:] if not o.changes_nothing]
        all_miss = all(any(row.goal in wished for row in twin.missed(name)) for name in tried)
        return not decision.suggested and (all_miss or "no variant gives" not in text)
    if statement.kind == "same":
        idle = {option.name for option in table.options if option.changes_nothing}
        return bool(idle) and set(re.findall(r"rules (v\d)", text)) <= idle
    if statement.kind == "agrees":
        own = [table.row(r.variant, r.players, r.goal, "regular").verdict for r in rows]
        named = {skill for skill, words in PLAYERS_OF.items() if words in text}
        return own == [row.verdict for row in rows] and named == {row.skill for row in rows}
    if statement.kind == "alone":
        return verdicts <= {"not tested"}
    if statement.kind == "open":
        return all(
            any(r.skill == s and r.verdict in ("undecided", "not tested") for r in rows)
            for s in {row.skill for row in rows}
        )
    if statement.kind == "doubt":
        return verdicts <= {"undecided", "not tested"}
    return statement.kind == "hope" and decision.verdict == "undecided"


def states_only_its_rows(statement, table):
    """Every figure in the text is one of its rows', with that row's skill and player count."""
    text = statement.text.lower()
    if not set(re.findall(r"\[.*?\]", text)) <= {row.told for row in statement.rows}:
        return False
    for goal, way, old, new in re.findall(
        r"figure (g\d) (rises|falls) from (\S+) to (−?\d+)", text
    ):
        row = next(r for r in statement.rows if r.goal.name == goal)
        before = table.at_baseline(row).figure
        rises = row.figure.estimate > before.estimate
        if (old, new, way) != (amount(before), amount(row.figure), "rises" if rises else "falls"):
            return False
    stated = [
        r for r in statement.rows if (r.told and r.told in text) or f"{r.goal.phrase} falls" in text
    ]
    return all(row.skill == "regular" or PLAYERS_OF[row.skill] in text for row in stated)


def nothing_grave_is_left_out(said, decision, twin):
    told = [row for statement in said for row in statement.rows]
    name, text = decision.suggested or "baseline", " ".join(s.text for s in said)
    every_miss_is_counted = {row.goal for row in twin.missed(name)} <= {row.goal for row in told}
    has_a_price = any(statement.kind == "gain" for statement in said) and decision.chosen.costs
    says_keep = "Keep the present rules" in text
    return (
        every_miss_is_counted
        and (not has_a_price or "price is" in text)
        and says_keep == (decision.verdict == "keep")
    )


def test_the_scorecard_is_fine_only_where_every_row_allows_it():
    for seed in range(TABLES // 4):
        table = generated(seed)
        twin = Twin(table)
        for score in scorecard(table, "baseline"):
            goals = [goal for goal in table.goals if goal.topic == score.topic]
            is_missed = any(row.goal in goals for row in twin.missed("baseline"))
            is_met = all(row and row.verdict == "met" for row in twin.carrying("baseline", goals))
            assert (score.grade == "a problem") == is_missed, seed
            assert (score.grade == "fine") == (is_met and not is_missed), seed
            called_fine = re.findall(r"fine with ([^;)]*)", score.text)
            for row in (row for row in twin.missed("baseline") if row.goal in goals):
                assert not any(spelled(row.players) in counts for counts in called_fine), seed
