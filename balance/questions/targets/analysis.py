"""The study's targets judged in every cell, and its variants ranked against them."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import pandas as pd

from balance.analysis.estimates import figures, place
from balance.analysis.verdicts import JudgedTarget, Outcome, judge, seat_verdict, shortfall
from balance.runs.manifest import Manifest
from balance.runs.store import Store
from balance.views import CellView, RunView

Judged = tuple[CellView, JudgedTarget]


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
    if not (targets := manifest.targets):
        return [(cell, seat_verdict(manifest, cell)) for cell in view.cells]
    return [(cell, v) for cell in view.cells for target in targets for v in judge(target, cell)]


def worth_telling(manifest: Manifest, verdicts: Sequence[Judged]) -> list[Judged]:
    """A tuning adds a limit on capped games of its own accord. Where all meet it, it is no news."""
    capped = [verdict for _, verdict in verdicts if verdict.target.metric == "unfinished"]
    others = [pair for pair in verdicts if pair[1].target.metric != "unfinished"]
    is_dull = manifest.tuning and all(verdict.outcome == "met" for verdict in capped)
    return others if is_dull and others else list(verdicts)


def overall(verdicts: Iterable[Judged]) -> Outcome:
    outcomes = {verdict.outcome for _, verdict in verdicts}
    return "missed" if "missed" in outcomes else "met" if outcomes == {"met"} else "undecided"


def ranking(verdicts: Sequence[Judged]) -> list[Standing]:
    """Sort the standings by fewest targets missed, then fewest undecided, then least shortfall."""
    return sorted(_standings(verdicts), key=lambda standing: standing.order)


def _standings(verdicts: Sequence[Judged]) -> Iterator[Standing]:
    for variant, own in by_variant(verdicts).items():
        outcomes = [verdict.outcome for _, verdict in own]
        met, undecided, missed = (outcomes.count(o) for o in ("met", "undecided", "missed"))
        yield Standing(variant, met, undecided, missed, total_shortfall(own))


def by_variant(verdicts: Iterable[Judged]) -> dict[str, list[Judged]]:
    found: dict[str, list[Judged]] = {}
    for cell, verdict in verdicts:
        found.setdefault(cell.variant, []).append((cell, verdict))
    return found


def total_shortfall(verdicts: Iterable[Judged]) -> float:
    return sum(shortfall(verdict.estimate.estimate, verdict.target) for _, verdict in verdicts)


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
