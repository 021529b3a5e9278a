"""Plain sentences about the variants: what moved, and what did not.

A change counts only if it is beyond doubt after allowing for all the changes that were looked at.
"""

from collections.abc import Iterator, Sequence

from balance.analysis.quantities import POINTS, Quantity, in_words, quantities
from balance.analysis.verdicts import MOST_UNFINISHED, Verdict, judge, seat_tolerance
from balance.runs.manifest import Manifest
from balance.sections import DOUBT, EFFECT, VERDICT, Finding
from balance.views import CellView, RunView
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
        yield from _seat_gaps(manifest, view, baseline)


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
        yield Finding(text, DOUBT - 2, [worst.get("unfinished")], "undecided")


def _by_interest(measures: Sequence[Quantity]) -> list[Quantity]:
    """Key measures first; among them length and fairness, which designers ask about most."""
    first = {
        "success": -1,
        "team_win": -1,
        "rounds": 0,
        "seat_gap": 1,
        "unfinished": 2,
        "bot_win": 3,
    }
    return sorted(measures, key=lambda q: (not q.key, first.get(q.metric, len(first))))


def _variant(view: RunView, measures: Sequence[Quantity], name: str) -> Finding:
    cells = [cell for cell in view.variants if cell.variant == name]
    cells.sort(key=lambda cell: abs(cell.players - view.main.players))
    for cell in cells:
        if moved := [q for q in _by_interest(measures) if q.change(cell).has_moved]:
            changes = [
                f"{q.phrase} by {in_words(q.change(cell))}" for q in moved[:_MOST_CHANGES_TOLD]
            ]
            if more := len(moved) - len(changes):
                changes.append(counted(more, "other measure"))
            text = f"{cell.with_players}, {name} changes {listed(changes)}{cell.aside}"
            return Finding(sentence(text), VERDICT + 4, [q.change(cell) for q in moved], "moved")
    if all(cell.play == view.baseline_of(cell).play for cell in cells):
        text = f"The variant {name} has the same rules as the baseline."
        return Finding(text, EFFECT, verdict="same rules", cell=cells[0])
    if all(map(is_unchanged, cells)):
        text = f"The variant {name} has other rules, but every change is exactly zero."
        return Finding(text, VERDICT + 3, verdict="same games", cell=cells[0])
    rounds = cells[0].get("rounds_change")
    text = (
        f"The variant {name} is not shown to change any overall measure. "
        f"{cells[0].with_players.capitalize()} rounds differ by {rounds}{cells[0].aside}."
    )
    return Finding(text, VERDICT + 3, [rounds], "not shown")


def _sweep(view: RunView, measures: Sequence[Quantity], swept: Sequence[str]) -> Iterator[Finding]:
    cells = [c for c in view.variants if c.is_swept and c.players == view.main.players]
    families = list(dict.fromkeys(cell.family for cell in cells))
    for family in families[:_MOST_VARIANTS_TOLD]:
        points = [cell for cell in cells if cell.family == family]
        spans = [(q, ends) for q in _by_interest(measures) if q.key and (ends := _ends(q, points))][
            :2
        ]
        where = view.main.with_players
        if len(families) > 1:
            where += f", in {family},"
        if spans:
            text = f"{where} {'; '.join(_span(quantity, ends) for quantity, ends in spans)}"
        else:
            text = f"{where} no key measure is shown to depend on {listed(swept, 'or')}"
        facts = [quantity.level(cell) for quantity, ends in spans for cell in ends]
        yield Finding(sentence(text), VERDICT + 5, facts, "moved" if spans else "not shown")


def _ends(quantity: Quantity, points: Sequence[CellView]) -> list[CellView]:
    """The lowest and the highest point, if they surely differ."""
    points = [cell for cell in points if quantity.change(cell).n]
    if not points:
        return []
    least = min(points, key=lambda cell: quantity.level(cell).estimate)
    most = max(points, key=lambda cell: quantity.level(cell).estimate)
    return [least, most] if quantity.change(most).is_above(quantity.change(least).sure_high) else []


def _span(quantity: Quantity, ends: Sequence[CellView]) -> str:
    unit = POINTS if quantity.metric == "seat_gap" else ""
    least, most = (f"{quantity.level(c).text(unit)} at {c.point}{c.aside}" for c in ends)
    return f"{quantity.phrase} runs from {least} to {most}"


def _seat_gaps(manifest: Manifest, view: RunView, baseline: CellView) -> Iterator[Finding]:
    cells = [c for c in view.variants if c.players == baseline.players and c.play != baseline.play]
    if not cells or not baseline.has_seat_gap:
        return
    outcomes = {cell.variant: seat_verdict(manifest, cell).outcome for cell in cells}
    nothing_new = {"undecided", seat_verdict(manifest, baseline).outcome} - {"missed"}
    if set(outcomes.values()) <= nothing_new:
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
    gaps = sorted((cell.get("seat_gap") for cell in cells), key=lambda gap: gap.estimate)
    best = next(
        outcome for outcome in ("met", "undecided", "missed") if outcome in outcomes.values()
    )
    yield Finding(text, EFFECT + 5, gaps, best)
