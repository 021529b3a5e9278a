"""Sentences on components: the strongest, the weakest, and those never or always taken."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from balance.analysis.components import Component, ComponentSet
from balance.analysis.quantities import POINTS
from balance.runs.manifest import Manifest
from balance.sections import (
    COMPONENTS,
    Claim,
    Finding,
    Grade,
    Kind,
)
from balance.views import Fact, RunView
from balance.words import few_of, round_percent, sentence, spaced

_NOW_AND_THEN, _SELDOM = 0.05, 0.1  # of the offers
_MAIN_CELLS_LEAD = (
    0.15  # of win share: another player count comes first only if it is so much worse
)


def verdict_findings(
    manifest: Manifest, view: RunView, found: ComponentSet, picture: str
) -> Iterator[Finding]:
    """Give a finding on the too strong and one on the too weak, or else one on all components."""
    if len(found.judged) < 2:
        yield from _not_tested(view, found)
        return
    sides = [some for some in (found.called("too strong"), found.called("too weak")[::-1]) if some]
    kind, size, grade = _kind(manifest, view, found), _size(view, found), _grade(found)
    best, worst = _ends(found)
    named_first = (worst, best) if sides and sides[0][0] is worst else (best, worst)
    findings = [_outside(found, some) for some in sides] or [_inside(found)]
    yield replace(
        findings[0],
        importance=kind,
        size=size,
        facts=[*findings[0].facts, *_facts(found, worst)],
        brief=view.at_count(found.cell) + _in_brief(found, grade),
        advice=_advice(found) if sides else "",
        topic=COMPONENTS,
        grade=grade,
        claims=[claim for one in named_first for claim in _claims(found, one, grade)],
        picture=picture,
    )
    for finding in findings[1:]:
        claims = list(_claims(found, worst, grade))
        yield replace(finding, importance=kind, size=size, claims=claims, picture=picture)


def why_not_tested(found: ComponentSet) -> str:
    if found.are_only_played:
        return (
            "Seats play them from their hands, and the game's piles show no draw to judge them by."
        )
    return "No experiment has measured what each is worth to a seat. balance ablate runs them."


def _not_tested(view: RunView, found: ComponentSet) -> Iterator[Finding]:
    """Say that a table was not tested. Only the main cell counts, as no other has experiments."""
    if found.cell is view.main and len(found.untested) > 1:
        brief = f"the {found.title} were not tested"
        yield Finding(
            f"{sentence(brief)} {why_not_tested(found)}",
            Kind.COMPONENTS_UNTESTED,
            verdict="not tested",
            cell=found.cell,
            brief=brief,
            topic=COMPONENTS,
            grade="not tested",
        )


def _untested_aside(found: ComponentSet) -> str:
    """Return the end of a sentence, naming the components that too few games let us test."""
    names = few_of([f"“{component.name}”" for component in found.untested], 3)
    return f", but too few games let us test {names}" if names else ""


def _ends(found: ComponentSet) -> tuple[Component, Component]:
    """Return the strongest and the weakest, preferring those surely outside the tolerance."""
    strong, weak = found.called("too strong"), found.called("too weak")
    return (strong or found.judged)[0], (weak or found.judged)[-1]


def _grade(found: ComponentSet) -> Grade:
    verdicts = {component.verdict for component in found.judged}
    if verdicts & {"too strong", "too weak"}:
        return "a problem"
    return "fine" if verdicts == {"fine"} and not found.untested else "undecided"


def _kind(manifest: Manifest, view: RunView, found: ComponentSet) -> Kind:
    """Components come before the seats if they are further apart, and nothing else is asked."""
    cell, span = found.cell, found.judged[0].effect.estimate - found.judged[-1].effect.estimate
    if _grade(found) != "a problem":
        return Kind.COMPONENTS_FINE
    if manifest.verb == "ablate" and manifest.experiments and not manifest.focus:
        return Kind.COMPONENT_ASKED
    if view.variants or (cell.has_seat_gap and span < cell.get("seat_gap").estimate):
        return Kind.COMPONENT
    return Kind.COMPONENT_FIRST


def _size(view: RunView, found: ComponentSet) -> float:
    """Return how far the farthest component surely is from a typical one, in win share."""
    beyond = (
        max(c.effect.sure_low - found.typical, found.typical - c.effect.sure_high)
        for c in found.judged
    )
    return max(0, *beyond) + (_MAIN_CELLS_LEAD if found.cell is view.main else 0)


def _facts(found: ComponentSet, component: Component) -> list[Fact]:
    if found.method == "dealt":
        return [component.with_it]
    return [component.effect, component.with_it, component.without_it, component.taken]


def _getting(found: ComponentSet) -> str:
    return "drawing" if found.method == "drawn" else "taking"


def _where_typical(found: ComponentSet) -> str:
    typical = replace(found.judged[0].effect, estimate=found.typical)
    return f"where a typical {found.noun} makes {typical.plain}"


def _outside(found: ComponentSet, some: Sequence[Component]) -> Finding:
    first, *others = some
    text = f"the {found.noun} “{first.name}” is {first.verdict}: "
    if found.method == "dealt":
        text += f"a seat that is dealt it wins {first.with_it}"
        text += f", against a fair {round_percent(found.cell.fair)}"
    elif found.method == "drawn":
        text += f"a seat that draws it wins {first.with_it.plain}, and after any draw "
        text += f"{first.without_it.plain}. That is {first.effect.text(POINTS)}, "
        text += _where_typical(found)
    else:
        text += f"a seat that must take it wins {first.with_it.plain}, and one that may not "
        text += f"{first.without_it.plain}. That is {first.effect.text(POINTS)}, "
        text += _where_typical(found)
    text += found.cell.aside
    if first.use in ("never taken", "always taken"):
        often = "hardly ever" if first.use == "never taken" else "nearly always"
        text += f". It is {often} {'played' if found.method == 'drawn' else 'taken'}"
    if found.method == "chosen" and first.verdict == "too strong" and first.taken.high < _SELDOM:
        text += f". These bots take it at only {first.taken.plain} of its offers, "
        text += "so they may underrate it"
    if found.method == "chosen" and first.without_it.is_above(found.cell.fair + found.tolerance):
        text += ". A seat gains by leaving it alone, so these bots take it too readily"
    if others:
        names = few_of([f"“{other.name}”" for other in others], 4)
        text += f". Also {first.verdict}: {names}"
    told = sentence(f"{found.cell.with_players} {text}")
    return Finding(told, facts=_facts(found, first), verdict=first.verdict)


def _inside(found: ComponentSet) -> Finding:
    best, worst, cell = found.judged[0], found.judged[-1], found.cell
    is_fine, limit = _grade(found) == "fine", f"{100 * found.tolerance:g} {POINTS}"
    if found.method == "dealt":
        text = f"a seat that is dealt the {found.noun} “{best.name}” wins {best.with_it}"
        text += f", and one with “{worst.name}” {worst.with_it}"
    else:
        text = (
            f"{_getting(found)} the {found.noun} “{best.name}” moves a seat's wins by {best.effect}"
        )
        text += f", and “{worst.name}” by {worst.effect}, {_where_typical(found)}"
    lead = f"every {found.noun} is within" if is_fine else f"no {found.noun} is shown to go beyond"
    text += cell.aside + _untested_aside(found)
    told = sentence(f"{cell.with_players} {lead} the tolerance of {limit}: {text}")
    return Finding(
        told, facts=_facts(found, best), verdict="hardly matters" if is_fine else "not shown"
    )


def _in_brief(found: ComponentSet, grade: Grade) -> str:
    (best, worst), noun = _ends(found), found.noun
    if found.method == "dealt":
        if not best.effect.is_above(worst.effect.sure_high):
            return f"no {noun} is shown to be better to be dealt than another"
        if grade == "fine":
            span = f"{worst.with_it.plain} to {best.with_it.plain} of wins"
            return f"the {noun} that a seat is dealt matters little ({span})"
        text = f"a seat that is dealt the {noun} “{best.name}” wins {best.with_it.plain}"
        return f"{text}, and one with “{worst.name}” {worst.with_it.plain}"
    if grade != "a problem":
        how = "" if grade == "fine" else "shown to be "
        return f"no {noun} is {how}too strong or too weak{_untested_aside(found)}"
    ends = [one for one in (best, worst) if one.verdict in ("too strong", "too weak")]
    parts = [f"“{one.name}” is {one.verdict} ({one.effect.plain} of win share)" for one in ends]
    return f"the {noun} {' and '.join(parts)}"


def _advice(found: ComponentSet) -> str:
    table = found.table
    if table.cost_column:
        return f"Let balance price even out the {found.title} by their {spaced(table.cost_column)}."
    return f"Weaken “{found.judged[0].name}” or strengthen “{found.judged[-1].name}”."


def _claims(found: ComponentSet, component: Component, grade: Grade) -> Iterator[Claim]:
    """Give a component's claims. One that needs an experiment has them only if it is off."""
    if found.method != "dealt":
        if component.verdict in ("too strong", "too weak"):
            label = f"the win share by {_getting(found)} the {found.noun} “{component.name}”"
            yield Claim.effect(component.effect, label, found.typical)
        return
    win, fair = component.with_it, found.cell.fair
    label = f"the win share with the {found.noun} “{component.name}”"
    if grade == "fine":
        yield Claim(win, label, fair - found.tolerance, fair + found.tolerance)
    elif win.is_above(fair) or win.is_below(fair):
        yield Claim.effect(win, label, fair)
    else:
        yield Claim.about(win, label)


