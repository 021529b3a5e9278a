"""Plain sentences about the baseline. Each claims no more than its interval carries."""

from collections.abc import Iterator

from balance.analysis.quantities import POINTS
from balance.analysis.verdicts import MOST_UNFINISHED, caveat, judge, seat_tolerance
from balance.runs.manifest import Manifest
from balance.sections import DOUBT, OVERVIEW, VERDICT, Finding
from balance.views import CellView, RunView
from balance.words import listed, number, ordinal, round_percent, sentence


def baseline_findings(manifest: Manifest, view: RunView) -> Iterator[Finding]:
    for cell in view.baselines:
        yield from _capped(cell)
        if cell.capped < cell.games:
            yield from _no_winner(cell)
            yield from _bots(cell)
            yield from _seats(manifest, cell)
    yield from _warnings(manifest, view)
    yield from _stopping(manifest, view)
    yield from _length(view)
    yield from _endings(view.main)


def _capped(cell: CellView) -> Iterator[Finding]:
    capped = cell.get("unfinished")
    if cell.capped == cell.games:
        text = f"no game finished: all {cell.games:,} were capped, so nobody wins"
        text = f"{cell.with_players} {text} and fairness is undecided"
        yield Finding(sentence(text), DOUBT, [capped], "undecided")
    elif cell.capped > MOST_UNFINISHED * cell.games:
        text = (
            f"{cell.with_players} {capped} of games were capped unfinished, so "
            f"fairness is undecided. Win shares cover only the {cell.games - cell.capped:,} "
            "that finished"
        )
        yield Finding(sentence(text), DOUBT, [capped], "undecided")


def _no_winner(cell: CellView) -> Iterator[Finding]:
    if (lost := cell.get("no_winner")).n:
        text = f"{cell.with_players} every seat is out in {lost} of finished games, so nobody wins"
        yield Finding(sentence(f"{text} those{cell.aside}"), VERDICT + 2, [lost])


def _seats(manifest: Manifest, cell: CellView) -> Iterator[Finding]:
    if cell.outcome not in ("ranked", "dealt teams"):
        return  # the question `outcome` tells it in the right words
    if cell.players < 2 or cell.capped > MOST_UNFINISHED * cell.games:
        return
    if not cell.seats_are_comparable:
        text = "the bots keep their seats, so a seat's advantage cannot be told from its bot's"
        yield Finding(sentence(f"{cell.with_players} {text}"), OVERVIEW, [], "undecided", cell)
        return
    tolerance, wins, fair = seat_tolerance(manifest.targets), cell.all("seat_win"), cell.fair
    verdict = next(judge(tolerance, cell))
    best = max(wins, key=lambda seat: wins[seat].estimate)
    worst = min(wins, key=lambda seat: wins[seat].estimate)
    gap, limit = verdict.estimate.in_unit(POINTS), f"{100 * (tolerance.max or 0):g}"
    against = f"against a fair {round_percent(fair)}{cell.aside}"
    if wins[best].is_above(fair):
        lead = f"the {ordinal(int(best))} seat wins {wins[best]} {against}"
        if cell.players > 2 and wins[worst].is_below(fair):
            lead += f", and the {ordinal(int(worst))} seat {wins[worst]}"
    elif wins[worst].is_below(fair):
        lead = f"the {ordinal(int(worst))} seat wins only {wins[worst]} {against}"
    else:
        lead = f"no seat is shown to be favoured{cell.aside}"
    ending = {
        "met": f"is within the tolerance of {limit}",
        "missed": f"is outside the tolerance of {limit}",
        "undecided": f"is undecided against the tolerance of {limit}: {verdict.outlook}",
    }[verdict.outcome]
    text = f"{cell.with_players} {lead}. The seat gap of {gap} {ending}"
    if doubt := caveat(verdict, cell):
        text += f". But {doubt}"
    importance = VERDICT + 1 if verdict.outcome == "missed" else VERDICT
    yield Finding(sentence(text), importance, [gap, wins[best], wins[worst]], verdict.outcome)


