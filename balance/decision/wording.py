"""The decision in about eighty words. Each sentence names the rows of the table that it states."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from balance.decision.choosing import Decision, Weighed, goals_at_stake, improved
from balance.decision.goals import COMPONENTS, DIFFICULTY, LENGTH, ROLES, SEATS
from balance.decision.phrases import (
    PLAYERS_OF,
    described,
    limits_of,
    movement,
    phrases,
    state,
    wishes,
)
from balance.decision.table import Row, Table
from balance.study.skills import EXPERT, SKILLS
from balance.words import few_of, listed, sentence

_MOST_MOVES_TOLD = 2
_NOT_YET = "change nothing yet"
_MAIN_TOPICS = (SEATS, DIFFICULTY)
_OPENING_TOPICS = (*_MAIN_TOPICS, LENGTH)  # they describe a game that has no problem


@dataclass(frozen=True)
class Statement:
    kind: str  # what it claims of its rows, such as "missed" or "cost"
    text: str
    rows: Sequence[Row] = ()


def statements(decision: Decision) -> list[Statement]:
    """Say what is so today, what to do, what that gives and costs, and for whom it holds."""
    said = [
        *_unchanged(decision.table),
        *_variants_to_avoid(decision),
        *_targets_met_today(decision),
        *_today(decision),
        *_what_to_do(decision),
    ]
    others, doubts = list(_other_problems(decision, said)), list(_doubts(decision))
    skills = [
        one for one in _for_whom(decision, said, others) if not (doubts and one.kind == "open")
    ]
    return [*said, *doubts, *skills, *others]


def _say(kind: str, text: str, rows: Sequence[Row] = ()) -> Statement:
    return Statement(kind, sentence(text), rows)


def _targets_met(table: Table, name: str) -> list[Row]:
    """Return the rows that show every target to be met, or none if any is not."""
    rows = table.counted(name, [goal for goal in table.goals if goal.is_target])
    return [row for row in rows if table.is_required(row)] if table.verdict(rows) == "met" else []


def _targets_met_today(decision: Decision) -> Iterator[Statement]:
    rows = _targets_met(decision.table, decision.table.baseline.name)
    if rows and decision.verdict != "keep":
        yield _say("met", "the present rules meet the targets, but not every other goal", rows)


def _today(decision: Decision) -> Iterator[Statement]:
    table = decision.table
    if not decision.problems or decision.problems[0].verdict != "missed":
        return
    worst = decision.problems[0]
    if decision.suggested and decision.chosen:  # then it is the problem that the suggestion mends
        worst = table.at_baseline(decision.chosen.gains[0])
    if worst.goal.is_relative or worst.verdict != "missed":
        return
    text = state(table, worst)
    if worst.goal.is_target and worst.figure.metric != "seat_gap":
        text += f", but the target is {limits_of(worst.goal.min, worst.goal.max, worst.figure)}"
    yield from _fair_seats(decision)
    yield _say("missed", f"{text}; {worst.cause}" if worst.cause else text, [worst])


def _fair_seats(decision: Decision) -> Iterator[Statement]:
    """Every reader asks about the seats, so say that they are fair if no change is on offer."""
    table = decision.table
    rows = table.counted(table.baseline.name, [g for g in table.goals if g.topic == SEATS])
    is_asked = not (decision.chosen or any(goal.is_target for goal in table.goals))
    if is_asked and rows and table.verdict(rows) == "met":
        yield _say("met", "the seats are fair", [row for row in rows if table.is_required(row)])


def _what_to_do(decision: Decision) -> Iterator[Statement]:
    table, chosen = decision.table, decision.chosen
    if decision.verdict == "keep":
        yield _keep(table)
    elif decision.verdict == "change" and chosen:
        yield from _not_by_the_sweep_alone(decision, chosen)
        yield from _suggestion(table, chosen)
        rows = _targets_met(table, chosen.option.name)
        if {row.goal.wish for row in rows} - {row.goal.wish for row in chosen.gains}:
            is_kept = all(table.at_baseline(row).verdict == "met" for row in rows)
            verb = "still gives" if is_kept else "gives"
            yield _say("met", f"that {verb} {wishes([row.goal for row in rows])}", rows)
    elif decision.verdict == "none works":
        yield _nothing_works(decision)
        if chosen and not _only_moves_the_problem(decision, chosen):
            yield from _closest(decision, chosen)
    else:
        yield from _undecided(decision)


def _keep(table: Table) -> Statement:
    targets = [goal for goal in table.goals if goal.is_target]
    rows = [r for r in table.counted(table.baseline.name, targets or None) if table.is_required(r)]
    met = [row for row in rows if row.verdict == "met"]
    if targets:
        return _say("met", f"keep the present rules: they give {wishes(targets)}", met)
    first = [row for row in _one_for_each_goal(met, None) if row.goal.topic in _OPENING_TOPICS]
    first = list({row.goal.topic: row for row in first}.values()) or met[:1]
    told = listed([state(table, row) for row in first], "and")
    return _say("met", f"keep the present rules, as we find no problem: {told}", first)


def _suggestion(table: Table, chosen: Weighed) -> Iterator[Statement]:
    gains = _one_for_each_goal(chosen.gains)
    told = listed([movement(table, row) for row in gains])
    yield _say("gain", f"we suggest {chosen.option.label}: {told}, as fresh deals confirm", gains)
    yield from _price(table, chosen, "the price")


def _price(table: Table, chosen: Weighed, subject: str) -> Iterator[Statement]:
    """Say what gets worse. A cost to another skill follows the same cost to the study's bots."""
    clauses = []
    for cost in _one_for_each_goal(chosen.costs):
        own = _with_own_skill(table, cost)
        clauses.append([own, cost] if own != cost and own in chosen.costs else [cost])
    # "Among experts" at the start would seem to hold for the second clause too.
    clauses.sort(key=lambda rows: rows[0].skill != table.own_skill)
    if clauses:
        told = ", and ".join(movement(table, *rows) for rows in clauses)
        yield _say("cost", f"{subject} is that {told}", [row for rows in clauses for row in rows])


