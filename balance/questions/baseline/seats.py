"""The finding on whether the seats are fair."""

from collections.abc import Iterator

from balance.analysis.labels import parameter_label
from balance.analysis.quantities import POINTS
from balance.analysis.verdicts import Verdict, caveat, judge, seat_tolerance
from balance.runs.manifest import Manifest
from balance.sections import GRADES, SEATS, Claim, Example, Finding, Kind
from balance.views import CellView, Fact, RunView, span_of
from balance.words import listed, ordinal, round_percent, sentence, spelled

_FAIRNESS = {"met": "fair", "missed": "unfair", "undecided": "undecided"}


def seat_finding(manifest: Manifest, view: RunView, cell: CellView) -> Iterator[Finding]:
    if cell.outcome not in ("ranked", "dealt teams") or cell.players < 2:
        return  # the question `outcome` tells it in the right words
    verdict = next(judge(seat_tolerance(manifest.targets), cell))
    if verdict.reason:
        brief = f"{view.at_count(cell)}nothing can be said of the seats, as {verdict.reason}"
        text = sentence(f"{cell.with_players} fairness is undecided: {verdict.reason}")
        yield Finding(
            text,
            Kind.DESCRIPTION,
            [],
            "undecided",
            cell,
            brief=brief,
            topic=SEATS,
            grade="undecided",
        )
        return
    worst, *_, best = sorted(cell.all("seat_win").values(), key=lambda win: win.estimate)
    gap, limit = verdict.estimate.in_unit(POINTS), f"{100 * (verdict.target.max or 0):g}"
    ending = {
        "met": f"is within the tolerance of {limit}",
        "missed": f"is outside the tolerance of {limit}",
        "undecided": f"is undecided against the tolerance of {limit}: {verdict.outlook}",
    }[verdict.outcome]
    text = f"{cell.with_players} {_standing_out(cell, best, worst)}. The seat gap of {gap} {ending}"
    if doubt := caveat(verdict, cell):
        text += f". But {doubt}"
    is_missed = verdict.outcome == "missed"
    yield Finding(
        sentence(text),
        Kind.UNFAIR_SEATS if is_missed else Kind.SEATS,
        [gap, best, worst],
        verdict.outcome,
        brief=view.at_count(cell)
        + _in_brief(verdict, best, worst)
        + _at_other_counts(view, cell, verdict),
        advice=_advice(manifest, verdict, worst),
        topic=SEATS,
        grade="undecided" if doubt else GRADES[verdict.outcome],
        claims=_claims(cell, verdict, best),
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


def _in_brief(verdict: Verdict, best: Fact, worst: Fact) -> str:
    if verdict.outcome == "missed":
        return (
            f"{_seat(best)} wins {best.plain} and the {ordinal(int(worst.of))} only {worst.plain}"
        )
    span = span_of([worst, best])
    if verdict.outcome == "met":
        return f"the seats are fair, each winning {span}"
    return f"the seats win {span}, which may or may not be fair"


def _at_other_counts(view: RunView, cell: CellView, verdict: Verdict) -> str:
    counts: dict[str, list[str]] = {}
    for other in (other for other in view.baselines if other is not cell and other.players > 1):
        outcome = next(judge(verdict.target, other)).outcome
        counts.setdefault(_FAIRNESS[outcome], []).append(spelled(other.players))
    told = [f"{word} with {listed(players)}" for word, players in counts.items()]
    return f" ({', '.join(told)})" if told else ""


def _advice(manifest: Manifest, verdict: Verdict, worst: Fact) -> str:
    if verdict.outcome != "missed":
        more = verdict.games_needed
        return f"Change nothing yet; about {more:,} more games would tell." if more else ""
    gifts = [parameter_label(manifest, gift) for gift in manifest.game.gifts]
    if gifts:
        return f"To help {_seat(worst)}, let balance tune search over {listed(gifts, 'or')}."
    return f"Give {_seat(worst)} something at the start, and sweep its amount."


def _claims(cell: CellView, verdict: Verdict, best: Fact) -> list[Claim]:
    def share(win: Fact) -> str:
        return f"{_seat(win)}'s win share"

    claims = [verdict.claim("the seat gap")]
    if verdict.outcome == "met":
        low, high = (cell.fair + sign * (verdict.target.max or 0) for sign in (-1, 1))
        unfair = "the seats can be unfair"
        wins = cell.all("seat_win").values()
        return claims + [Claim(win, share(win), low, high, otherwise=unfair) for win in wins]
    if best.is_above(cell.fair):
        favoured = Claim(best, share(best), low=cell.fair, otherwise="the favoured seat changes")
        return [favoured, *claims]
    return claims
