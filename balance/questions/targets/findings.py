"""Sentences on the targets: how the present rules fare, and what a suggested change does."""

from collections.abc import Collection, Iterator, Sequence

from balance.analysis.effects import NOTABLE, largest_effects
from balance.analysis.quantities import quantities, quantity_of
from balance.analysis.verdicts import SIDES, Verdict, shortfall
from balance.questions.targets.analysis import Judged, judged, overall, worth_telling
from balance.runs.manifest import Manifest
from balance.sections import (
    DIFFICULTY,
    ENDINGS,
    GRADES,
    LENGTH,
    ROLES,
    SEATS,
    SUSPENSE,
    Claim,
    Finding,
    Kind,
)
from balance.views import CellView, RunView
from balance.words import counted, few_of, listed, sentence

_TOPICS = {
    **dict.fromkeys(("rounds", "turns", "minutes"), LENGTH),
    "end": ENDINGS,
    "success": DIFFICULTY,
    "seat_win": SEATS,
    "role_win": ROLES,
    **dict.fromkeys(("decided", "lead_changes", "leader_win", "comeback"), SUSPENSE),
}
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


def claims_of(manifest: Manifest, verdicts: Sequence[Judged]) -> list[Claim]:
    return [verdict.claim(phrase_of(manifest, verdict)) for _, verdict in by_urgency(verdicts)]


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


def _in_brief(manifest: Manifest, view: RunView, cell: CellView, verdict: Verdict) -> str:
    side = SIDES[verdict.outcome]
    figure = f"{phrase_of(manifest, verdict)} is {verdict.estimate.plain}"
    return f"{view.at_count(cell)}{figure}, {side} its target of {verdict.limits}"


def present_rules(manifest: Manifest, view: RunView) -> Iterator[Finding]:
    """One finding on all targets, and one for each row of the scorecard that has any."""
    verdicts = by_urgency(worth_telling(manifest, judged(manifest, RunView(view.baselines))))
    if not verdicts:
        return
    (cell, worst), facts = verdicts[0], [verdict.estimate for _, verdict in verdicts]
    text, brief, advice = "Every target is met.", "the present rules meet every target", ""
    if worst.outcome != "met":
        figure = f"{phrase_of(manifest, worst)} is {worst.estimate}{cell.aside}"
        told = sentence(f"{cell.with_players} {figure}, against {worst.limits}")
        text = f"Targets: {tally_of(verdicts)}. {told}"
        brief = _in_brief(manifest, view, cell, worst)
        advice = "Give balance tune some rules to search, to come nearer."
    if worst.outcome == "undecided":
        advice = sentence(worst.outlook)
    is_the_question = not view.variants or bool(manifest.tuning)
    yield Finding(
        text,
        Kind.TARGETS if is_the_question else Kind.TARGETS_BESIDE_VARIANTS,
        facts,
        overall(verdicts),
        brief=brief,
        advice=advice or "The targets call for no change.",
        claims=claims_of(manifest, verdicts),
        picture="targets-1",
    )
    topics = {_TOPICS.get(v.target.metric.partition(".")[0]): (c, v) for c, v in verdicts[::-1]}
    for topic, (cell, verdict) in topics.items():
        if topic:
            figure = f"{phrase_of(manifest, verdict)} is {verdict.estimate}"
            yield Finding(
                sentence(f"{cell.with_players} {figure}, against a target of {verdict.limits}"),
                Kind.TARGET_TOPIC,
                [verdict.estimate],
                verdict.outcome,
                brief=_in_brief(manifest, view, cell, verdict),
                topic=topic,
                grade=GRADES[verdict.outcome],
                claims=claims_of(manifest, [(cell, verdict)]),
            )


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