def _not_by_the_sweep_alone(decision: Decision, chosen: Weighed) -> Iterator[Statement]:
    """Where the suggestion needs more than a swept value, say that no such value will do."""
    table, option = decision.table, chosen.option
    alone = [w for w in decision.weighed if not (w.option.family or w.option.is_remedy)]
    stake = goals_at_stake(table, decision.problems)
    is_more = bool(option.family or option.is_remedy) and stake[0].is_target
    if table.swept and is_more and not any(one.may_work for one in alone):
        yield _say("none", f"no {table.swept} {_gives(decision, alone)} {wishes(stake)} by itself")


def _gives(decision: Decision, failed: Sequence[Weighed]) -> str:
    """Choose the verb for a sentence on what none of the failed options gives.

    It is "gives" only if each surely misses a goal at stake, and otherwise "is shown to give".
    """
    table = decision.table
    stake = goals_at_stake(table, decision.problems)
    verdicts = {table.verdict(table.counted(one.option.name, stake)) for one in failed}
    return "gives" if verdicts <= {"missed"} else "is shown to give"


def _levers_tried(decision: Decision) -> Sequence[str]:
    """More games may have shown a worse problem than the one that the levers were tried for."""
    table = decision.table
    wanted = (goal.wish for goal in goals_at_stake(table, decision.problems))
    return table.levers_tried if table.levers_tried_for in ("", *wanted) else []


def tried_nothing(decision: Decision) -> bool:
    """Say whether a problem stands against which no variant and no lever was tried."""
    own = any(not option.is_remedy for option in decision.table.options[1:])
    return decision.verdict == "none works" and not (own or _levers_tried(decision))


def _nothing_works(decision: Decision) -> Statement:
    table, levers = decision.table, _levers_tried(decision)
    wanted = wishes(goals_at_stake(table, decision.problems))
    own = any(not option.is_remedy for option in table.options[1:])
    if tried_nothing(decision):
        topic = decision.problems[0].goal.topic
        if topic == COMPONENTS:  # they may have no number that a search could change
            return _say("none", f"we tried no other rules that might give {wanted}")
        verb = "price" if topic == ROLES else "tune"
        return _say("none", f"we tried no remedy; balance {verb} searches for {wanted}")
    harm = " without doing harm" if any(w.breaks and w.gains for w in decision.weighed) else ""
    if own and not levers:
        subject = f"no {table.swept}" if table.swept else "no variant"
        gives = _gives(decision, decision.weighed)
        return _say("none", f"{subject} {gives} {wanted}{harm if gives != 'gives' else ''}")
    tried = [*(["the variants"] if _were_variants_tested(decision) else []), *levers]
    return _say("none", f"we tried {listed(tried)}, and found nothing that gives {wanted}{harm}")


