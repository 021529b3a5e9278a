"""The finding on whether the seats are fair."""

from collections.abc import Iterator

from balance.analysis.quantities import POINTS
from balance.analysis.verdicts import OWN_GAMES, caveat, seat_verdict
from balance.runs.manifest import Manifest
from balance.sections import Example, Finding, Kind
from balance.views import CellView, Fact
from balance.words import capital, ordinal, round_percent, sentence


def seat_finding(manifest: Manifest, cell: CellView) -> Iterator[Finding]:
    if cell.outcome not in ("ranked", "dealt teams") or cell.players < 2:
        return  # the question `outcome` tells it in the right words
    verdict = seat_verdict(manifest, cell)
    if verdict.reason:
        text = sentence(f"{cell.with_players} fairness is undecided: {verdict.reason}")
        yield Finding(text, Kind.DESCRIPTION, [], "undecided", cell)
        return
    worst, *_, best = sorted(cell.all("seat_win").values(), key=lambda win: win.estimate)
    gap, limit = verdict.estimate.in_unit(POINTS), f"{100 * (verdict.target.max or 0):g}"
    ending = {
        "met": f"is within the tolerance of {limit}",
        "missed": f"is outside the tolerance of {limit}",
        "undecided": f"is undecided against the tolerance of {limit}: {verdict.outlook}",
    }[verdict.outcome]
    text = f"{cell.with_players} {_standing_out(cell, best, worst)}. "
    text += f"{capital(OWN_GAMES)}, the seat gap of {gap} {ending}"
    if doubt := caveat(verdict, cell):
        text += f". But {doubt}"
    is_missed = verdict.outcome == "missed"
    yield Finding(
        sentence(text),
        Kind.PROBLEM if is_missed else Kind.NO_PROBLEM,
        [gap, best, worst],
        verdict.outcome,
        picture="seats",
        example=Example(cell, "A close win for the favoured seat", "closest", f"winner = {best.of}")
        if is_missed
        else None,
    )


def _seat(win: Fact) -> str:
    return f"the {ordinal(int(win.of))} seat"


def _standing_out(cell: CellView, best: Fact, worst: Fact) -> str:
    against = f"against a fair {round_percent(cell.fair)}{cell.aside}"
    if best.is_above(cell.fair):
        text = f"{_seat(best)} wins {best} {against}"
        is_last_told = cell.players > 2 and worst.is_below(cell.fair)
        return f"{text}, and {_seat(worst)} {worst}" if is_last_told else text
    if worst.is_below(cell.fair):
        return f"{_seat(worst)} wins only {worst} {against}"
    return f"no seat is shown to be favoured{cell.aside}"
