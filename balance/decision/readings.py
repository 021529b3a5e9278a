"""Reading a goal's figure and verdict off one cell, and saying it in a designer's words."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

from balance.analysis.components import Component, ComponentSet, component_sets
from balance.analysis.quantities import quantity_of
from balance.analysis.verdicts import caveat, is_often_capped, judge, outcome_of, seat_tolerance
from balance.decision.phrases import amount
from balance.decision.table import Verdict
from balance.runs.manifest import Manifest, TargetInfo
from balance.views import CellView, Estimate, Fact, span_of
from balance.words import few_of, listed, ordinal, rounded, spaced

_MOST_ENDINGS_TOLD = 3


@dataclass(frozen=True)
class Reading:
    figure: Fact
    verdict: Verdict
    told: str
    reason: str = ""
    games_needed: int | None = None
    members: Sequence[Fact] = ()


def of_target(target: TargetInfo, of: str, manifest: Manifest, cell: CellView) -> Reading | None:
    verdict = next((found for found in judge(target, cell) if found.of == of), None)
    if verdict is None:
        return None
    figure, outcome, reason = verdict.estimate, verdict.outcome, verdict.reason
    if target.of == "*":
        figure = replace(figure, low=figure.sure_low, high=figure.sure_high)
    if not target.change and (doubt := caveat(verdict, cell)):
        outcome, reason = "undecided", doubt
    told = _told(manifest, cell, figure, outcome) if figure.n else "no game gives a figure"
    wins = list(cell.all("seat_win").values()) if target.metric == "seat_gap" else []
    return Reading(figure, outcome, told, reason, None if reason else verdict.games_needed, wins)


def _told(manifest: Manifest, cell: CellView, figure: Fact, verdict: Verdict) -> str:
    metric, plain = figure.metric, figure.plain
    if metric == "seat_gap" and manifest.game.outcome == "teams" and verdict == "missed":
        worst, *_, best = sorted(cell.all("team_win").values(), key=lambda win: win.estimate)
        return f"the team “{best.of}” wins {best.plain} and “{worst.of}” {worst.plain}"
    if metric == "seat_gap":
        return _seats(cell, verdict)
    if metric == "end" and figure.of in (manifest.game.last_resorts or ()):
        how = "" if figure.of == "stalled" else f", and end by “{spaced(figure.of)}”"
        return f"{plain} of games stall{how}" if figure.estimate else "no game stalls"
    if metric == "end":
        return f"{plain} of games end by “{spaced(figure.of)}”"
    if metric == "decided" and figure.of == "50%":
        return f"{plain} of the outcome is settled at halfway"
    if metric in ("rounds", "turns", "minutes"):
        return f"a game lasts {_length_in(metric, figure)}"
    if metric == "unfinished" and not figure.estimate:
        return "every game came to an end"
    if metric in ("unfinished", "success"):
        return f"{plain} of games {'never finish' if metric == 'unfinished' else 'are won'}"
    phrase = quantity_of(manifest, metric.removesuffix("_change"), figure.of).phrase
    if not figure.change:
        return f"{phrase} is {amount(figure)}"
    size = amount(replace(figure, estimate=abs(figure.estimate))).lstrip("+")
    if not figure.estimate:
        return f"{phrase} stays as it is"
    return f"{phrase} {'rises' if figure.estimate > 0 else 'falls'} by {size}"


def seat_name(cell: CellView, seat: str) -> str:
    is_last = int(seat) == cell.players > 2
    return f"the {'last' if is_last else ordinal(int(seat))}"


def _seats(cell: CellView, verdict: Verdict) -> str:
    wins = sorted(cell.all("seat_win").values(), key=lambda win: win.estimate)
    if verdict != "missed":
        return f"each seat wins {span_of(wins)}"
    best, worst = (seat_name(cell, win.of) for win in (wins[-1], wins[0]))
    return f"{best} seat wins {wins[-1].plain} and {worst} {wins[0].plain}"


def length(cell: CellView) -> str:
    minutes = cell.get("minutes")
    about = f", or {_length_in('minutes', minutes)}" if minutes.n else ""
    return f"a game lasts {_length_in('rounds', cell.get('rounds'))}{about}"


def _length_in(units: str, figure: Fact) -> str:
    return f"{figure.plain} {units.removesuffix('s') if figure.plain == '1' else units}"


def _at_most(limit: float, figure: Fact) -> Verdict:
    return outcome_of(figure.low, figure.high, TargetInfo(name="", metric="", of="", max=limit))


def _spoiled(cell: CellView) -> str:
    """Say why the cell's win shares mean little, if they do."""
    if is_often_capped(cell):
        return "over 1% of games are capped"
    return "the scores are all equal" if cell.is_degenerate else ""


def equal_scores(manifest: Manifest, cell: CellView) -> Reading:
    if cell.is_degenerate:
        return Reading(cell.get("tie"), "missed", "the scores hardly ever tell the seats apart")
    return Reading(cell.get("tie"), "met", f"{cell.get('tie').plain} of games are tied")


