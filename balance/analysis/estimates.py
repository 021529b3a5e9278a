"""Every estimate of every cell, and its paired change from the baseline."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import pandas as pd

from balance.analysis import intervals
from balance.analysis.decided import DECIDED, as_shares, decided_ratios
from balance.analysis.intervals import Ratios
from balance.analysis.labels import cell_label
from balance.analysis.minutes import minutes_per_turn, with_minutes
from balance.analysis.running_totals import histograms_wanted, quantiles_wanted, totals_of
from balance.analysis.totals import Totals
from balance.runs.manifest import Manifest, shown
from balance.runs.store import Store
from balance.views import CellView, Estimate, RunView

SUMMARY_COLUMNS = ["variant", "players", "metric", "of", "estimate", "low", "high", "n"]
_ALWAYS_LISTED = ("seat_win", "bot_win", "bot_seat_win", "seat_gap")  # even with no finished game
_NEARLY_ALL = 0.95

Estimates = dict[str, dict[str, Estimate]]


@dataclass(frozen=True)
class Measured:
    """What one play's games say."""

    games: int
    capped: int
    ratios: Mapping[str, Ratios]
    estimates: Estimates
    histograms: Mapping[str, Mapping[int, int]]


def measure_play(store: Store, play: int) -> Measured:
    with totals_of(store, play) as totals:
        measured = _measured(store.manifest, totals)
    for forks in (forks for forks in store.manifest.forks if forks.play == play and measured.games):
        ratios = decided_ratios(forks)
        shares = as_shares(estimates_of(ratios, len(forks.stages)), forks)
        measured.estimates[DECIDED] = shares
        measured = replace(measured, ratios={**measured.ratios, DECIDED: ratios.pick([*shares])})
    return measured


def _measured(manifest: Manifest, totals: Totals) -> Measured:
    if not totals.games:
        return Measured(0, 0, {}, {}, {})
    ratios = dict(totals.ratios())
    estimates = level_estimates(ratios, len({cell.play for cell in manifest.own_cells}))
    histograms = {name: totals.histogram(name) for name in histograms_wanted(manifest)}
    for metric in quantiles_wanted(manifest):
        name, _, which = metric.partition(".")
        values, counts = histograms[name]
        level = 0.5 if which == "median" else int(which[1:]) / 100
        value, low, high = intervals.quantile(values, counts, totals.deals, level)
        estimates[metric] = {"": Estimate(value, low, high, int(counts.sum()), low, high)}
    plain = {
        name: dict(zip(values.tolist(), counts.sum(axis=0).tolist(), strict=True))
        for name, (values, counts) in histograms.items()
    }
    return Measured(totals.games, totals.capped, ratios, estimates, plain)


def estimates_of(ratios: Ratios, comparisons: int) -> dict[str, Estimate]:
    sure = intervals.interval(ratios, max(1, comparisons))
    columns = ratios.estimate, *intervals.interval(ratios), ratios.n.astype(int), *sure
    return _by_member(ratios, columns, change=False)


def changes_of(new: Ratios, old: Ratios, comparisons: int) -> dict[str, Estimate]:
    sure = intervals.change(new, old, max(1, comparisons))[1:]
    return _by_member(new, (*intervals.change(new, old), new.n.astype(int), *sure), change=True)


def _by_member(ratios: Ratios, columns: Sequence[Any], change: bool) -> dict[str, Estimate]:
    rows: list[Any] = [
        (*row, ratios.share, change) for row in zip(*(c.tolist() for c in columns), strict=True)
    ]
    return {of: Estimate(*row) for of, row in zip(ratios.of, rows, strict=True)}


def level_estimates(ratios: Mapping[str, Ratios], plays: int = 1) -> Estimates:
    """A metric's members are a family of comparisons, and so are the seat gaps of all plays."""
    estimates: Estimates = {}
    for metric, family in ratios.items():
        estimates[metric] = estimates_of(family, len(family.of))
        if metric == "seat_win":
            gap, low, high = intervals.gap(family)
            _, sure_low, sure_high = intervals.gap(family, plays)
            estimate = Estimate(gap, low, high, int(family.n[0]), sure_low, sure_high, share=True)
            estimates["seat_gap"] = {"": estimate}
    return estimates


