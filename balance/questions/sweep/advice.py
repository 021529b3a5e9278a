"""The finding that says which variant to take, or that the rules should stay."""

from dataclasses import replace

from balance.questions.sweep.choice import Choice, choice_of, is_confirmed
from balance.questions.sweep.naming import described, present_rules
from balance.questions.sweep.standing import changes_the_rules, standing_of_the_variants
from balance.questions.targets.analysis import overall
from balance.questions.targets.findings import claims_of, suggestion, unmet
from balance.runs.manifest import Manifest
from balance.sections import Finding, Kind
from balance.views import RunView


def choice_finding(manifest: Manifest, view: RunView, about: str) -> Finding:
    """`about` names the figure that the variants move most, if they move any."""
    choice = choice_of(manifest, view)
    if choice.suggested:
        finding = _suggested(manifest, view, choice, choice.suggested)
    else:
        if manifest.targets:
            text = _against_targets(manifest, view, choice)
        else:
            text = standing_of_the_variants(manifest, view, about)
        claims = claims_of(manifest, choice.usual) if manifest.targets else []
        facts = [verdict.estimate for _, verdict in choice.usual] if manifest.targets else []
        finding = Finding(f"{text}.", 0, facts, "keep", view.main, claims=claims)
    kind = Kind.CHOICE_BY_TARGETS if manifest.targets else Kind.CHOICE
    return replace(finding, importance=kind, advice=finding.text)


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


def _against_targets(manifest: Manifest, view: RunView, choice: Choice) -> str:
    keep = f"Keep {present_rules(view)}"
    if overall(choice.usual) != "met":
        return f"{keep}: no variant is shown to do better on {unmet(manifest, choice.usual)}"
    met = {name for name, own in choice.others.items() if overall(own) == "met"}
    if len(met) == len(choice.others):
        return f"{keep}: every target is met, as it is in every variant"
    failing = [pair for own in choice.others.values() if overall(own) != "met" for pair in own]
    is_sure = all(overall(own) != "undecided" for own in choice.others.values())
    how = "fall short" if is_sure else "fall short or are undecided"
    rest = f"the other variants {how} on {unmet(manifest, failing)}"
    if not changes_the_rules(view, met):
        return f"{keep}: every target is met, and {rest}"
    return f"{keep}: every target is met with {described(manifest, view, met)}, and {rest}"
