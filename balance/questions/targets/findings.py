"""Sentences on the targets: how the present rules fare, and what a suggested change does."""

from collections.abc import Collection, Iterator, Sequence

from balance.analysis.effects import NOTABLE, largest_effects
from balance.analysis.quantities import POINTS, quantities, quantity_of
from balance.analysis.verdicts import OWN_GAMES, Verdict, shortfall
from balance.questions.targets.analysis import Judged, judged, overall, worth_telling
from balance.runs.manifest import Manifest
from balance.sections import (
    Finding,
    Kind,
)
from balance.views import CellView, RunView
from balance.words import counted, few_of, listed, sentence

_URGENCY = {"missed": 0, "undecided": 1, "met": 2}
_MOST_MOVES_TOLD = 2


def by_urgency(verdicts: Sequence[Judged]) -> list[Judged]:
    """The missed ones first, and among them the one that is farthest off."""

    def urgency(pair: Judged) -> tuple[int, float]:
        verdict = pair[1]
        return _URGENCY[verdict.outcome], -shortfall(verdict.estimate.estimate, verdict.target)

    return sorted(verdicts, key=urgency)


def phrase_of(manifest: Manifest, verdict: Verdict) -> str:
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


def unmet(manifest: Manifest, verdicts: Sequence[Judged]) -> str:
    """The figures whose targets are not shown to be met."""
    phrases = (phrase_of(manifest, v) for _, v in by_urgency(verdicts) if v.outcome != "met")
    return few_of(list(dict.fromkeys(phrases)), 3)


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


def suggestion(
    manifest: Manifest, view: RunView, chosen: Sequence[Judged], usual: Sequence[Judged]
) -> str:
    """What the chosen variant does to the figures that the baseline gets wrong, and what it costs.

    It follows the variant's name, as in "We suggest trains 40: it takes…".
    """
    now = {(cell.players, verdict.name): (cell, verdict) for cell, verdict in chosen}
    moves = []
    for before_in, before in by_urgency(usual):
        if before.outcome != "met" and (key := (before_in.players, before.name)) in now:
            cell, after = now[key]
            span = f"from {before.estimate.plain} to {after.estimate.plain}"
            moves.append(f"{phrase_of(manifest, after)} {view.at_count(cell)}{span}")
    text = f"it takes {listed(moves[:_MOST_MOVES_TOLD])}"
    if overall(chosen) != "met":
        _, worst = by_urgency(chosen)[0]
        only = len(moves) == 1 and worst.name == by_urgency(usual)[0][1].name
        target = worst.limits if only else f"{worst.limits} for {phrase_of(manifest, worst)}"
        misses = "still misses" if worst.outcome == "missed" else "is not shown to meet"
        text += f", which {misses} the target of {target}"
    cell = min((cell for cell, _ in chosen), key=lambda c: abs(c.players - view.main.players))
    return f"{text}, and {cost_of(manifest, view, cell, {v.target.metric for _, v in chosen})}"


def cost_of(manifest: Manifest, view: RunView, cell: CellView, aims: Collection[str] = ()) -> str:
    """The largest change of a key figure that is not among the metrics aimed at."""
    baseline = view.baseline_of(cell)
    for effect in largest_effects(quantities(manifest.game, manifest.line_up), baseline, [cell]):
        quantity = effect.quantity
        if quantity.key and quantity.metric not in aims and effect.size >= NOTABLE:
            before, after = quantity.level(baseline).plain, quantity.level(cell).plain
            return f"in return {quantity.phrase} goes from {before} to {after}"
    return "no other key figure is shown to change much"
