"""Which variant to suggest, if any."""

from collections.abc import Sequence
from dataclasses import dataclass

from balance.analysis.grades import stalls
from balance.analysis.verdicts import MOST_UNFINISHED, SEAT_TOLERANCE, is_often_capped, judge
from balance.questions.targets.analysis import (
    Judged,
    by_variant,
    has_gained,
    overall,
    total_shortfall,
    worst_shortfall,
)
from balance.runs.manifest import Manifest, TargetInfo
from balance.views import CellView, RunView

_FINISHING = TargetInfo(name="unfinished", metric="unfinished", of="", max=MOST_UNFINISHED)
_WORTH_A_CHANGE = 0.5  # of the baseline's shortfall, at most, where the study has no targets


@dataclass(frozen=True)
class Choice:
    usual: list[Judged]  # the baseline's verdicts
    others: dict[str, list[Judged]]  # by variant
    suggested: str | None


def choice_of(manifest: Manifest, view: RunView) -> Choice:
    """Without targets, the seats should be fair and the games should finish."""
    goals = manifest.targets or [_FINISHING, *([SEAT_TOLERANCE] if view.main.has_seat_gap else [])]
    others = by_variant((c, v) for c in view.cells for goal in goals for v in judge(goal, c))
    usual = others.pop(view.main.variant, [])
    most = total_shortfall(usual) * (1 if manifest.targets else _WORTH_A_CHANGE)
    better = {
        name: own
        for name, own in others.items()
        if has_gained(own, usual, len(others))
        and total_shortfall(own) <= most
        and not _is_broken(manifest, own)
    }
    if not better or (not manifest.targets and overall(usual) != "missed"):
        return Choice(usual, others, None)
    best = [name for name, own in better.items() if overall(own) == "met"]
    if not best:
        nearest = min(better.values(), key=total_shortfall)
        reach = max(worst_shortfall(nearest), total_shortfall(nearest))
        best = [name for name, own in better.items() if total_shortfall(own) <= reach]
    return Choice(usual, others, min(best, key=lambda name: _distance(view, better[name][0][0])))


def _is_broken(manifest: Manifest, verdicts: Sequence[Judged]) -> bool:
    return any(c.is_degenerate or is_often_capped(c) or stalls(manifest, c) for c, _ in verdicts)


def is_confirmed(manifest: Manifest, fresh: RunView, variant: str) -> bool:
    found = choice_of(manifest, fresh)
    return has_gained(found.others.get(variant, []), found.usual, 1)


def _distance(view: RunView, cell: CellView) -> float:
    """How far its rules are from the baseline's. A number counts by its relative change."""
    usual, distance = view.baseline_of(cell).parameters, 0.0
    for name, value in cell.parameters.items():
        pairs = [(value, usual[name])]
        if isinstance(value, list) and isinstance(usual[name], list) and value and usual[name]:
            padded = [*usual[name], *usual[name][-1:] * len(value)]
            pairs = list(zip(value, padded, strict=False))
        for new, old in pairs:
            if type(new) in (int, float) and type(old) in (int, float):
                distance += abs(new - old) / (1 + abs(old) + abs(new - old))
            else:
                distance += new != old
    return distance