def _were_variants_tested(decision: Decision) -> bool:
    """Return whether the players who have the worst problem played all of the study's variants."""
    table, worst = decision.table, decision.problems[0]
    rows = [
        table.row(option.name, worst.players, worst.goal, worst.skill)
        for option in table.options[1:]
        if not option.is_remedy
    ]
    return bool(rows) and all(row.verdict != "not tested" for row in rows)


def _closest(decision: Decision, chosen: Weighed) -> Iterator[Statement]:
    """Offer the nearest option as a trade, with its price."""
    table, problems = decision.table, decision.problems
    stake = goals_at_stake(table, problems)
    gains = _one_for_each_goal(improved(table, problems, stake, chosen.option))
    clauses = [[row, *_better_but_missed(table, row)[:1]] for row in gains]
    told = listed([movement(table, *rows) for rows in clauses])
    stated = [row for rows in clauses for row in rows]
    yield _say("gain", f"the closest is {chosen.option.label}, where {told}", stated)
    yield from _price(table, chosen, "its price")


def _better_but_missed(table: Table, row: Row) -> list[Row]:
    """Return the other skills' rows that gain too, but miss the goal by more, worst first."""
    rows = [
        other
        for other in table.counted(row.variant, [row.goal])
        if (other.players, other.verdict, other.trend) == (row.players, "missed", "better")
        and other.shortfall > row.shortfall
    ]
    return sorted(rows, key=lambda other: -other.shortfall)


def _only_moves_the_problem(decision: Decision, chosen: Weighed) -> bool:
    """Return whether a remedy for another skill's problem hands that problem to other players."""
    worst = decision.problems[0]
    is_moved = any(row.goal == worst.goal and row.verdict == "missed" for row in chosen.breaks)
    return chosen.option.is_remedy and worst.skill != decision.table.own_skill and is_moved


def _undecided(decision: Decision) -> Iterator[Statement]:
    table, chosen = decision.table, decision.chosen
    if chosen and chosen.works:
        yield _say(
            "hope",
            f"{_NOT_YET}: {chosen.option.label} looks best, but was not confirmed on fresh deals",
        )
        return
    goals = goals_at_stake(table, decision.problems) or table.goals
    name = chosen.option.name if chosen else table.baseline.name
    rows = [row for row in table.counted(name, goals) if row.verdict == "undecided"]
    rows = [row for row in rows if table.is_required(row)] or (rows if chosen else [])
    if chosen and improved(table, decision.problems, goals, chosen.option):
        yield from _closest(decision, chosen)
        wanted = wishes([row.goal for row in rows] or goals)
        text = f"{_NOT_YET}, as we cannot tell whether that gives {wanted}"
        yield _say("hope", text + _outlook(rows), rows)
    elif chosen:
        text = f"{_NOT_YET}: {chosen.option.label} may give {wishes(goals)}, but we cannot be sure"
        yield _say("hope", text + _outlook(rows), rows)
    elif rows:
        rows.sort(key=lambda row: (not row.goal.is_target, row.goal.topic not in _MAIN_TOPICS))
        known = [
            row for row in table.counted(name) if row.verdict == "met" and table.is_required(row)
        ]
        main = [row for row in known if row.goal.topic in _MAIN_TOPICS]
        if main and not (rows[0].goal.is_target or rows[0].goal.topic in _MAIN_TOPICS):
            yield _say("met", state(table, main[0]), main[:1])
        is_telling = rows[0].figure.estimate and not rows[0].figure.is_too_wide
        shown = f"{state(table, rows[0])}, but " if is_telling else ""
        text = f"{_NOT_YET}: {shown}we cannot tell about {phrases(rows)}{_outlook(rows)}"
        yield _say("undecided", text, rows)
    elif not table.is_random or any(goal.is_target for goal in goals):
        yield _say("hope", "change nothing yet, as the goals were not tested")
    else:
        met = [row for row in table.counted(name) if row.verdict == "met"][:1]
        if met:
            yield _say("met", f"the rules play through, and {state(table, met[0])}", met)