def change_estimates(
    new: Mapping[str, Ratios],
    old: Mapping[str, Ratios],
    tallies: Collection[str],
    variants: int = 1,
) -> Estimates:
    """Each tally is a family of comparisons, and all other metrics together are one.

    A family spans all `variants` that are compared with their baselines.
    """
    others = 1 + sum(len(family.of) for metric, family in new.items() if metric not in tallies)
    estimates: Estimates = {}
    for metric in (metric for metric in new if metric in old):
        earlier = set(old[metric].of)
        shared = [of for of in new[metric].of if of in earlier]
        after, before = new[metric].pick(shared), old[metric].pick(shared)
        comparisons = variants * (len(shared) if metric in tallies else others)
        estimates[f"{metric}_change"] = changes_of(after, before, comparisons)
        if metric == DECIDED:
            changes = estimates[f"{metric}_change"].items()
            counted = {of: replace(found, share=True, n=after.deals) for of, found in changes}
            estimates[f"{metric}_change"] = counted
        if metric == "seat_win":
            gap, low, high = intervals.gap_change(after, before)
            _, sure_low, sure_high = intervals.gap_change(after, before, comparisons)
            change = Estimate(gap, low, high, int(after.n[0]), sure_low, sure_high, True, True)
            estimates["seat_gap_change"] = {"": change}
    return estimates


def analyse(store: Store) -> RunView:
    """Only the baselines' totals stay in memory while the other plays are read."""
    manifest = store.manifest
    against = _baselines(manifest)
    kept = {play: measure_play(store, play) for play in {*against.values()}}
    tallies = {tally.name for tally in manifest.game.tallies}
    own = manifest.own_cells
    variants = max(1, len({cell.play for cell in own}) - len({cell.players for cell in own}))
    by_play: dict[int, list[int]] = {}
    for number, cell in enumerate(manifest.cells):
        by_play.setdefault(cell.play, []).append(number)
    views: dict[int, CellView] = {}
    for play, numbers in by_play.items():
        measured = kept.get(play) or measure_play(store, play)
        for number in numbers if measured.games else ():
            old = kept[against[number]] if number in against else None
            if old is None:
                views[number] = _view(manifest, number, measured, {})
            elif old.games:
                changes = change_estimates(measured.ratios, old.ratios, tallies, variants)
                views[number] = _view(manifest, number, measured, changes)
    ordered = [views[number] for number in sorted(views)]
    view = RunView([c for c in ordered if not c.role], [c for c in ordered if c.role])
    return with_minutes(view, minutes_per_turn(manifest, view))


def _baselines(manifest: Manifest) -> dict[int, int]:
    """For each variant's cell, the play that it is compared with: the first with as many players.

    Cells that repeat the study with another bot have their own first.
    """
    firsts: dict[tuple[int, tuple[str, ...]], int] = {}
    against = {}
    for number, cell in enumerate(manifest.cells):
        if cell.role is None or cell.role.kind == "robust":
            first = firsts.setdefault((cell.players, cell.role.bots if cell.role else ()), number)
            if first != number:
                against[number] = manifest.cells[first].play
    return against


def _view(manifest: Manifest, number: int, measured: Measured, changes: Estimates) -> CellView:
    cell = manifest.cells[number]
    play = manifest.plays[cell.play]
    return CellView(
        variant=cell.variant,
        players=cell.players,
        family=cell.family,
        is_swept=cell.is_swept,
        play=cell.play,
        parameters={name: shown(value) for name, value in cell.parameters.items()},
        facts=cell.facts,
        members=play.members,
        seatings=play.seatings,
        games=measured.games,
        capped=measured.capped,
        estimates=measured.estimates | changes,
        histograms=measured.histograms,
        number=number,
        role=cell.role,
        outcome=manifest.game.outcome,
        bot_wins=measured.ratios["bot_win"],
        label=cell_label(manifest, cell),
        is_degenerate=cell.players > 1 and _is_degenerate(manifest, measured),
    )


def _is_degenerate(manifest: Manifest, measured: Measured) -> bool:
    """Nearly every win is shared by all, or a game that has sources of points gives none out."""
    if manifest.game.outcome != "ranked":
        return False
    scores, estimates = measured.histograms["score"].values(), measured.estimates
    is_flat = max(scores, default=0) >= _NEARLY_ALL * sum(scores)
    is_level = estimates["top_score"][""].estimate == estimates["score"][""].estimate
    if any(measure.source for measure in manifest.game.measures):
        return is_flat or is_level
    return (is_flat or is_level) and estimates["tie"][""].estimate >= _NEARLY_ALL


def summary_table(view: RunView) -> pd.DataFrame:
    rows = [
        (cell.variant, cell.players, metric, of, e.estimate, e.low, e.high, e.n)
        for cell in (*view.cells, *view.added)
        for metric, members in cell.estimates.items()
        for of, e in members.items()
        if e.n or metric in _ALWAYS_LISTED
    ]
    return pd.DataFrame(rows, columns=SUMMARY_COLUMNS)


def figures(estimate: Estimate, name: str = "estimate") -> dict[str, Any]:
    """An estimate as columns of a table."""
    return {name: estimate.estimate, "low": estimate.low, "high": estimate.high, "n": estimate.n}


def place(cell: CellView) -> dict[str, Any]:
    return {"variant": cell.variant, "players": cell.players}
