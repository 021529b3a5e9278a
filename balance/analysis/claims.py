"""Whether a finding holds with other kinds of player, or depends on who plays."""

import math
from collections.abc import Iterable, Mapping, Sequence
from typing import Literal

from balance.analysis.verdicts import FAIRNESS, is_often_capped
from balance.sections import Claim, PanelCheck
from balance.views import CellView, Fact, RunView, span_of
from balance.words import few_of, spelled

Panel = Mapping[str, RunView]  # by kind of player; the study's own comes first

Status = Literal["holds", "fails", "undecided"]

_MOST_KINDS_NAMED = 3


def status_in(cell: CellView, claim: Claim) -> Status:
    """Say whether the claim holds in a cell that other players played, fails there, or is open."""
    figure = _figure_in(cell, claim)
    if figure is None:
        return "undecided"
    is_sure = claim.is_singled_out
    low, high = (figure.sure_low, figure.sure_high) if is_sure else (figure.low, figure.high)
    if low > claim.high or high < claim.low:
        return "fails"
    return "holds" if claim.low <= low and high <= claim.high else "undecided"


def _figure_in(cell: CellView, claim: Claim) -> Fact | None:
    """Return the claim's figure in this cell, unless its games cannot speak of it."""
    fact = claim.fact
    figure = cell.get(fact.metric, fact.of)
    is_void = cell.is_degenerate or is_often_capped(cell)
    is_on_fairness = fact.metric.removesuffix("_change") in FAIRNESS
    return figure if math.isfinite(figure.low) and not (is_void and is_on_fairness) else None


def comparisons(claims: Iterable[Claim], panel: Panel) -> int:
    """Count the comparisons in which a claim could fail by chance."""
    return sum(len(_figures(claim, panel)) for claim in claims)


def check_claims(claims: Sequence[Claim], panel: Panel, among: int) -> PanelCheck | None:
    """Check a finding's claims against the panel.

    The finding depends on the players if some kind of player contradicts any claim, allowing for
    `among` comparisons. It holds if the first claim's interval lies within its range for every
    kind.
    """
    checks = [_check(claim, panel, among) for claim in claims if _figures(claim, panel)]
    if failed := [found for found in checks if found.against]:
        return max(failed, key=_weight)
    return checks[0] if checks else None


def _weight(found: PanelCheck) -> float:
    """Weigh a failed check by how far off the farthest kind of player is.

    The distance counts double if the claim can say what its failure means.
    """
    distance = abs(found.figures[found.against[0]].estimate - found.claim.fact.estimate)
    return 2 * distance if found.claim.otherwise else distance


def _figures(claim: Claim, panel: Panel) -> dict[str, Fact]:
    """Return the claim's figure for each other kind of player whose games can speak of it."""
    fact, figures = claim.fact, {}
    for name, games in list(panel.items())[1:] if math.isfinite(fact.low) else ():
        cell = games.cell(fact.variant, fact.players)
        if cell and (figure := _figure_in(cell, claim)):
            figures[name] = figure
    return figures


def _contradicts(figure: Fact, claim: Claim, among: int) -> bool:
    """Return whether the figure's interval is outside the claim's range, and the figure surely
    differs from the study's own.
    """
    own, other = claim.fact.among(among), figure.among(among)
    if figure.low > claim.high:
        reach = math.hypot(other.estimate - other.sure_low, own.sure_high - own.estimate)
    elif figure.high < claim.low:
        reach = math.hypot(other.sure_high - other.estimate, own.estimate - own.sure_low)
    else:
        return False
    return abs(other.estimate - own.estimate) > reach


def _check(claim: Claim, panel: Panel, among: int) -> PanelCheck:
    (own, view), fact, others = next(iter(panel.items())), claim.fact, _figures(claim, panel)
    against = [name for name, figure in others.items() if _contradicts(figure, claim, among)]
    against.sort(key=lambda name: -abs(others[name].estimate - fact.estimate))
    figures, cell = {own: fact, **others}, view.cell(fact.variant, fact.players) or view.main
    subject = f"{view.at_count(cell)}{claim.label} {'moves by' if fact.change else 'is'}"
    if against:
        first, *more = against
        text = f"{subject} {fact.plain} with {own}, but {others[first].plain} with {first}"
        text = f"{claim.otherwise}, as {text}" if claim.otherwise else text
        text = brief = f"depends on the players: {text}"
        if more:
            text += (
                f" ({few_of(more, _MOST_KINDS_NAMED)} {'differ' if more[1:] else 'differs'} too)"
            )
        return PanelCheck("depends", claim, figures, against, text, brief)
    kinds = f"{spelled(len(figures))} kinds of player"
    span = f"{subject} {span_of(figures.values())}"
    if all(claim.low <= figure.low and figure.high <= claim.high for figure in others.values()):
        brief = f"holds for all {kinds}"
        return PanelCheck("holds", claim, figures, [], f"{brief}: {span}", brief)
    brief = f"is not contradicted by any of {kinds}"
    return PanelCheck("undecided", claim, figures, [], f"{brief}: {span}", brief)
