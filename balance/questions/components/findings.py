"""Sentences on components: the strongest, the weakest, and those never or always taken."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from balance.analysis.components import Component, ComponentSet
from balance.analysis.quantities import POINTS
from balance.runs.manifest import Manifest
from balance.sections import Finding, Kind
from balance.views import Fact
from balance.words import few_of, round_percent, sentence

_NOW_AND_THEN, _SELDOM = 0.05, 0.1  # of the offers


def verdict_findings(manifest: Manifest, found: ComponentSet, picture: str) -> list[Finding]:
    """Give a finding on the too strong and one on the too weak, or else one on all components."""
    if manifest.is_random_play or len(found.judged) < 2:
        return []
    sides = [some for some in (found.called("too strong"), found.called("too weak")[::-1]) if some]
    kind = Kind.MAIN_ANSWER if manifest.verb == "ablate" else Kind.PROBLEM
    first, *others = [_outside(found, some) for some in sides] or [_inside(found)]
    first = replace(first, facts=[*first.facts, *_facts(found, found.judged[-1])])
    return [
        replace(
            f, importance=kind if sides else Kind.DESCRIPTION, size=_size(found), picture=picture
        )
        for f in (first, *others)
    ]


def why_not_tested(manifest: Manifest, found: ComponentSet) -> str:
    if manifest.is_random_play:
        return "Every choice is random, which says nothing of what each is worth to a player."
    if found.are_only_played:
        return (
            "Seats play them from their hands, and the game's piles show no draw to judge them by."
        )
    if not any(component.offered.n for component in found.components):
        return (
            "The games record no seat that takes one or is dealt one, so no experiment can measure "
            "them. A sweep of one of their numbers shows what it does to the game."
        )
    return "No experiment has measured what each is worth to a seat. balance ablate runs them."


def untested_findings(manifest: Manifest, found: ComponentSet) -> Iterator[Finding]:
    if (manifest.is_random_play or len(found.judged) < 2) and len(found.untested) > 1:
        text = f"The {found.title} were not tested. {why_not_tested(manifest, found)}"
        yield Finding(text, Kind.DESCRIPTION, verdict="not tested", cell=found.cell)


def _untested_aside(found: ComponentSet) -> str:
    """Return the end of a sentence, naming the components that too few games let us test."""
    names = few_of([f"“{component.name}”" for component in found.untested], 3)
    return f", but too few games let us test {names}" if names else ""


def _size(found: ComponentSet) -> float:
    """Return how far the farthest component surely is from a typical one, in win share."""
    beyond = (
        max(c.effect.sure_low - found.typical, found.typical - c.effect.sure_high)
        for c in found.judged
    )
    return max(0, *beyond)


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
    told = sentence(f"{found.cell.where} {text}")
    return Finding(told, facts=_facts(found, first), verdict=first.verdict)


def _inside(found: ComponentSet) -> Finding:
    best, worst, cell = found.judged[0], found.judged[-1], found.cell
    is_fine = not found.untested and all(one.verdict == "fine" for one in found.judged)
    limit = f"{100 * found.tolerance:g} {POINTS}"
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
    told = sentence(f"{cell.where} {lead} the tolerance of {limit}: {text}")
    return Finding(
        told, facts=_facts(found, best), verdict="hardly matters" if is_fine else "not shown"
    )


def use_findings(found: ComponentSet) -> Iterator[Finding]:
    def of_use(use: str) -> list[Component]:
        return [c for c in found.components if c.use == use and c.verdict != "staple"]

    def names(some: Sequence[Component]) -> str:
        return few_of([f"“{component.name}”" for component in some])

    where, take = found.cell.with_players, "play" if found.method == "drawn" else "take"
    # The finding on one that is too weak or too strong tells how often it is taken.
    if never := [c for c in of_use("never taken") if c.verdict != "too weak"]:
        often = "hardly ever" if any(component.taken.estimate for component in never) else "never"
        text = sentence(f"{where} these bots {often} {take} {names(never)}")
        facts = [component.taken for component in never]
        yield Finding(text, Kind.MINOR_FAULT, facts, "never taken", is_warning=True)
    if always := [c for c in of_use("always taken") if c.verdict != "too strong"]:
        text = sentence(f"{where} these bots {take} {names(always)} nearly whenever they can")
        yield Finding(
            text, Kind.SIDE_EFFECT, [component.taken for component in always], "always taken"
        )
    if absent := of_use("never offered"):
        text = sentence(f"{where} no seat is ever offered {names(absent)}")
        kind = Kind.SIDE_EFFECT if found.table.costs else Kind.PLAIN_DETAIL
        yield Finding(text, kind, [component.offered for component in absent], "never offered")
