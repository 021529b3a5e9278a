"""A run's estimates and findings, in the shapes that the page draws. Nothing is computed here."""

import math
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from balance.analysis.components import component_sets
from balance.analysis.labels import parameter_label, value_label
from balance.analysis.quantities import Quantity, quantities, quantity_of
from balance.runs.manifest import Manifest
from balance.sections import PANEL_MARKS, Document, Finding
from balance.views import CellView, Fact
from balance.words import NO_VALUE, capital, sentence, spaced

Json = dict[str, Any]

_MOST_COMPONENTS = 40  # in a chart


def _number(value: float) -> float | None:
    return value if math.isfinite(value) else None


def _point(fact: Fact) -> Json:
    figures = {key: _number(getattr(fact, key)) for key in ("estimate", "low", "high")}
    return {**figures, "text": str(fact)}


def _chart(
    name: str, title: str, labels: Sequence[str], rows: Mapping[str, Sequence[Fact]]
) -> Json:
    """Figures with their intervals: a series for each of `rows`."""
    facts = [fact for row in rows.values() for fact in row]
    return {
        "name": name,
        "title": title,
        "labels": list(labels),
        "share": any(fact.share for fact in facts),
        "series": [{"name": key, "points": [*map(_point, row)]} for key, row in rows.items()],
    }


def _key_quantities(manifest: Manifest) -> list[Quantity]:
    named = [quantity_of(manifest, t.metric, t.of) for t in (*manifest.focus, *manifest.targets)]
    usual = [quantity for quantity in quantities(manifest.game, manifest.line_up) if quantity.key]
    return list({q.name: q for q in (*named, *usual) if q.of != "*"}.values())


def key_figures(manifest: Manifest, cells: Sequence[CellView]) -> Json:
    """The cells side by side, with each one's paired change from the first."""

    def entry(quantity: Quantity, cell: CellView) -> Json:
        level, change = quantity.entry(quantity.level(cell)), quantity.change(cell)
        return {
            "level": str(level) if level.n else NO_VALUE,
            "change": str(change) if change.n else "",
        }

    shown = [
        quantity
        for quantity in _key_quantities(manifest)
        if any(quantity.level(cell).n and quantity.level(cell).estimate for cell in cells)
    ]
    return {
        "columns": [{"name": cell.variant, "games": cell.games} for cell in cells],
        "rows": [
            {"name": q.name, "title": q.title, "entries": [entry(q, cell) for cell in cells]}
            for q in shown
        ],
    }


def charts(manifest: Manifest, cells: Sequence[CellView]) -> Iterator[Json]:
    def by_member(name: str, title: str, metric: str, prefix: str = "") -> Json:
        members = list(dict.fromkeys(of for cell in cells for of in cell.all(metric)))
        rows = {cell.variant: [cell.get(metric, of) for of in members] for cell in cells}
        return _chart(name, title, [capital(prefix + spaced(of)) for of in members], rows)

    first = cells[0]
    if first.outcome == "cooperative":
        yield by_member("success", "Games won", "success", "the table") | {"range": [0, 1]}
    else:
        yield by_member("seats", "Win share by seat", "seat_win", "seat ") | {
            "line": _number(first.fair)
        }
    for metric, word in (("team_win", "team"), ("role_win", "role"), ("bot_win", "bot")):
        if len(first.all(metric)) > 1:
            yield by_member(f"{word}s", f"Win share by {word}", metric)
    yield {
        "name": "length",
        "title": "Length in rounds",
        "histograms": [
            {"name": cell.variant, "counts": sorted(cell.histograms["rounds"].items())}
            for cell in cells
        ],
    }
    endings = list(manifest.game.endings)
    rows = {c.variant: [*(c.get("end", e) for e in endings), c.get("unfinished")] for c in cells}
    yield _chart(
        "endings", "How games end", [capital(spaced(e)) for e in (*endings, "capped")], rows
    )


def component_charts(manifest: Manifest, cell: CellView, series: str) -> Iterator[Json]:
    """Effects where the deal or an experiment gives them, and else how often each is taken."""
    for found in component_sets(manifest, cell):
        facts = {c.name: c.effect if found.method else c.taken for c in found.components}
        ranked = sorted((n for n in facts if facts[n].n), key=lambda name: -facts[name].estimate)
        what = "effect on winning" if found.method else "taken, when on offer"
        if len(ranked) > _MOST_COMPONENTS:
            half = _MOST_COMPONENTS // 2
            ranked, what = ranked[:half] + ranked[-half:], f"{what} (the top and bottom {half})"
        if ranked:
            rows = {series: [facts[name] for name in ranked]}
            chart = _chart(f"table {found.title}", f"{capital(found.title)}: {what}", ranked, rows)
            yield chart | {
                "is_list": True,
                "line": _number(found.typical) if found.method else None,
            }


def curves(manifest: Manifest, cells: Sequence[CellView]) -> Iterator[Json]:
    """Of a sweep of one parameter."""
    swept, name = [cell for cell in cells if cell.is_swept], manifest.swept[0]
    labels = [value_label(cell.parameters[name]) for cell in swept]
    for quantity in _key_quantities(manifest):
        facts = [quantity.entry(quantity.level(cell)) for cell in swept]
        if len({fact.estimate for fact in facts if fact.n}) > 1:
            chart = _chart(quantity.name, quantity.title, labels, {"sweep": facts})
            yield chart | {"across": capital(parameter_label(manifest, name))}


def scorecard(document: Document) -> list[Json]:
    return [
        {
            "topic": finding.topic,
            "grade": finding.grade,
            "text": sentence(finding.brief),
            "panel": PANEL_MARKS[finding.panel.status] if finding.panel else "",
        }
        for finding in document.scorecard
    ]


def verdict(document: Document) -> Json:
    """The report's opening."""

    def told(findings: Sequence[Finding]) -> list[Json]:
        return [{"text": finding.text, "panel": finding.panel_note} for finding in findings]

    return {
        "title": document.title,
        "subtitle": document.subtitle,
        "answer": list(document.answer),
        "scorecard": scorecard(document),
        "warnings": told(document.warnings),
        "findings": told(document.leading),
    }
