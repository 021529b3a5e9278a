"""Plain sentences about the baseline. Each claims no more than its interval carries."""

from collections.abc import Iterator

from balance.analysis.conditions import condition
from balance.analysis.quantities import POINTS
from balance.questions.baseline.seats import seat_finding
from balance.runs.manifest import Manifest
from balance.sections import Example, Finding, Kind
from balance.views import CellView, RunView
from balance.words import listed, number, round_percent, sentence, spaced

_OFTEN = 0.05  # of games without a winner: then that comes before all else


def baseline_findings(manifest: Manifest, view: RunView) -> Iterator[Finding]:
    for cell in view.baselines:
        if cell.capped < cell.games:
            yield from _no_winner(cell)
            yield from _bots(manifest, cell)
            yield from seat_finding(manifest, cell)
    yield from _stopping(manifest, view)
    yield from _length(view)
    yield from _endings(view)


def _no_winner(cell: CellView) -> Iterator[Finding]:
    if (lost := cell.get("no_winner")).n:
        text = f"{cell.with_players} every seat is out in {lost} of finished games, so nobody wins"
        kind = Kind.MINOR_FAULT if lost.low > _OFTEN else Kind.NO_PROBLEM
        yield Finding(sentence(f"{text} those{cell.aside}"), kind, [lost])


def _bots(manifest: Manifest, cell: CellView) -> Iterator[Finding]:
    wins, fair = cell.all("bot_win"), cell.fair
    if len(wins) < 2:
        return
    ranked = sorted(wins, key=lambda bot: -wins[bot].estimate)
    best, against = ranked[0], f"against a fair {round_percent(fair)}"
    are_unequal = wins[best].is_above(fair) or wins[ranked[-1]].is_below(fair)
    if are_unequal:
        others = listed([f"{bot} {wins[bot]}" for bot in ranked[1:]])
        text = f"{best} wins {wins[best]} of the games it sits in, {against}; {others}"
    else:
        text = f"no bot is shown to win more than its fair {round_percent(fair)}"
    is_asked = manifest.verb == "run"  # a tournament compares the bots in its own way
    yield Finding(
        sentence(f"{cell.with_players} at one mixed table {text}{cell.aside}"),
        Kind.PLAIN_ANSWER if is_asked else Kind.PLAIN_DETAIL,
        [wins[bot] for bot in ranked],
        "unequal" if are_unequal else "not shown",
        picture="bots",
    )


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
        yield Finding(text, Kind.NO_PROBLEM, verdict="precise enough")
    else:
        yield Finding(text, Kind.SHAKY_RUN, verdict="not precise enough")


def _unit(cell: CellView) -> str:
    return "round" if cell.get("rounds").plain == "1" else "rounds"


def _length(view: RunView) -> Iterator[Finding]:
    cells, main = [cell for cell in view.baselines if cell.capped < cell.games], view.main
    if not any(cell.get("rounds").n for cell in cells):
        return
    spans = [f"{c.get('rounds').text(_unit(c))} {c.with_players}{c.aside}" for c in cells]
    text, facts = f"On average a game lasts {listed(spans)}.", [c.get("rounds") for c in cells]
    if (minutes := main.get("minutes")).n:
        text += f" {sentence(f'{view.at_count(main)}that is about {minutes.plain} minutes')}"
        facts.append(minutes)
    longest = main.get("rounds.p90")
    is_fixed = main.get("rounds").low == main.get("rounds").high
    if longest.low == longest.high and not (main.capped or is_fixed):
        over = f"nine in ten are over by round {number(longest.estimate, 0)}"
        text += f" {sentence(view.at_count(main) + over)}"
        facts.append(longest)
    yield Finding(
        text,
        Kind.DESCRIPTION,
        facts,
        picture="length",
        example=Example(main, "A game" if is_fixed else "A long game", pick="longest"),
    )


def _endings(view: RunView) -> Iterator[Finding]:
    """Tell how games end. An ending that crowds the others out gets a warning elsewhere."""
    cell = view.main
    shares = sorted(cell.all("end").values(), key=lambda share: -share.estimate)
    seen = [share for share in shares if share.estimate > 0]
    if len(shares) < 2 or not seen:
        return
    told = listed([f"{spaced(share.of)} {share}" for share in seen])
    *others, rarest = (share.of for share in seen)
    yield Finding(
        sentence(f"{cell.with_players} games end by {told}{cell.aside}"),
        Kind.DESCRIPTION if others else Kind.PLAIN_DETAIL,
        seen,
        picture="endings",
        example=Example(cell, "Its rarest ending", where=condition("end", rarest))
        if others
        else None,
    )
