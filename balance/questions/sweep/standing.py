"""Without targets: a sentence on which variants have problems, which are fine, and which are open.

It names the topics that it speaks of. Components and suspense are not tested in variants, so no
variant is ever called sound as a whole.
"""

from collections.abc import Collection, Mapping

from balance.analysis.grades import grades_of, stalls
from balance.analysis.verdicts import is_often_capped, seat_tolerance
from balance.questions.sweep.naming import described, present_rules
from balance.runs.manifest import Manifest
from balance.sections import DIFFICULTY, ENDINGS, LENGTH, ROLES, SEATS
from balance.views import CellView, RunView
from balance.words import capital, listed

_STALL, _EQUAL_SCORES = "games stall", "the scores are equal"
_FAULTS = {
    SEATS: "the seats are unfair",
    DIFFICULTY: "the table nearly always wins or loses",
    LENGTH: "some games run very long",
    ENDINGS: "one ending crowds the others out",
    ROLES: "the roles are unequal",
}
_NOUNS = {
    SEATS: "the seats",
    DIFFICULTY: "the difficulty",
    LENGTH: "the length",
    ENDINGS: "the endings",
    ROLES: "the roles",
}

Variants = dict[str, set[str]]  # the names of variants, by what is said of them


def standing_of_the_variants(manifest: Manifest, view: RunView, about: str) -> str:
    """`about` names the figure that the variants move most, if they move any."""
    new, old, undecided = _sorted_variants(manifest, view)
    rest = {cell.variant for cell in view.variants} - _all_in(new)
    parts = []
    if new:
        avoided = (f"{described(manifest, view, names)}, where {f}" for f, names in new.items())
        keep = "" if changes_the_rules(view, rest) else f"keep {present_rules(view)}, and "
        parts.append(f"{keep}avoid {', and '.join(avoided)}")
    if new and not changes_the_rules(view, rest):
        return capital(parts[0])

    def which(names: Collection[str]) -> str:
        if rest == set(names) and len(rest) > 2:
            return "the others" if new else "every variant"
        return described(manifest, view, names)

    for fault, names in old.items():
        if names := names & rest:
            parts.append(f"{fault} with {which(names)}, as they are now")
    open_ones = _all_in(undecided) & rest - _all_in(old)
    if fine := rest - _all_in(old) - open_ones:
        topics = listed([_NOUNS[topic] for topic in _topics(manifest, view)])
        parts.append(f"{topics} are fine with {which(fine)}")
    if open_ones:
        nouns = listed([_NOUNS[t] for t, names in undecided.items() if names & open_ones], "or")
        parts.append(f"we cannot tell about {nouns} with {which(open_ones)}")
    elif about and fine == rest:
        parts[-1] += f", so choose by {about}"
    return capital("; ".join(parts))


def changes_the_rules(view: RunView, names: Collection[str]) -> bool:
    """Whether any of these variants has other rules than the baseline."""
    return any(
        c.variant in names and c.matchup != view.baseline_of(c).matchup for c in view.variants
    )


def _sorted_variants(manifest: Manifest, view: RunView) -> tuple[Variants, Variants, Variants]:
    """By fault, those that bring it in and those that keep it; and by topic, the undecided ones."""
    new: Variants = {}
    old: Variants = {}
    undecided: Variants = {}
    usual = {cell.players: _faults(manifest, cell, together=False) for cell in view.baselines}
    for cell in view.variants:
        for fault in _faults(manifest, cell, together=True):
            is_worse = fault == _FAULTS[SEATS] and _is_far_less_fair(manifest, view, cell)
            is_new = is_worse or fault not in usual[cell.players]
            (new if is_new else old).setdefault(fault, set()).add(cell.variant)
        for topic, grade in grades_of(manifest, cell, together=True).items():
            if grade == "undecided" and topic in _topics(manifest, view):
                undecided.setdefault(topic, set()).add(cell.variant)
    return new, old, undecided


def _faults(manifest: Manifest, cell: CellView, together: bool) -> list[str]:
    """A game that stalls or has equal scores has only that fault, as the rest means little."""
    if is_often_capped(cell) or stalls(manifest, cell):
        return [_STALL]
    if cell.is_degenerate:
        return [_EQUAL_SCORES]
    grades = grades_of(manifest, cell, together)
    return [_FAULTS[topic] for topic, grade in grades.items() if grade == "a problem"]


def _topics(manifest: Manifest, view: RunView) -> list[str]:
    found = {topic: None for cell in view.baselines for topic in grades_of(manifest, cell)}
    return [topic for topic in found if topic != ENDINGS or len(manifest.game.endings) > 1]


def _is_far_less_fair(manifest: Manifest, view: RunView, cell: CellView) -> bool:
    tolerance = seat_tolerance(manifest.targets).max or 0
    usual = view.baseline_of(cell).get("seat_gap")
    return cell.get("seat_gap").is_above(usual.estimate + tolerance)


def _all_in(variants: Mapping[str, set[str]]) -> set[str]:
    return set().union(*variants.values())
