"""Sentences on the targets: how the present rules fare, and what a suggested change does."""

from collections.abc import Iterator, Sequence

from balance.analysis.quantities import POINTS, quantity_of
from balance.analysis.verdicts import OWN_GAMES, JudgedTarget, shortfall
from balance.questions.targets.analysis import Judged, judged, overall, worth_telling
from balance.runs.manifest import Manifest
from balance.sections import (
    Finding,
    Kind,
)
from balance.views import RunView
from balance.words import counted, listed, sentence

_URGENCY = {"missed": 0, "undecided": 1, "met": 2}
_MOST_MOVES_TOLD = 2


def by_urgency(verdicts: Sequence[Judged]) -> list[Judged]:
    """The missed ones first, and among them the one that is farthest off."""

    def urgency(pair: Judged) -> tuple[int, float]:
        verdict = pair[1]
        return _URGENCY[verdict.outcome], -shortfall(verdict.estimate.estimate, verdict.target)

    return sorted(verdicts, key=urgency)


def phrase_of(manifest: Manifest, verdict: JudgedTarget) -> str:
    return quantity_of(manifest, verdict.target.metric, verdict.of).phrase


def tally_of(verdicts: Sequence[Judged]) -> str:
    outcomes = [verdict.outcome for _, verdict in verdicts]
    counts = [f"{outcomes.count(o)} {o}" for o in ("met", "missed", "undecided") if o in outcomes]
    if not counts:
        return "no verdict"
    targets = len({verdict.target.name for _, verdict in verdicts})
    if targets == len(verdicts):
        return listed(counts)
    return f"{listed(counts)}, of {len(verdicts):,} verdicts on {counted(targets, 'target')}"


def present_rules(manifest: Manifest, view: RunView) -> Iterator[Finding]:
    """Tell how the baselines fare against all targets, and name the one that is farthest off."""
    verdicts = by_urgency(worth_telling(manifest, judged(manifest, RunView(view.baselines))))
    if not verdicts:
        return
    (cell, worst), facts = verdicts[0], [verdict.estimate for _, verdict in verdicts]
    text = sentence(f"{OWN_GAMES} the present rules meet every target")
    if worst.outcome != "met":
        is_a_difference = worst.estimate.share and worst.estimate.is_in_points
        value = worst.estimate.text(POINTS if is_a_difference else "")
        figure = f"{phrase_of(manifest, worst)} is {value}{cell.aside}"
        told = sentence(f"{cell.with_players} {figure}, against {worst.limits}")
        text = f"Targets, {OWN_GAMES}: {tally_of(verdicts)}. {told}"
    yield Finding(text, Kind.FURTHER_ANSWER, facts, overall(verdicts), picture="targets-1")
