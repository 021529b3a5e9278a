"""A study's main findings, each put to the test with every sensible bot."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Literal

import pandas as pd

from balance.analysis.estimates import place
from balance.analysis.quantities import Quantity, quantities
from balance.analysis.verdicts import is_often_capped, judge, seat_tolerance
from balance.runs.manifest import Manifest, TargetInfo
from balance.runs.store import Store
from balance.views import CellView, Estimate, Fact, RunView
from balance.words import ordinal

Status = Literal["holds", "fails", "undecided"]
Test = Callable[[CellView], Status]


@dataclass(frozen=True)
class Claim:
    cell: CellView
    text: str
    by_bot: dict[str, Status]
    facts: list[Fact]  # with the study's own bots, and then with each other bot

    @property
    def status(self) -> Status:
        found = set(self.by_bot.values())
        return "fails" if "fails" in found else "holds" if found == {"holds"} else "undecided"


def claims(manifest: Manifest, view: RunView) -> list[Claim]:
    """The claims are those that hold with the study's own bots."""
    found = []
    for cell, others in view.with_added("robust"):
        for text, figure, test in _candidates(manifest, cell):
            if test(cell) == "holds":
                by_bot = {other.role.bots[0]: test(other) for other in others}
                found.append(Claim(cell, text, by_bot, [c.get(*figure) for c in (cell, *others)]))
    return found


def _candidates(manifest: Manifest, cell: CellView) -> Iterator[tuple[str, tuple[str, str], Test]]:
    """Each one's words, the (metric, of) that it is about, and its test."""
    tolerance = seat_tolerance(manifest.targets)
    if cell.has_seat_gap:
        for outcome, side in (("met", "within"), ("missed", "outside")):
            text = f"the seat gap is {side} the tolerance"
            yield text, ("seat_gap", ""), _verdict_is(outcome, tolerance, "")
    for target in (target for target in manifest.targets if target != tolerance):
        for verdict in judge(target, cell):
            for outcome in ("met", "missed"):
                text = f"the target for {verdict.name} is {outcome}"
                yield text, (target.metric, verdict.of), _verdict_is(outcome, target, verdict.of)
    if cell.all("rounds_change"):
        for quantity in (q for q in quantities(manifest.game, []) if q.key):
            change = f"{quantity.metric}_change", quantity.of
            yield f"{quantity.phrase} rises", change, _moves(quantity, 1)
            yield f"{quantity.phrase} falls", change, _moves(quantity, -1)
        return
    if cell.has_seat_gap:
        best = max(cell.all("seat_win"), key=lambda seat: cell.get("seat_win", seat).estimate)
        yield f"the {ordinal(int(best))} seat is favoured", ("seat_win", best), _is_favoured(best)
    if cell.outcome == "cooperative":
        for text, sign in (("most games are won", 1), ("most games are lost", -1)):
            yield text, ("success", ""), _is_success_past_half(sign)
    for ending in cell.all("end") if len(cell.all("end")) > 1 else ():
        yield f"most games end by {ending}", ("end", ending), _is_usual(ending)


def _status(estimate: Estimate, line: float, sign: int = 1) -> Status:
    above, below = estimate.is_above(line), estimate.is_below(line)
    if not (above or below):
        return "undecided"
    return "holds" if above == (sign > 0) else "fails"


def _verdict_is(outcome: str, target: TargetInfo, of: str) -> Test:
    def test(cell: CellView) -> Status:
        found = next((v.outcome for v in judge(target, cell) if v.of == of), "undecided")
        return "undecided" if found == "undecided" else "holds" if found == outcome else "fails"

    return test


def _moves(quantity: Quantity, sign: int) -> Test:
    return lambda cell: _status(quantity.change(cell), 0, sign)


def _is_favoured(seat: str) -> Test:
    def test(cell: CellView) -> Status:
        if is_often_capped(cell):
            return "undecided"
        return _status(cell.get("seat_win", seat), cell.fair)

    return test


def _is_success_past_half(sign: int) -> Test:
    return lambda cell: _status(cell.get("success"), 0.5, sign)


def _is_usual(ending: str) -> Test:
    return lambda cell: _status(cell.get("end", ending), 0.5)


def robustness_table(store: Store, view: RunView) -> pd.DataFrame:
    """A row for each main finding and bot."""
    rows = [
        {
            **place(claim.cell),
            "finding": claim.text,
            "bot": bot,
            "status": status,
            "with_all": claim.status,
        }
        for claim in claims(store.manifest, view)
        for bot, status in claim.by_bot.items()
    ]
    return pd.DataFrame(
        rows, columns=["variant", "players", "finding", "bot", "status", "with_all"]
    )
