"""A run's estimates and findings, in the shapes that the page draws."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import reduce
from typing import Any

from balance.analysis.components import Component, ComponentSet, component_sets
from balance.analysis.labels import parameter_label, value_label
from balance.analysis.quantities import Quantity, quantities, quantity_of
from balance.charts import Axis, Chart, Dots, Limits
from balance.charts.common import (
    series_of,
)
from balance.charts.page import chart_json
from balance.decision.choosing import Decision
from balance.decision.goals import COMPONENTS, ROLES
from balance.decision.phrases import amount
from balance.decision.wording import tried_nothing
from balance.experiments.pricing.curves import pooled
from balance.questions.baseline.pictures import (
    ending_shares,
    endings_chart,
    length_chart,
    seats_chart,
)
from balance.questions.components.pictures import KEY, MOST_PICTURED, ranking_chart, taken_chart
from balance.questions.sweep.pictures import sweep_chart
from balance.report.document import Document
from balance.runs.manifest import Manifest
from balance.runs.records import Round
from balance.sections import Finding
from balance.stats import critical
from balance.views import CellView, Estimate, RunView
from balance.words import NO_VALUE, capital, few_of, spaced

Json = dict[str, Any]


def _shown(name: str, title: str, chart: Chart, note: str = "") -> Json:
    """Return a chart as JSON under a heading. A lone panel needs no title of its own."""
    if len(chart.panels) == 1:
        chart = replace(chart, panels=[replace(chart.panels[0], title="")])
    return {"name": name, "note": note, **chart_json(replace(chart, title=title))}


def _key_quantities(manifest: Manifest) -> list[Quantity]:
    named = [quantity_of(manifest, t.metric, t.of) for t in (*manifest.focus, *manifest.targets)]
    usual = [quantity for quantity in quantities(manifest.game, manifest.line_up) if quantity.key]
    return list({q.name: q for q in (*named, *usual) if q.of != "*"}.values())


def key_figures(manifest: Manifest, cells: Sequence[CellView]) -> Json:
    """Set the cells side by side, with each one's paired change from the first."""

    def entry(quantity: Quantity, cell: CellView) -> Json:
        level, change = quantity.entry(quantity.level(cell)), quantity.change(cell)
        return {
            "level": str(level) if level.n else NO_VALUE,
            "change": "" if not change.n else str(change) if change.high or change.low else "same",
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


def charts(cells: Sequence[CellView]) -> Iterator[Json]:
    """Chart the cells, which have one player count, but not a figure with one value."""
    first = cells[0]
    if first.outcome == "cooperative":
        yield _shown("success", "Games won", _by_member(cells, "success", (0, 1)))
    else:
        yield _shown("seats", "Win share by seat", seats_chart(cells, Dots))
    for metric, word in (("team_win", "team"), ("role_win", "role"), ("bot_win", "bot")):
        if len(first.all(metric)) > 1:
            yield _shown(f"{word}s", f"Win share by {word}", _by_member(cells, metric))
    if len({rounds for cell in cells for rounds in cell.histograms["rounds"]}) > 1:
        yield _shown("length", "Length in rounds", length_chart(cells))
    endings = (one for cell in cells for one in ending_shares(cell).items())
    if len({name for name, share in endings if share.estimate > 0}) > 1:
        yield _shown("endings", "How games end", endings_chart(cells))


def _by_member(cells: Sequence[CellView], metric: str, limits: Limits = (None, None)) -> Chart:
    members = list(dict.fromkeys(of for cell in cells for of in cell.all(metric)))
    series = [series_of((cell.get(metric, of) for of in members), cell.variant) for cell in cells]
    places = Axis(names=[capital(spaced(of or "the table")) for of in members])
    return Chart([Dots(series, places, Axis(format="percent", limits=limits), in_rows=True)])


def components(manifest: Manifest, cell: CellView, is_final: bool) -> Json:
    """Return the tables' charts, and for each row the figure that stands beside it."""
    sets = list(component_sets(manifest, cell))
    effects = {
        found.table.table: {one.name: _effect(one, is_final) for one in found.components}
        for found in sets
    }
    return {"components": list(_component_charts(sets, is_final)), "effects": effects}


def _effect(component: Component, is_final: bool) -> Json:
    effect, taken = component.effect, component.taken
    verdict = component.verdict if is_final and component.verdict != "not tested" else ""
    if effect.n and component.verdict != "staple":
        return {"text": str(effect), "value": effect.estimate, "verdict": verdict}
    text = f"taken {taken}" if taken.n else ""
    return {"text": text, "value": None, "verdict": verdict}


def _component_charts(sets: Sequence[ComponentSet], is_final: bool) -> Iterator[Json]:
    """Chart each table's effects if they are known, and else how often each row is taken.

    Colours give verdicts, so they wait until the figures are final.
    """
    for found in sets:
        name, title = f"table {found.title}", capital(found.title)
        taken = [component for component in found.components if component.taken.n]
        if found.judged:
            chart, note = ranking_chart(found, is_final), KEY if is_final else ""
            what = f"effect on winning{_of_many(found.judged)}"
            yield _shown(name, f"{title}: {what}", chart, note)
        elif taken:
            taken.sort(key=lambda component: -component.taken.estimate)
            what = f"taken, when on offer{_of_many(taken)}"
            yield _shown(name, f"{title}: {what}", taken_chart(taken))


def _of_many(components: Sequence[Component]) -> str:
    return " (the top and the bottom)" if len(components) > MOST_PICTURED else ""


def curves(manifest: Manifest, view: RunView) -> Iterator[Json]:
    """Chart each key figure that varies in a sweep of one parameter."""
    swept = [cell for cell in view.variants if cell.is_swept]
    for quantity in _key_quantities(manifest) if len(manifest.swept) == 1 else ():
        if len({level.estimate for level in map(quantity.level, swept) if level.n}) > 1:
            yield _shown(quantity.name, quantity.title, sweep_chart(manifest, view, quantity))


def suggestion(manifest: Manifest, changes: Mapping[str, Any]) -> Json | None:
    """Return changes to the rules as the page applies them, or None if there are none."""
    named = [f"{parameter_label(manifest, name)} {value_label(v)}" for name, v in changes.items()]
    return {"what": capital(few_of(named)), "changes": dict(changes)} if changes else None


def values_tried(manifest: Manifest) -> Json | None:
    """Return each value that the pricing of one row has tried, with that row's effect at it."""
    if not (pricing := manifest.pricing) or len(pricing.only) != 1:
        return None
    row, tried = pricing.only[0], defaultdict[float, list[Round]](list)
    for played in pricing.rounds:
        tried[played.values[row]].append(played)
    key = f"{pricing.table}.{row}.{pricing.column}"
    values = [
        {
            "value": value_label(number),
            "effect": _effect_in(rounds, row),
            "is_old": value == pricing.old[row],
            "is_new": value == pricing.new[row],
            "suggestion": None if rounds[0].illegal else suggestion(manifest, {key: number}),
        }
        for value, rounds in sorted(tried.items())
        for number in [int(value) if float(value).is_integer() else value]
    ]
    return {"row": row, "column": spaced(pricing.column), "values": values}


def _effect_in(rounds: Sequence[Round], row: str) -> str:
    """Write a row's effect in these rounds, which played the same values on different deals."""
    if not (effects := [one.effects[row] for one in rounds if row in one.effects]):
        is_unoffered = any(row in one.unoffered for one in rounds)
        return rounds[0].illegal or ("No seat could get it" if is_unoffered else "Not measured")
    effect, error = reduce(pooled, effects)
    margin = critical.normal() * error
    return str(Estimate(effect, effect - margin, effect + margin, share=True, change=True))


def remedy(decision: Decision) -> Json | None:
    if not (decision.chosen and decision.changes):
        return None
    changes = {name: new for name, (_, new) in decision.changes.items()}
    return {"what": capital(decision.chosen.option.label), "changes": changes}


def relative_goals(decision: Decision, variant: str) -> list[str]:
    """Give a variant's verdict on each target that asks for a change from the baseline."""
    rows = (row for row in decision.table.counted(variant) if row.goal.is_relative and row.figure.n)
    return [f"{capital(row.goal.wish)}: {row.verdict} ({amount(row.figure)})." for row in rows]


def _untried_search(decision: Decision) -> Json | None:
    """Return the task that could mend a problem against which nothing has been tried.

    It names the goal, since a search's own first games may be too few to show the problem.
    """
    if not tried_nothing(decision):
        return None
    goal = decision.problems[0].goal
    limits = {end: at for end, at in (("min", goal.min), ("max", goal.max)) if at is not None}
    kind = "price" if goal.topic in (COMPONENTS, ROLES) else "tune"
    return {"kind": kind, "goal": "" if goal.is_target else goal.name, "limits": limits}


def verdict(document: Document) -> Json:
    """Return the report's opening."""

    def told(findings: Sequence[Finding]) -> list[Json]:
        return [{"text": finding.text} for finding in findings]

    return {
        "title": document.title,
        "subtitle": document.subtitle,
        "answer": list(document.answer),
        "outcome": document.decision and document.decision.verdict,
        "remedy": document.decision and remedy(document.decision),
        "untried": document.decision and _untried_search(document.decision),
        "scorecard": [vars(score) for score in document.scorecard],
        "skills": list(document.skills),
        "warnings": told(document.warnings),
        "findings": told(document.leading),
    }
