"""Plain sentences about the variants: what moved, and what did not.

A change counts only if it is beyond doubt after allowing for all the changes that were looked at.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from balance.analysis.effects import NOTABLE, Effect, largest_effects
from balance.analysis.labels import parameter_label, value_label
from balance.analysis.quantities import POINTS, Quantity, in_words, named_quantities, quantities
from balance.analysis.verdicts import OWN_GAMES, seat_verdict
from balance.questions.sweep.naming import described
from balance.runs.manifest import Manifest
from balance.sections import Finding, Kind
from balance.views import CellView, RunView
from balance.words import counted, listed, sentence

_MOST_EFFECTS_TOLD = 4
_MOST_CHANGES_TOLD = 3
_MOST_VARIANTS_TOLD = 6
_MUCH_LARGER = 1.5  # for an effect at another player count to be told in place of the main one's


def ranked_effects(manifest: Manifest, view: RunView) -> list[Effect]:
    """Return an effect for each metric: the focus, the key measures and the rest, each by size."""
    measures = quantities(manifest.game, manifest.line_up)
    named = [q for some in named_quantities(manifest, view.main) for q in some]
    focus = [one.metric for one in manifest.focus]
    wanted = [q for q in measures if q.metric not in focus] + [
        q for q in named if q.metric in focus
    ]
    by_metric: dict[str, Effect] = {}
    for baseline in sorted(view.baselines, key=lambda cell: cell is not view.main):
        cells = [cell for cell in view.variants if cell.players == baseline.players]
        for effect in largest_effects(wanted, baseline, cells, focus):
            earlier = by_metric.setdefault(effect.quantity.metric, effect)
            if effect.size > _MUCH_LARGER * earlier.size:
                by_metric[effect.quantity.metric] = effect
    places = {metric: place for place, metric in reversed(list(enumerate(focus)))}
    return sorted(
        by_metric.values(),
        key=lambda e: (places.get(e.quantity.metric, len(focus)), not e.quantity.key, -e.size),
    )


def variant_findings(
    manifest: Manifest, view: RunView, effects: Sequence[Effect], pictures: dict[str, str]
) -> Iterator[Finding]:
    """Tell what the variants move. `pictures` names the picture that shows each quantity."""
    focus = list(dict.fromkeys(one.metric for one in manifest.focus))
    for place, effect in enumerate(effects[: max(_MOST_EFFECTS_TOLD, len(focus))]):
        size = effect.size
        if effect.quantity.metric in focus:
            kind, size = Kind.FOCUS, -focus.index(effect.quantity.metric)
        elif place == 0 and not manifest.is_a_search:
            kind = Kind.MAIN_EFFECT
        elif size >= NOTABLE:
            kind = Kind.SIDE_EFFECT
        else:
            continue
        finding, picture = _effect(manifest, view, effect), pictures.get(effect.quantity.name, "")
        yield replace(finding, importance=kind, size=size, picture=picture)
    yield from _unmoved(manifest, view, effects, pictures)
    named = list(dict.fromkeys(cell.variant for cell in view.variants if not cell.is_swept))
    measures = quantities(manifest.game, manifest.line_up)
    for name in named[:_MOST_VARIANTS_TOLD]:
        yield _variant(view, measures, name)
    for baseline in view.baselines:
        yield from _seat_gaps(manifest, view, baseline)


def is_unchanged(cell: CellView) -> bool:
    """Whether every change from the baseline is exactly zero."""
    rows = (row for metric, row in cell.estimates.items() if metric.endswith("_change"))
    changes = (change for row in rows for change in row.values())
    return all(e.estimate == 0 and not e.low < e.high for e in changes if e.n)


def _effect(manifest: Manifest, view: RunView, effect: Effect) -> Finding:
    quantity, ends = effect.quantity, (effect.least, effect.most)
    baseline, unit = view.baseline_of(effect.least), POINTS if quantity.metric == "seat_gap" else ""
    least, most = (f"{quantity.level(c).text(unit)} with {c.label}{c.aside}" for c in ends)
    cause, change = _in_brief(manifest, quantity, ends, baseline)
    return Finding(
        sentence(f"{baseline.with_players} {quantity.phrase} runs from {least} to {most}"),
        facts=[quantity.level(cell) for cell in ends],
        verdict="moved",
        brief=view.at_count(baseline) + cause + change,
        subject=view.at_count(baseline) + cause,
    )


def _in_brief(
    manifest: Manifest, quantity: Quantity, ends: Sequence[CellView], baseline: CellView
) -> tuple[str, str]:
    """Return a brief in two parts: the cause, if it has a name, and what it does."""

    def figure(cell: CellView) -> str:
        return quantity.level(cell).plain

    others = [cell for cell in ends if cell is not baseline]
    if len(others) == 1:
        (cell,) = others
        return (
            f"{cell.label} moves ",
            f"{quantity.phrase} from {figure(baseline)} to {figure(cell)}",
        )
    if not all(cell.is_swept and cell.family == ends[0].family for cell in ends):
        least, most = (f"{figure(cell)} with {cell.label}" for cell in ends)
        return "", f"{quantity.phrase} runs from {least} to {most}"
    swept = [
        name for name in manifest.swept if ends[0].parameters[name] != ends[1].parameters[name]
    ]
    first, last = (
        f"{figure(cell)} (at {listed([value_label(cell.parameters[name]) for name in swept])})"
        for cell in sorted(ends, key=lambda cell: cell.number)
    )
    cause = listed([parameter_label(manifest, name) for name in swept])
    if ends[0].family != baseline.family:
        cause = f"in “{ends[0].family}”, {cause}"
    return (
        f"{cause} {'move' if swept[1:] else 'moves'} ",
        f"{quantity.phrase} from {first} to {last}",
    )


def _unmoved(
    manifest: Manifest, view: RunView, effects: Sequence[Effect], pictures: dict[str, str]
) -> Iterator[Finding]:
    """Say so if a measure of the focus does not move, or if no measure does."""
    cause = listed([parameter_label(manifest, name) for name in manifest.swept], "or")
    cause, moved = cause or "the variants", {effect.quantity.metric for effect in effects}
    for place, named in enumerate(named_quantities(manifest, view.main)[: len(manifest.focus)]):
        if named and named[0].metric not in moved and (level := named[0].level(view.main)).n:
            brief = f"{named[0].phrase} ({level.plain}) is not shown to depend on {cause}"
            yield Finding(
                sentence(f"{brief}{doubt_about(view, named)}"),
                Kind.FOCUS,
                [level],
                "not shown",
                size=-place,
                brief=brief,
                picture=pictures.get(named[0].name, ""),
            )
    if not effects:
        brief = f"no measure is shown to depend on {cause}"
        text = sentence(brief + doubt_about(view, quantities(manifest.game, manifest.line_up)))
        yield Finding(text, Kind.PLAIN_ANSWER, [], "not shown", view.main, brief=brief)


def may_have_moved(quantity: Quantity, cells: Sequence[CellView]) -> bool:
    """Whether some interval leaves out zero, taken alone."""
    return any(change.low > 0 or change.high < 0 for change in map(quantity.change, cells))


def doubt_about(view: RunView, measures: Sequence[Quantity]) -> str:
    """Return a caveat for “nothing is shown”, if some table has an interval without zero."""
    if not any(may_have_moved(quantity, view.variants) for quantity in measures):
        return ""
    return ". Some intervals leave out zero, but among so many that can be chance"


def _variant(view: RunView, measures: Sequence[Quantity], name: str) -> Finding:
    cells = [cell for cell in view.variants if cell.variant == name]
    cells.sort(key=lambda cell: abs(cell.players - view.main.players))
    for cell in cells:
        if effects := largest_effects(measures, view.baseline_of(cell), [cell]):
            moved = [effect.quantity for effect in effects]
            changes = [f"{q.phrase} by {in_words(q.change(cell))}" for q in moved]
            if more := len(changes[_MOST_CHANGES_TOLD:]):
                changes[_MOST_CHANGES_TOLD:] = [counted(more, "other measure")]
            text = sentence(
                f"{cell.with_players}, {cell.label} changes {listed(changes)}{cell.aside}"
            )
            facts = [quantity.change(cell) for quantity in moved]
            return Finding(text, Kind.SIDE_EFFECT, facts, "moved", size=effects[0].size)
    label = cells[0].label
    if all(cell.matchup == view.baseline_of(cell).matchup for cell in cells):
        text = f"The variant {label} has the same rules as the baseline."
        return Finding(text, Kind.PLAIN_ANSWER, verdict="same rules", cell=cells[0])
    if all(map(is_unchanged, cells)):
        text = f"The variant {label} has other rules, but every change is exactly zero."
        return Finding(text, Kind.PLAIN_ANSWER, verdict="same games", cell=cells[0])
    text = f"The variant {label} is not shown to change any overall measure"
    text += doubt_about(RunView([*view.baselines, *cells]), measures)
    return Finding(f"{text}.", Kind.SIDE_EFFECT, [cells[0].get("rounds_change")], "not shown")


def _seat_gaps(manifest: Manifest, view: RunView, baseline: CellView) -> Iterator[Finding]:
    cells = [cell for cell in view.variants if cell.players == baseline.players]
    if not cells or not baseline.has_seat_gap:
        return
    outcomes = {cell.variant: seat_verdict(manifest, cell, together=True).outcome for cell in cells}
    nothing_new = {"undecided", seat_verdict(manifest, baseline, together=True).outcome} - {
        "missed"
    }
    if set(outcomes.values()) <= nothing_new:
        return
    sides = {
        "met": "within the tolerance",
        "missed": "outside the tolerance",
        "undecided": "undecided",
    }
    parts = []
    for outcome, side in sides.items():
        if names := [name for name, found in outcomes.items() if found == outcome]:
            is_every = len(names) == len(cells) > 1
            parts.append(
                f"{side} with {'every variant' if is_every else described(manifest, view, names)}"
            )
    text = sentence(f"{baseline.with_players}, {OWN_GAMES}, the seat gap is {'; '.join(parts)}")
    gaps = sorted((cell.get("seat_gap") for cell in cells), key=lambda gap: gap.estimate)
    best = next(o for o in ("met", "undecided", "missed") if o in outcomes.values())
    yield Finding(text, Kind.SIDE_EFFECT, gaps, best)
