"""The finding that says which variant to take, or that the rules should stay."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from balance.analysis.labels import PRESENT_RULES, parameter_label, value_label
from balance.analysis.verdicts import seat_tolerance
from balance.questions.sweep.choice import Choice, choice_of, is_broken, is_confirmed
from balance.questions.targets.analysis import Judged, overall
from balance.questions.targets.findings import claims_of, suggestion, unmet
from balance.runs.manifest import Manifest
from balance.sections import LEAD, Finding
from balance.views import CellView, RunView
from balance.words import listed

_MOST_NAMED = 2
_MOST_SPANS = 3


def choice_finding(manifest: Manifest, view: RunView, about: str) -> Finding:
    """`about` names the figure that the variants move most, if they move any."""
    choice = choice_of(manifest, view)
    if choice.suggested:
        finding = _suggested(manifest, view, choice, choice.suggested)
    else:
        text = (_against_targets if manifest.targets else _sound)(manifest, view, choice)
        if about and not manifest.targets and not text.startswith("Keep"):
            text += f", so choose by {about}"
        claims = claims_of(manifest, choice.usual) if manifest.targets else []
        facts = [verdict.estimate for _, verdict in choice.usual] if manifest.targets else []
        finding = Finding(f"{text}.", 0, facts, "keep", view.main, claims=claims)
    importance = LEAD + 3 if manifest.targets else LEAD - 0.5
    return replace(finding, importance=importance, advice=finding.text)


def _suggested(manifest: Manifest, view: RunView, choice: Choice, variant: str) -> Finding:
    chosen = choice.others[variant]
    label, claims = chosen[0][0].label, claims_of(manifest, chosen)
    if not (view.fresh and view.fresh.cell(variant, chosen[0][0].players)):
        told = suggestion(manifest, view, chosen, choice.usual)
        text = f"We suggest {label}, though fresh deals have not confirmed it: {told}."
        return Finding(text, 0, [v.estimate for _, v in chosen], "suggested", claims=claims)
    again = choice_of(manifest, view.fresh)
    facts = [verdict.estimate for _, verdict in again.others[variant]]
    if not is_confirmed(manifest, view.fresh, variant):
        text = f"Keep {present_rules(view)}: {label} looked better, but not on fresh deals."
        return Finding(text, 0, facts, "keep")
    told = suggestion(manifest, view.fresh, again.others[variant], again.usual)
    return Finding(
        f"We suggest {label}: on fresh deals {told}.", 0, facts, "confirmed", claims=claims
    )


def present_rules(view: RunView) -> str:
    """As a point of the sweep, if they are one."""
    main = view.main
    twins = (
        c for c in view.variants if c.is_swept and (c.play, c.family) == (main.play, main.family)
    )
    return next((cell.label for cell in twins), PRESENT_RULES)


def _against_targets(manifest: Manifest, view: RunView, choice: Choice) -> str:
    keep = f"Keep {present_rules(view)}"
    if overall(choice.usual) != "met":
        return f"{keep}: no variant is shown to do better on {unmet(manifest, choice.usual)}"
    met = {name for name, own in choice.others.items() if overall(own) == "met"}
    if len(met) == len(choice.others):
        return f"{keep}: every target is met, as it is in every variant"
    failing = [pair for own in choice.others.values() if overall(own) != "met" for pair in own]
    rest = f"the other variants fall short on {unmet(manifest, failing)}"
    if not _changing(view, met):
        return f"{keep}: every target is met, and {rest}"
    return f"{keep}: every target is met with {described(manifest, view, met)}, and {rest}"


def _sound(manifest: Manifest, view: RunView, choice: Choice) -> str:
    """A variant is unsound if it stalls, has equal scores, or surely makes the seats unfair."""
    broken = {name for name, own in choice.others.items() if is_broken(own)}
    unfair = {n for n, own in choice.others.items() if _is_less_fair(manifest, view, own)} - broken
    if not broken | unfair:
        if overall(choice.usual) == "missed" and view.main.has_seat_gap:
            return "No variant is shown to mend the seats or to harm them much, and all finish"
        harm = "make the seats unfair or to stall" if view.main.has_seat_gap else "stall"
        return f"Every variant looks sound: none is shown to {harm}"
    faults = {"the seats are unfair": unfair, "games stall or the scores are equal": broken}
    avoided = listed(
        [
            f"{described(manifest, view, names)}, where {fault}"
            for fault, names in faults.items()
            if names
        ]
    )
    if not _changing(view, sound := choice.others.keys() - broken - unfair):
        return f"Keep {present_rules(view)}, and avoid {avoided}"
    rest = described(manifest, view, sound)
    is_named = not rest.endswith("variants")
    return f"Avoid {avoided}; " + (
        f"the game is sound with {rest}" if is_named else "the rest are sound"
    )


def _changing(view: RunView, names: Collection[str]) -> bool:
    """Whether any of these variants has other rules than the baseline."""
    return any(c.variant in names and c.play != view.baseline_of(c).play for c in view.variants)


def _is_less_fair(manifest: Manifest, view: RunView, verdicts: Sequence[Judged]) -> bool:
    tolerance = seat_tolerance(manifest.targets).max or 0
    for cell in {cell.number: cell for cell, _ in verdicts if cell.has_seat_gap}.values():
        gap, usual = cell.get("seat_gap"), view.baseline_of(cell).get("seat_gap")
        if gap.is_above(tolerance + (usual.estimate if usual.low > tolerance else 0)):
            return True
    return False


def described(manifest: Manifest, view: RunView, names: Collection[str]) -> str:
    """Some variants in a few words: `river length 6 to 9`, their names, or their count."""
    cells = [cell for cell in view.variants if cell.players == view.main.players]
    spans = list(_spans(manifest, cells, names))
    if 0 < len(spans) <= _MOST_SPANS:
        return f"{parameter_label(manifest, manifest.swept[0])} {listed(spans, 'or')}"
    if len(names) <= _MOST_NAMED:
        return listed([cell.label for cell in cells if cell.variant in names], "or")
    return f"{len(names):,} of the {len(cells):,} variants"


def _spans(manifest: Manifest, cells: Sequence[CellView], names: Collection[str]) -> Iterator[str]:
    """The runs of neighbouring values, if one number is swept."""
    swept = manifest.swept[0] if len(manifest.swept) == 1 else ""
    if not all(type(cell.parameters.get(swept)) in (int, float) for cell in cells):
        return
    for family, own in groupby(cells, key=lambda cell: cell.family):
        where = "" if family == manifest.cells[0].family else f" in “{family}”"
        rising = sorted(own, key=lambda cell: cell.parameters[swept])
        for is_named, run in groupby(rising, key=lambda cell: cell.variant in names):
            first, *more = (value_label(cell.parameters[swept]) for cell in run)
            if is_named:
                yield (f"{first} to {more[-1]}" if more else first) + where
