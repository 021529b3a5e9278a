"""The scorecard: a grade for each topic of one set of rules, summed up from the table."""

from collections.abc import Sequence
from dataclasses import dataclass

from balance.decision.goals import LENGTH, TOPICS
from balance.decision.phrases import phrases, state, wishes
from balance.decision.table import Row, Table, Verdict
from balance.words import listed, sentence, spelled

GRADES: dict[Verdict, str] = {
    "met": "fine",
    "missed": "a problem",
    "undecided": "undecided",
    "not tested": "not tested",
}


@dataclass(frozen=True)
class Score:
    topic: str
    grade: str
    text: str
    with_other_players: str  # "holds", "depends", "undecided", or empty if none played


def scorecard(table: Table, variant: str) -> list[Score]:
    rows = table.counted(variant)
    by_topic = {topic: [row for row in rows if row.goal.topic == topic] for topic in TOPICS}
    return [_score(table, topic, own) for topic, own in by_topic.items() if own]


def _score(table: Table, topic: str, rows: Sequence[Row]) -> Score:
    verdict = table.verdict(rows)
    deciding = [
        r for r in rows if r.verdict == verdict and (verdict == "missed" or table.is_required(r))
    ]
    if verdict == "not tested":
        text = _untested(table, rows, deciding)
    else:
        tested = [row for row in rows if table.is_required(row) and row.verdict != "not tested"]
        shown = _most_telling(
            table, tested if (verdict, topic) == ("undecided", LENGTH) else deciding
        )
        text = state(table, shown) + _at_other_counts(table, shown, rows)
        if shown.reason:
            text += f", but {shown.reason}"
        elif shown.verdict != verdict:
            text += f", but we cannot tell about {phrases(deciding)}"
        others = [row.goal for row in deciding if row.goal.wish != shown.goal.wish]
        if verdict == "missed" and others:
            text += f"; the rules also fail to give {wishes(others)}"
    return Score(topic, GRADES[verdict], sentence(text), _with_other_players(table, rows))


def _most_telling(table: Table, rows: Sequence[Row]) -> Row:
    """Pick the study's own skill if it can, and the worst miss, or else the last goal's figure."""
    if rows[0].verdict == "missed":
        first = [row for row in rows if row.goal.wish == rows[0].goal.wish]
        return max(first, key=lambda row: (row.skill == table.own_skill, row.shortfall))
    asked = [row for row in rows if row.goal.is_target] or rows
    last = [row for row in asked if row.goal is asked[-1].goal]
    return min(last, key=lambda row: abs(row.players - 4))


def _untested(table: Table, rows: Sequence[Row], untested: Sequence[Row]) -> str:
    if table.is_random:
        return "every seat moved at random"
    met = [row for row in rows if row.verdict == "met" and table.is_required(row)]
    goals = {row.goal.name for row in met}
    whole = [row for row in untested if row.goal.name not in goals]
    text = f"we did not test {phrases(whole) if whole else 'the other player counts'}"
    return f"{state(table, met[0])}, but {text}" if met else text


def _at_other_counts(table: Table, shown: Row, rows: Sequence[Row]) -> str:
    """Give the grade of the whole topic at the other player counts."""
    counts: dict[str, list[str]] = {}
    for players in (n for n in shown.goal.players if n != shown.players):
        own = [row for row in rows if row.players == players]
        counts.setdefault(GRADES[table.verdict(own)], []).append(spelled(players))
    told = [f"{grade} with {listed(players)}" for grade, players in counts.items()]
    return f" ({'; '.join(told)})" if told else ""


def _with_other_players(table: Table, rows: Sequence[Row]) -> str:
    pairs = {
        (row.verdict, table.row(row.variant, row.players, row.goal, table.own_skill).verdict)
        for row in rows
        if row.skill != table.own_skill and row.verdict != "not tested"
    }
    if not pairs:
        return ""
    if pairs & {("missed", "met"), ("missed", "undecided"), ("met", "missed")}:
        return "depends"
    return "holds" if pairs <= {("met", "met"), ("missed", "missed")} else "undecided"