def long_games(limit: float, manifest: Manifest, cell: CellView) -> Reading:
    """Judge the ratio of a long game's rounds (the 90th percentile) to the median's."""
    long, usual = cell.get("rounds.p90"), cell.get("rounds.median")
    pairs = (long.estimate, usual.estimate), (long.low, usual.high), (long.high, usual.low)
    ratio, low, high = (top / bottom if bottom else 1.0 for top, bottom in pairs)
    figure = cell.fact(Estimate(ratio, low, high, long.n, low, high), "long_games")
    verdict, told = _at_most(limit, figure), length(cell)
    if verdict == "missed":
        told = f"one game in ten lasts over {rounded(long.estimate)} rounds"
        told += f", and the usual one {usual.plain}"
    return Reading(figure, verdict, told)


def commonest_ending(limit: float, manifest: Manifest, cell: CellView) -> Reading:
    resorts = manifest.game.last_resorts or ()
    shares = [share for share in cell.all("end").values() if share.of not in resorts]
    shares.sort(key=lambda share: -share.estimate)
    first, *others = (share for share in shares[:_MOST_ENDINGS_TOLD])
    told = [f"{first.plain} of games end by “{spaced(first.of)}”"]
    told += [f"{share.plain} by “{spaced(share.of)}”" for share in others]
    return Reading(first, _at_most(limit, first), listed(told))


def role_gap(manifest: Manifest, cell: CellView) -> Reading | None:
    wins = sorted((w for w in cell.all("role_win").values() if w.n), key=lambda w: w.estimate)
    if len(wins) < 2:
        return None
    worst, best = wins[0], wins[-1]
    low = max(0, max(win.sure_low for win in wins) - min(win.sure_high for win in wins))
    high = max(win.sure_high for win in wins) - min(win.sure_low for win in wins)
    gap = Estimate(best.estimate - worst.estimate, low, high, worst.n, low, high, share=True)
    figure, told = (
        cell.fact(gap, "role_gap"),
        f"“{best.of}” wins {best.plain} and “{worst.of}” {worst.plain}",
    )
    if reason := _spoiled(cell) or (
        "the roles keep their seats" if cell.parameters["roles"] else ""
    ):
        return Reading(figure, "undecided", told, reason)
    return Reading(
        figure,
        _at_most(seat_tolerance(manifest.targets).max or 0, figure),
        told,
        members=wins[::-1],
    )


def components_in(manifest: Manifest, cell: CellView, table: str) -> ComponentSet | None:
    return next((s for s in component_sets(manifest, cell) if s.table.table == table), None)


def largest_effect(table: str, only: str, manifest: Manifest, cell: CellView) -> Reading | None:
    """Read how far the component that stands out most, or `only`, lies from a typical one."""
    found = components_in(manifest, cell, table)
    if not found or len(effects := found.effects_to_judge) < 2:
        return None
    if only:
        if only not in effects:
            return None
        effects = {only: effects[only]}
        found = replace(found, components=[c for c in found.components if c.name == only])
    offs = [effect.mapped(lambda share: share - found.typical) for effect in effects.values()]
    low = max(0, *(max(off.sure_low, -off.sure_high) for off in offs))
    high = max(max(off.high, -off.low) for off in offs)
    size, first = max(abs(off.estimate) for off in offs), standing_out(found)
    largest = Estimate(
        size, low, min(1, high) if math.isfinite(high) else 1, first.effect.n, low, high, share=True
    )
    figure = cell.fact(largest, "largest_effect", first.name)
    verdict, reason = _at_most(found.tolerance, figure), _spoiled(cell)
    if found.untested and verdict != "missed":
        names = few_of([f"“{component.name}”" for component in found.untested], 3)
        reason = reason or f"too few games offered {names}"
    verdict = "undecided" if reason else verdict
    members = [one.effect.mapped(lambda share: share - found.typical) for one in found.judged]
    return Reading(
        figure, verdict, _component(found, first, verdict, figure), reason, members=members
    )


def standing_out(found: ComponentSet) -> Component:
    """Return the component that is furthest from typical, of those surely outside if any are."""
    outside = [*found.called("too strong"), *found.called("too weak")]
    return max(outside or found.judged, key=lambda c: abs(c.effect.estimate - found.typical))


def _component(found: ComponentSet, first: Component, verdict: Verdict, figure: Fact) -> str:
    if verdict != "missed" and len(found.components) > 1:
        return (
            f"the {found.noun} that stands out most is {amount(figure)} of wins from a typical one"
        )
    if found.method == "dealt":
        return f"a seat that is dealt the {found.noun} “{first.name}” wins {first.with_it.plain}"
    edge = amount(replace(figure, estimate=abs(first.effect.estimate - found.typical)))
    how = "more" if first.effect.estimate > found.typical else "less"
    return f"the {found.noun} “{first.name}” is worth {edge} of wins {how} than a typical one"