def _outlook(rows: Sequence[Row]) -> str:
    """End a sentence on undecided rows with what would decide them."""
    if reasons := [row.reason for row in rows if row.reason]:
        explained = [row for row in rows if row.reason == reasons[0]]
        if phrases(explained) == phrases(rows):
            return f", as {reasons[0]}"
        return f"; for {phrases(explained, 'and')}, that is because {reasons[0]}"
    if rows and rows[0].games_needed:
        about = f" about {rows[0].goal.phrase}" if len({row.goal.name for row in rows}) > 1 else ""
        return f"; some {rows[0].games_needed:,} more games may tell{about}"
    return ""


def _variants_to_avoid(decision: Decision) -> Iterator[Statement]:
    """Warn of variants that surely miss a goal which the present rules do not."""
    table, found = decision.table, {}
    told = [row.goal for row in decision.problems if row.verdict == "missed"]
    if decision.chosen:  # the rest of the answer is about the targets already
        told += [goal for goal in table.goals if goal.is_target]
    for one in (
        one for one in decision.weighed if one is not decision.chosen and not one.option.is_remedy
    ):
        missed = (r for r in one.breaks if r.verdict == "missed" and r.goal not in told)
        if row := next(missed, None):
            found[one.option.name] = row
    if found:
        rows = [
            row for row in found.values() if row.goal.wish == next(iter(found.values())).goal.wish
        ]
        worst = max(rows, key=lambda row: row.shortfall)
        how = "where" if len(rows) == 1 else "where at worst"
        names = [row.variant for row in rows]
        yield _say(
            "avoid", f"avoid {described(table, names)}, {how} {state(table, worst)}", [worst, *rows]
        )


def _unchanged(table: Table) -> Iterator[Statement]:
    """An idle point of a sweep is no news, unless the whole sweep is idle."""
    variants = [option for option in table.options[1:] if not option.is_remedy]
    idle = [option.name for option in variants if option.changes_nothing]
    if idle and (not table.swept or len(idle) == len(variants)):
        yield _say("same", f"nothing changes with {described(table, idle)}")


def _rules_in_question(decision: Decision) -> str:
    return decision.suggested or decision.table.baseline.name


def _other_problems(decision: Decision, said: Sequence[Statement]) -> Iterator[Statement]:
    """Name the worst miss that stays with the advised rules, and count any other goals."""
    table, told = decision.table, [row for statement in said for row in statement.rows]
    name, subjects = _rules_in_question(decision), {row.goal.wish for row in told}
    rows = [
        own
        if (own := table.row(name, old.players, old.goal, old.skill)).verdict != "not tested"
        else old
        for old in decision.problems
    ]
    rows += table.counted(name)
    left = [r for r in rows if r.verdict == "missed" and not r.goal.is_relative]
    if still := [r for r in left if r.goal.wish in subjects and r.variant == decision.suggested]:
        yield _say("missed", f"even with the change, {state(table, still[0])}", still[:1])
    if others := _one_for_each_goal([r for r in left if r.goal.wish not in subjects], None):
        first, *more = others
        is_left = first.variant == decision.suggested
        opening = "the change leaves another problem:" if is_left else "another problem is that"
        rest = f"; the rules also fail to give {wishes([row.goal for row in more])}" if more else ""
        yield _say("missed", f"{opening} {state(table, first)}{rest}", others)