def _bots(cell: CellView) -> Iterator[Finding]:
    wins, fair = cell.all("bot_win"), cell.fair
    if len(wins) < 2:
        return
    ranked = sorted(wins, key=lambda bot: -wins[bot].estimate)
    are_unequal = wins[ranked[0]].is_above(fair) or wins[ranked[-1]].is_below(fair)
    if are_unequal:
        others = listed([f"{bot} {wins[bot]}" for bot in ranked[1:]])
        text = (
            f"{ranked[0]} wins {wins[ranked[0]]} of the games it sits in, against a fair "
            f"{round_percent(fair)}; {others}"
        )
    else:
        text = f"no bot is shown to win more than its fair {round_percent(fair)}"
    yield Finding(
        sentence(f"{cell.with_players} {text}{cell.aside}"),
        VERDICT + 2,
        [wins[bot] for bot in ranked],
        "unequal" if are_unequal else "not shown",
    )


def _warnings(manifest: Manifest, view: RunView) -> Iterator[Finding]:
    played = {cell.play: cell for cell in view.cells}.values()
    for measure in (measure for measure in manifest.game.measures if measure.warning):
        shares = [cell.get(measure.name) for cell in played]
        if count := round(sum(share.estimate * share.n for share in shares if share.n)):
            total = sum(share.n for share in shares)
            text = f"{measure.description}, in {count:,} of {total:,} {measure.table}."
            yield Finding(text, DOUBT - 1, shares, "warning")


def _stopping(manifest: Manifest, view: RunView) -> Iterator[Finding]:
    if not (plan := manifest.stopping):
        return
    cells = (*view.cells, *view.added)
    shares = [e for c in cells for m in ("seat_win", "bot_win") for e in c.all(m).values() if e.n]
    reach = max(((share.high - share.low) / 2 for share in shares), default=0.5)
    games, wanted = min(cell.games for cell in cells), f"±{100 * plan.precision:g}"
    if plan.needed is None:
        why = "after its pilot, because no game finished"
    elif plan.needed > plan.cap:
        why = f"at its cap of {plan.cap:,} games a cell; {wanted} would take about {plan.needed:,}"
    else:
        why = f"at {games:,} games a cell: by a pilot of {plan.pilot:,}, {wanted} takes "
        why += f"{plan.needed:,}"
    text = f"The run stopped {why}."
    if shares:
        text += f" The widest win share's interval is ±{100 * reach:.2g} {POINTS}."
    if reach <= plan.precision:
        yield Finding(text, VERDICT - 1, verdict="precise enough")
    else:
        yield Finding(text, DOUBT - 3, verdict="not precise enough")


def _length(view: RunView) -> Iterator[Finding]:
    cells = [cell for cell in view.baselines if cell.capped < cell.games]
    if not cells:
        return
    spans = [f"{c.get('rounds').text('rounds')} {c.with_players}{c.aside}" for c in cells]
    text, facts = f"On average a game lasts {listed(spans)}.", [c.get("rounds") for c in cells]
    longest = cells[0].get("rounds.p90")
    if len(cells) == 1 and longest.low == longest.high and not cells[0].capped:
        text += f" Nine in ten are over by round {number(longest.estimate, 0)}."
        facts.append(longest)
    yield Finding(text, OVERVIEW, facts)


def _endings(cell: CellView) -> Iterator[Finding]:
    seen = {name: share for name, share in cell.all("end").items() if share.estimate > 0}
    if list(seen) not in ([], list(cell.all("end"))[:1]):  # the first is the usual one
        ranked = sorted(seen, key=lambda name: -seen[name].estimate)
        shares = listed([f"{name} {seen[name]}" for name in ranked])
        text = f"{cell.with_players} games end by {shares}{cell.aside}"
        yield Finding(sentence(text), OVERVIEW - 1, [seen[name] for name in ranked])
