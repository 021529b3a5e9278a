"""A report's findings and tables for programs: `findings.json`, and a DataFrame.

`findings.json` has these keys:
- `findings_format` (1), `title` and `notices`.
- `answer`, the opening's sentences, and `scorecard`, the rows of `Results.scorecard`.
- `decision`, with `verdict`, `suggested`, `nearest`, `changes` (each with `old` and `new`) and
  `costs` (as facts).
- `findings`, the most important first. Each has the columns of `Results.findings_table`, its
  `facts` and a `replay` command. Its own metric and figures are those of its first fact.
- `sections`, each with `question`, `title`, `tables` (`columns` and `rows`) and `pictures` (`name`
  and `caption`). A table's entry is a text, a count or a fact.

A fact has `metric`, `of`, `variant`, `players`, `estimate`, `low`, `high` and `n`. `sure_low` and
`sure_high` bound the interval that allows for the number of comparisons. `share`, `change` and
`unit` say how to write it. What the games cannot give is null.

A finding's `verdict` is a word or two, such as `met`, `missed`, `undecided`, `not tested`, `moved`
or `not shown`, and is empty for a plain description. Its `importance` is about 100 for a doubt
about the run, 92 or more for what the study asks, 80 for a verdict, 60 for an effect, 40 for an
overview and 20 for a detail.

Beside the summary's metrics, facts may have `pair_win`, `field_win`, `rating`, `behind_best`,
`ban_effect`, `effect_span`, `deal_decides` and `strength`; `M_effect` for being dealt a measure's
label; and `T_effect`, `T_ban_effect` and `T_together` for a table of components.
"""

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