def _for_whom(
    decision: Decision, said: Sequence[Statement], others: Sequence[Statement]
) -> Iterator[Statement]:
    """Say where experts disagree with the study's own bots, or else who was tried."""
    table, name = decision.table, _rules_in_question(decision)
    told = [row for statement in said for row in statement.rows]
    if table.is_random:
        yield _say("random", "every seat moved at random, so we pass no verdict on seats or cards")
        return
    rows = [row for row in table.rows(name) if row.skill != table.own_skill]
    subjects = {(row.goal.name, row.players) for row in told}
    checked = [row for row in rows if (row.goal.name, row.players) in subjects]
    checked = [row for row in checked if row.skill in row.goal.skills]
    of_experts = [row for row in rows if row.skill == EXPERT]
    known = {_gist(row) for row in (*told, *(statement.rows[0] for statement in others))}
    news = [r for r in (*of_experts, *checked) if _disagrees(table, r) and _gist(r) not in known]
    if news:
        yield _say(news[0].verdict, f"but {state(table, news[0])}", news[:1])
    elif checked and all(row.skill == table.own_skill for row in told):
        yield from _who_agrees(decision, checked)


def _gist(row: Row) -> tuple[str, int, str, str, str]:
    """Two rows with the same gist would tell a reader the same thing twice."""
    return row.variant, row.players, row.goal.wish, row.skill, row.verdict


def _who_agrees(decision: Decision, checked: Sequence[Row]) -> Iterator[Statement]:
    table = decision.table
    by_skill = {skill: [row for row in checked if row.skill == skill] for skill in SKILLS}
    agreeing = [s for s, rows in by_skill.items() if rows and all(_agrees(table, r) for r in rows)]
    unsure = [s for s, rows in by_skill.items() if any(r.verdict == "undecided" for r in rows)]
    undecided = [row for row in checked if row.verdict == "undecided"]
    if agreeing:
        players = listed([PLAYERS_OF[skill] for skill in agreeing])
        text = f"this also holds for {players}"
        if decision.nearest:  # "this" would seem to mean the nearest option
            text = f"the present rules get the same verdict from {players}"
        yield _say("agrees", text, [row for row in checked if row.skill in agreeing])
    elif all(row.verdict == "not tested" for row in checked):
        yield _say("alone", f"this was tested only with {PLAYERS_OF[table.own_skill]}", checked)
    elif unsure and decision.verdict != "undecided":
        players = listed([PLAYERS_OF[skill] for skill in unsure], "or")
        text = f"we cannot tell about {phrases(undecided)} for {players}"
        yield _say("open", text, [row for row in checked if row.skill in unsure])


def _with_own_skill(table: Table, row: Row) -> Row:
    return table.row(row.variant, row.players, row.goal, table.own_skill)


def _disagrees(table: Table, row: Row) -> bool:
    own = _with_own_skill(table, row).verdict
    return (row.verdict, own) in (("missed", "met"), ("missed", "undecided"), ("met", "missed"))


def _agrees(table: Table, row: Row) -> bool:
    return row.verdict in ("met", "missed") and row.verdict == _with_own_skill(table, row).verdict


def _doubts(decision: Decision) -> Iterator[Statement]:
    """Before anyone acts on `keep` or `change`, say which goals are not shown to be met."""
    table, name = decision.table, _rules_in_question(decision)
    if decision.verdict not in ("keep", "change") or table.is_random:
        return
    rows = [row for row in table.counted(name) if table.is_required(row)]
    undecided = [row for row in rows if row.verdict == "undecided"]
    tested = {row.goal.name for row in rows if row.verdict != "not tested"}
    untested = [row for row in rows if row.goal.name not in tested]
    if decision.verdict == "change":  # what is in doubt today too is left to the scorecard
        undecided = [
            r for r in undecided if table.at_baseline(r).verdict != "undecided" or r.goal.is_target
        ]
        untested = [r for r in untested if table.at_baseline(r).verdict != "not tested"]
    subject = "this gives" if decision.suggested else "they give"
    wanted = few_of(list(dict.fromkeys(row.goal.wish for row in undecided)), 3)
    parts = [f"cannot be sure that {subject} {wanted}"] if undecided else []
    if parts and not untested and (targets := [row for row in undecided if row.goal.is_target]):
        parts[0] += _outlook(targets)
    parts += [f"did not test {phrases(untested)}"] if untested else []
    if parts:
        yield _say("doubt", f"we {', and '.join(parts)}", [*undecided, *untested])


def _one_for_each_goal(rows: Sequence[Row], most: int | None = _MOST_MOVES_TOLD) -> list[Row]:
    first: dict[str, Row] = {}
    for row in rows:
        first.setdefault(row.goal.wish, row)
    return list(first.values())[:most]
