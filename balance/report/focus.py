"""Putting first what a study says that it is about."""

from collections.abc import Sequence
from dataclasses import replace

from balance.analysis.quantities import Quantity, named_quantities
from balance.report.opening import gravity
from balance.runs.manifest import Manifest, TargetInfo
from balance.sections import LEAD, Claim, Finding, Kind
from balance.views import CellView, RunView
from balance.words import listed, sentence

_ENDINGS_OF_A_METRIC = ("", "_change", "_win", "_effect")


def led_by_the_focus(
    manifest: Manifest, view: RunView, findings: Sequence[Finding]
) -> list[Finding]:
    """Each measure of the focus gets a leading finding, in the focus's order."""
    findings = list(findings)
    quantities = named_quantities(manifest, view.main)
    for place, (measure, named) in enumerate(zip(manifest.focus, quantities, strict=False)):
        about = [finding for finding in findings if finding.brief and _is_about(finding, measure)]
        if any(finding.importance >= LEAD for finding in about):
            continue
        if about:
            best = max(about, key=lambda finding: (*gravity(finding), _is_main(finding, view)))
            findings[findings.index(best)] = replace(best, importance=Kind.FOCUS, size=-place)
        elif known := [quantity for quantity in named if quantity.level(view.main).n]:
            findings.append(_plain_figures(view.main, known, place))
    return findings


def _is_main(finding: Finding, view: RunView) -> bool:
    return finding.facts[0].players == view.main.players


def _is_about(finding: Finding, measure: TargetInfo) -> bool:
    metrics = [measure.metric + ending for ending in _ENDINGS_OF_A_METRIC]
    return any(
        fact.metric in metrics and measure.of in ("", "*", fact.of) for fact in finding.facts
    )


def _plain_figures(cell: CellView, named: Sequence[Quantity], place: int) -> Finding:
    """Of a measure that no question speaks of. If it has members, the highest and the lowest."""
    ranked = sorted(named, key=lambda quantity: -quantity.level(cell).estimate)
    ends = {quantity: quantity.level(cell) for quantity in (ranked[0], ranked[-1])}
    return Finding(
        sentence(
            f"{cell.with_players} {listed([f'{q.phrase} is {fact}' for q, fact in ends.items()])}"
        ),
        Kind.FOCUS,
        list(ends.values()),
        question="focus",
        size=-place,
        brief=listed([f"{quantity.phrase} is {fact.plain}" for quantity, fact in ends.items()]),
        claims=[Claim.about(fact, quantity.phrase) for quantity, fact in ends.items()],
    )
