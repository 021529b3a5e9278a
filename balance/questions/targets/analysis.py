"""The study's targets judged in every cell, and its variants ranked against them."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import pandas as pd

from balance.analysis.estimates import figures, place
from balance.analysis.verdicts import SEAT_TOLERANCE, Outcome, Verdict, judge
from balance.runs.manifest import Manifest, TargetInfo
from balance.runs.store import Store
from balance.views import CellView, RunView

Judged = tuple[CellView, Verdict]


@dataclass(frozen=True)
class Standing:
    variant: str
    met: int
    undecided: int
    missed: int
    shortfall: float  # the sum of each estimate's distance beyond its limit, relative to that limit

    @property
    def order(self) -> tuple[int, int, float]:
        return self.missed, self.undecided, self.shortfall


def judged(manifest: Manifest, view: RunView) -> list[Judged]:
    """A study without targets is held to the usual tolerance for the seat gap."""
    targets = manifest.targets or [SEAT_TOLERANCE]
    return [(cell, v) for cell in view.cells for target in targets for v in judge(target, cell)]


def overall(verdicts: Iterable[Judged]) -> Outcome:
    outcomes = {verdict.outcome for _, verdict in verdicts}
    return "missed" if "missed" in outcomes else "met" if outcomes == {"met"} else "undecided"


def shortfall(value: float, target: TargetInfo) -> float:
    """0 within the limits. A figure without a value is as far off as the limit is large."""
    if math.isnan(value):
        return 1.0
    beyond = [(target.min - value, target.min)] if target.min is not None else []
    beyond += [(value - target.max, target.max)] if target.max is not None else []
    return sum(distance / (abs(limit) or 1) for distance, limit in beyond if distance > 0)


def ranking(verdicts: Sequence[Judged]) -> list[Standing]:
    """Fewest missed first, then fewest undecided, then the least shortfall."""
    return sorted(_standings(verdicts), key=lambda standing: standing.order)


def _standings(verdicts: Sequence[Judged]) -> Iterator[Standing]:
    by_variant: dict[str, list[Verdict]] = {}
    for cell, verdict in verdicts:
        by_variant.setdefault(cell.variant, []).append(verdict)
    for variant, own in by_variant.items():
        met, undecided, missed = (
            [v.outcome for v in own].count(o) for o in ("met", "undecided", "missed")
        )
        short = sum(shortfall(v.estimate.estimate, v.target) for v in own)
        yield Standing(variant, met, undecided, missed, short)


def ranking_table(store: Store, view: RunView) -> pd.DataFrame:
    """The variants against the targets, best first."""
    return pd.DataFrame(ranking(judged(store.manifest, view)))


def verdict_table(store: Store, view: RunView) -> pd.DataFrame:
    """A row for each target and cell: met, missed or undecided."""
    rows = [
        {
            **place(cell),
            "target": verdict.name,
            "min": verdict.target.min,
            "max": verdict.target.max,
            **figures(verdict.estimate),
            "verdict": verdict.outcome,
            "games_needed": verdict.games_needed,
            "reason": verdict.reason,
        }
        for cell, verdict in judged(store.manifest, view)
    ]
    types = {"min": float, "max": float, "games_needed": "Int64"}
    return pd.DataFrame(rows).astype(types) if rows else pd.DataFrame()
