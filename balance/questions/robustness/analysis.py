"""A study's main findings, each put to the test with every sensible bot."""

from collections.abc import Iterator
from dataclasses import dataclass

import pandas as pd

from balance.analysis.estimates import place
from balance.analysis.quantities import quantities
from balance.analysis.verdicts import FAIRNESS, SIDES, judge, seat_tolerance
from balance.questions.robustness.cells import SELF_PLAY
from balance.questions.robustness.claims import Claim, Status, claim_of, status_in
from balance.questions.robustness.strength import strengths
from balance.runs.manifest import Manifest
from balance.runs.store import Store
from balance.views import CellView, Fact, RunView
from balance.words import ordinal

_JUST_OVER = 1e-12  # so that a figure exactly on a line counts as being on neither side


@dataclass(frozen=True)
class Tested:
    """A claim that holds with the study's own bots, and how it fares with each other bot."""

    cell: CellView
    text: str
    by_bot: dict[str, Status]
    facts: list[Fact]  # with the study's own bots, and then with each other bot

    @property
    def status(self) -> Status:
        found = set(self.by_bot.values()) - {"not counted"}
        return "fails" if "fails" in found else "holds" if found == {"holds"} else "undecided"


def tested_claims(manifest: Manifest, view: RunView) -> list[Tested]:
    weak = {(one.cell.number, one.bot) for one in strengths(view) if one.hardly_wins}

    def status(other: CellView, claim: Claim) -> Status:
        is_weak = (other.purpose.parent, other.purpose.bots[0]) in weak
        return "not counted" if is_weak else status_in(other, claim)

    return [
        Tested(
            cell,
            claim.text,
            {other.purpose.bots[0]: status(other, claim) for other in others},
            [one.get(claim.fact.metric, claim.fact.of) for one in (cell, *others)],
        )
        for cell, others in view.with_added(SELF_PLAY)
        for claim in _candidates(manifest, cell)
        if status_in(cell, claim) == "holds" and not _needs_choices(manifest, claim)
    ]


def _needs_choices(manifest: Manifest, claim: Claim) -> bool:
    """Say whether this is a claim on fairness that rests on nothing but random play."""
    return manifest.is_random_play and claim.fact.metric.removesuffix("_change") in FAIRNESS


def _candidates(manifest: Manifest, cell: CellView) -> Iterator[Claim]:
    tolerance = seat_tolerance(manifest.targets)
    for verdict in judge(tolerance, cell) if cell.has_seat_gap else ():
        if verdict.outcome != "undecided":
            yield claim_of(verdict, f"the seat gap is {SIDES[verdict.outcome]} the tolerance")
    for target in (target for target in manifest.targets if target != tolerance):
        for verdict in (v for v in judge(target, cell) if v.outcome != "undecided"):
            yield claim_of(verdict, f"the target for {verdict.name} is {verdict.outcome}")
    if cell.all("rounds_change"):
        for quantity in (q for q in quantities(manifest.game, []) if q.key):
            yield _above(quantity.change(cell), 0, f"{quantity.phrase} rises")
            yield _below(quantity.change(cell), 0, f"{quantity.phrase} falls")
        return
    if cell.has_seat_gap:
        best = max(cell.all("seat_win").values(), key=lambda win: win.estimate)
        yield _above(best, cell.fair, f"the {ordinal(int(best.of))} seat is favoured")
    if cell.outcome == "cooperative":
        yield _above(cell.get("success"), 0.5, "most games are won")
        yield _below(cell.get("success"), 0.5, "most games are lost")
    for ending, share in cell.all("end").items() if len(cell.all("end")) > 1 else ():
        yield _above(share, 0.5, f"most games end by {ending}")


def _above(fact: Fact, line: float, text: str) -> Claim:
    return Claim(fact, text, low=line + _JUST_OVER, is_singled_out=True)


def _below(fact: Fact, line: float, text: str) -> Claim:
    return Claim(fact, text, high=line - _JUST_OVER, is_singled_out=True)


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
        for claim in tested_claims(store.manifest, view)
        for bot, status in claim.by_bot.items()
    ]
    return pd.DataFrame(
        rows, columns=["variant", "players", "finding", "bot", "status", "with_all"]
    )
