"""Plain sentences about the variants: what moved, and what did not.

A change counts only if it is beyond doubt after allowing for all the changes that were looked at.
"""

from collections.abc import Iterator, Sequence

from balance.analysis.quantities import POINTS, Quantity, quantities
from balance.analysis.verdicts import MOST_UNFINISHED, Verdict, judge, seat_tolerance
from balance.exhibits import DOUBT, EFFECT, VERDICT, CellView, Finding, RunView
from balance.runs.manifest import Manifest
from balance.words import counted, listed, sentence, some_of

_MOST_CHANGES_TOLD = 3
_MOST_VARIANTS_TOLD = 6


def variant_findings(manifest: Manifest, view: RunView) -> Iterator[Finding]:
    measures = quantities(manifest.game, manifest.line_up)
    yield from _capped(view)
    if manifest.swept:
        yield from _sweep(view, measures, manifest.swept)
    named = dict.fromkeys(cell.variant for cell in view.variants if not cell.is_swept)
    for name in list(named)[:_MOST_VARIANTS_TOLD]:
        yield _variant(view, measures, name)
    if len(named) > _MOST_VARIANTS_TOLD:
        yield Finding(
            f"The Variants section has {len(named) - _MOST_VARIANTS_TOLD} more.", EFFECT - 1
        )
    for baseline in view.baselines:
        yield from _fairest(manifest, view, baseline)


def seat_verdict(manifest: Manifest, cell: CellView) -> Verdict:
    """On an interval that holds for all cells at once."""
    return next(judge(seat_tolerance(manifest.targets), cell, together=True))


def is_unchanged(cell: CellView) -> bool:
    """Whether every change from the baseline is exactly zero."""
    changes = [
        e for m, row in cell.estimates.items() if m.endswith("_change") for e in row.values()
    ]
    return all(e.estimate == 0 and not e.low < e.high for e in changes if e.n)


def _capped(view: RunView) -> Iterator[Finding]:
    cells = [cell for cell in view.variants if cell.capped > MOST_UNFINISHED * cell.games]
    if cells:
        worst = max(cells, key=lambda cell: cell.capped / cell.games)
        text = (
            f"Over 1% of games were capped in {len(cells)} of {len(view.variants)} variant cells, "
            f"so their fairness is undecided. Most in {worst.variant} {worst.with_players}: "
            f"{worst.get('unfinished')}."
        )
        yield Finding(text, DOUBT - 2)


def _telling(measures: Sequence[Quantity]) -> list[Quantity]:
    """Key measures first; among them length and fairness, which designers ask about most."""
    first = {"rounds": 0, "seat_gap": 1, "unfinished": 2, "bot_win": 3}
    return sorted(measures, key=lambda q: (not q.key, first.get(q.metric, len(first))))


def _variant(view: RunView, measures: Sequence[Quantity], name: str) -> Finding:
    cells = [cell for cell in view.variants if cell.variant == name]
    cells.sort(key=lambda cell: abs(cell.players - view.main.players))
    for cell in cells:
        if moved := [q for q in _telling(measures) if q.change(cell).has_moved]:
            changes = [
                f"{q.phrase} by {q.change(cell).text(POINTS * q.change(cell).share)}"
                for q in moved[:_MOST_CHANGES_TOLD]
            ]
            more = len(moved) - len(changes)
            changes += [counted(more, "other measure")] * bool(more)
            text = f"{cell.with_players}, {name} changes {listed(changes)}{cell.aside}"
            return Finding(sentence(text), VERDICT + 4)
    if all(cell.play == view.baseline_of(cell).play for cell in cells):
        return Finding(f"The variant {name} has the same rules as the baseline.", EFFECT)
    if all(map(is_unchanged, cells)):
        text = f"The variant {name} has other rules, but every change is exactly zero."
        return Finding(text, VERDICT + 3)
    rounds = cells[0].get("rounds_change")
    text = (
        f"The variant {name} is not shown to change any overall measure. "
        f"{cells[0].with_players.capitalize()} rounds differ by {rounds}{cells[0].aside}."
    )
    return Finding(text, VERDICT + 3)


def _sweep(view: RunView, measures: Sequence[Quantity], swept: Sequence[str]) -> Iterator[Finding]:
    cells = [c for c in view.variants if c.is_swept and c.players == view.main.players]
    families = list(dict.fromkeys(cell.family for cell in cells))
    for family in families[:_MOST_VARIANTS_TOLD]:
        points = [cell for cell in cells if cell.family == family]
        spans = [span for q in _telling(measures) if q.key and (span := _span(q, points))]
        where = view.main.with_players + f", in {family}," * (len(families) > 1)
        if spans:
            text = f"{where} {'; '.join(spans[:2])}"
        else:
            text = f"{where} no key measure is shown to depend on {listed(swept, 'or')}"
        yield Finding(sentence(text), VERDICT + 5)


def _span(quantity: Quantity, points: Sequence[CellView]) -> str:
    """The lowest and the highest point, if they surely differ."""
    points = [cell for cell in points if quantity.change(cell).n]
    if not points:
        return ""
    least = min(points, key=lambda cell: quantity.level(cell).estimate)
    most = max(points, key=lambda cell: quantity.level(cell).estimate)
    low, high = quantity.change(least), quantity.change(most)
    if not high.is_above(low.sure_high):
        return ""
    unit = POINTS * (quantity.metric == "seat_gap")
    ends = [
        f"{quantity.level(cell).text(unit)} at {cell.point}{cell.aside}" for cell in (least, most)
    ]
    return f"{quantity.phrase} runs from {ends[0]} to {ends[1]}"


def _fairest(manifest: Manifest, view: RunView, baseline: CellView) -> Iterator[Finding]:
    cells = [c for c in view.variants if c.players == baseline.players and c.play != baseline.play]
    if not cells or baseline.players < 2 or not baseline.seats_are_comparable:
        return
    outcomes = {cell.variant: seat_verdict(manifest, cell).outcome for cell in cells}
    if set(outcomes.values()) <= {"undecided", seat_verdict(manifest, baseline).outcome} - {
        "missed"
    }:
        return
    words = {
        "met": "within the tolerance in",
        "missed": "outside it in",
        "undecided": "undecided in",
    }
    parts: list[str] = []
    for outcome, phrase in words.items():
        if names := [name for name, found in outcomes.items() if found == outcome]:
            phrase = phrase if parts else phrase.replace(" it ", " the tolerance ")
            every = len(names) == len(cells) > 1
            parts.append(f"{phrase} {'every variant' if every else some_of(names, 'variants')}")
    text = sentence(f"{baseline.with_players} the seat gap is {'; '.join(parts)}")
    if "met" in outcomes.values() and len(cells) > 2:
        text += " The best of many looks better than it is, so confirm a choice with another seed."
    yield Finding(text, EFFECT + 5)