def use_findings(found: ComponentSet) -> Iterator[Finding]:
    def of_use(use: str) -> list[Component]:
        return [c for c in found.components if c.use == use and c.verdict != "staple"]

    def names(some: Sequence[Component]) -> str:
        return few_of([f"“{component.name}”" for component in some])

    where, take = found.cell.with_players, "play" if found.method == "drawn" else "take"
    if never := [
        c for c in of_use("never taken") if c.verdict != "too weak"
    ]:  # else told with that
        label = "the share of offers at which “{}” is taken"
        claims = [Claim(c.taken, label.format(c.name), high=_NOW_AND_THEN) for c in never]
        often = "hardly ever" if any(component.taken.estimate for component in never) else "never"
        text = sentence(f"{where} these bots {often} {take} {names(never)}")
        facts = [component.taken for component in never]
        yield Finding(
            text, Kind.UNUSED_COMPONENT, facts, "never taken", is_warning=True, claims=claims
        )
    if always := of_use("always taken"):
        text = sentence(f"{where} these bots {take} {names(always)} nearly whenever they can")
        yield Finding(
            text, Kind.ALWAYS_TAKEN, [component.taken for component in always], "always taken"
        )
    if absent := of_use("never offered"):
        text = sentence(f"{where} no seat is ever offered {names(absent)}")
        kind = Kind.NEVER_AFFORDED if found.table.costs else Kind.PLAIN_DETAIL
        yield Finding(text, kind, [component.offered for component in absent], "never offered")
