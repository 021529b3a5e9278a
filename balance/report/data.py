"""A report's findings and tables for programs: `findings.json`, and a DataFrame."""

import json
import math
from dataclasses import asdict
from typing import Any

import pandas as pd

from balance.decision.choosing import Decision
from balance.report.document import Document
from balance.sections import Entry, Finding, Picture, ReportTable, Section
from balance.views import Estimate, Fact

_FORMAT = 1
_LEADING = ("metric", "of", "variant", "players", "estimate", "low", "high", "n")
_OPTION_COLUMNS = ["variant", "players", "goal", "skill", "estimate", "low", "high", "n", "verdict"]
_COLUMNS = ["question", *_LEADING, "verdict", "importance", "text"]


def findings_json(document: Document) -> bytes:
    content = {
        "findings_format": _FORMAT,
        "title": document.title,
        "answer": list(document.answer),
        "decision": decision_json(document.decision) if document.decision else None,
        "scorecard": [asdict(score) for score in document.scorecard],
        "notices": document.notices,
        "findings": [_finding(finding) | _game(document, finding) for finding in document.ranked],
        "sections": [_section(section) for section in document.sections],
    }
    return json.dumps(content, ensure_ascii=False, allow_nan=False).encode()


def findings_frame(document: Document) -> pd.DataFrame:
    frame = pd.DataFrame([_finding(finding) for finding in document.ranked], columns=_COLUMNS)
    types = {"estimate": float, "low": float, "high": float, "players": "Int64", "n": "Int64"}
    return frame.astype(types)


def scorecard_frame(document: Document) -> pd.DataFrame:
    rows = [asdict(score) for score in document.scorecard]
    return pd.DataFrame(rows, columns=["topic", "grade", "text", "with_other_players"])


def options_frame(decision: Decision | None) -> pd.DataFrame:
    """Return a row for each variant, player count, goal and skill."""
    rows = (
        (row.variant, row.players, row.goal.name, row.skill, *_figures_of(row.figure), row.verdict)
        for option in (decision.table.options if decision else ())
        for row in (decision.table.rows(option.name) if decision else ())
    )
    return pd.DataFrame(rows, columns=_OPTION_COLUMNS)


def _figures_of(fact: Fact) -> tuple[float, float, float, int]:
    return fact.estimate, fact.low, fact.high, int(fact.n)


def decision_json(decision: Decision) -> dict[str, Any]:
    return {
        "verdict": decision.verdict,
        "suggested": decision.suggested,
        "nearest": decision.nearest,
        "changes": {
            name: {"old": old, "new": new} for name, (old, new) in decision.changes.items()
        },
        "costs": [_figure(fact) for fact in decision.costs],
    }


def _game(document: Document, finding: Finding) -> dict[str, Any]:
    place = document.game_for(finding)
    return {"replay": document.games[place - 1].command if place else None}


def _finding(finding: Finding) -> dict[str, Any]:
    """Return a finding as JSON, with the fields of its first fact as its own."""
    facts = [_figure(fact) for fact in finding.facts]
    leading: dict[str, Any] = {key: facts[0].get(key) if facts else None for key in _LEADING}
    if finding.cell and not facts:
        leading |= {"variant": finding.cell.variant, "players": finding.cell.players}
    return {
        "question": finding.question,
        **leading,
        "verdict": finding.verdict,
        "importance": float(finding.importance),
        "text": finding.text,
        "facts": facts,
    }


def _section(section: Section) -> dict[str, Any]:
    tables = [block for block in section.blocks if isinstance(block, ReportTable)]
    pictures = [block for block in section.blocks if isinstance(block, Picture)]
    return {
        "question": section.question,
        "title": section.title,
        "tables": [
            {"columns": list(t.columns), "rows": [list(map(_entry, row)) for row in t.rows]}
            for t in tables
        ],
        "pictures": [{"name": p.name, "caption": p.caption} for p in pictures],
    }


def _entry(entry: Entry) -> Any:
    if isinstance(entry, Estimate):
        return _figure(entry)
    return entry if isinstance(entry, int) else str(entry)


def _figure(estimate: Estimate) -> dict[str, Any]:
    """Return an estimate's fields for JSON. That has no NaN, so a missing figure is null."""
    fields = asdict(estimate) | {"n": int(estimate.n)}
    if isinstance(estimate, Fact) and not estimate.players:
        fields["players"] = None
    return {
        key: None if isinstance(value, float) and not math.isfinite(value) else value
        for key, value in fields.items()
    }
