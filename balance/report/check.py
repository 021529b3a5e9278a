"""The short summary that `balance check` writes: each target's verdict in each cell."""

from balance.decision.choosing import Decision
from balance.decision.phrases import state
from balance.decision.table import Row, Table, Verdict
from balance.report.document import Document
from balance.runs.manifest import Manifest
from balance.sections import Entry, Finding, ReportTable, Section
from balance.words import listed

_HEADLINES = {"met": "passed", "missed": "failed"}
_ORDER = ("missed", "undecided", "not tested", "met")


def checked_rows(table: Table) -> list[Row]:
    """Return the rows on the targets in every cell. Without targets, those on the seats count."""
    goals = [goal for goal in table.goals if goal.is_target]
    goals = goals or [goal for goal in table.goals if goal.name == "seat_gap"]
    return [
        row
        for option in table.options
        for row in table.counted(option.name, goals)
        if not (row.goal.is_relative and option is table.baseline)
    ]


def check_verdict(table: Table) -> Verdict:
    return table.verdict(checked_rows(table))


def check_document(manifest: Manifest, decision: Decision, answer: list[str]) -> Document:
    table = decision.table
    rows = [r for r in checked_rows(table) if r.verdict != "not tested" or table.is_required(r)]
    rows.sort(key=lambda row: (_ORDER.index(row.verdict), not table.is_required(row)))
    deciding = [row.verdict for row in rows if row.verdict == "missed" or table.is_required(row)]
    tally = listed([f"{deciding.count(v)} {v}" for v in _ORDER if v in deciding]) or "no verdict"
    if len(deciding) < len(rows):
        tally += " among the rows that decide it"
    verdict = check_verdict(table)
    texts = [f"The check {_HEADLINES.get(verdict, 'is undecided')}: {tally}."]
    texts += [
        f"{row.goal.name} is missed in {row.variant}: {state(table, row)}."
        for row in rows
        if row.verdict == "missed" and row.skill != table.own_skill
    ]
    about = f"{manifest.game.title} · played by {listed(manifest.line_up)} · seed {manifest.seed}"
    notices = (
        [] if manifest.targets else ["The study has no targets, so the usual tolerance is checked."]
    )
    columns = ["Verdict", "Target", "Variant", "Players", "Skill", "Limits", "Estimate", "Remark"]
    verdicts = ReportTable(columns, [_entries(table, row) for row in rows], len(columns))
    findings = [Finding(text, verdict=verdict) for text in texts]
    return Document(
        manifest.title, about, findings, notices, [Section("Verdicts", [verdicts])], answer
    )


def _entries(table: Table, row: Row) -> list[Entry]:
    remark = row.reason
    if row.verdict == "undecided" and row.games_needed and row.skill == table.own_skill:
        remark = f"if it stays there, about {row.games_needed:,} more games will tell"
    figure = (
        row.figure.in_unit("pp") if row.figure.share and row.figure.is_in_points else row.figure
    )
    place = row.variant, str(row.players), row.skill
    return [row.verdict, row.goal.name, *place, row.goal.wish, figure, remark]
