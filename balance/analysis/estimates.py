"""Every estimate of every cell, and its paired change from the baseline."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass

import pandas as pd

from balance.analysis import intervals
from balance.analysis.intervals import Ratios
from balance.analysis.totals import Totals
from balance.exhibits import CellView, Estimate, RunView
from balance.runs.manifest import Manifest, shown
from balance.runs.store import Store

SUMMARY_COLUMNS = ["variant", "players", "metric", "of", "estimate", "low", "high", "n"]
_USUAL_QUANTILES = ("rounds.median", "rounds.p90", "turns.median", "turns.p90", "score.median")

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
    manifest = store.manifest
    asked = (target.metric for target in manifest.targets if "." in target.metric)
    quantiles = dict.fromkeys([*_USUAL_QUANTILES, *asked])
    keys = (m.name for m in manifest.game.measures if m.key and m.kind == "count")
    names = {*keys, *(name.partition(".")[0] for name in quantiles)}
    totals = Totals.of_play(store, play, names)
    if not totals.games:
        return Measured(0, 0, {}, {}, {})
    ratios = dict(totals.ratios())
    estimates = level_estimates(ratios, len(manifest.plays))
    histograms = {name: totals.histogram(name) for name in names}
    for metric in quantiles:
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


def level_estimates(ratios: Mapping[str, Ratios], plays: int = 1) -> Estimates:
    """A metric's members are a family of comparisons, and so are the seat gaps of all plays."""
    estimates: Estimates = {}
    for metric, family in ratios.items():
        sure = intervals.interval(family, max(1, len(family.of)))
        columns = family.estimate, *intervals.interval(family), family.n.astype(int), *sure
        rows = zip(*(column.tolist() for column in columns), strict=True)
        estimates[metric] = {
            of: Estimate(*row, share=family.share)  # type: ignore[misc]
            for of, row in zip(family.of, rows, strict=True)
        }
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
        comparisons = variants * (max(1, len(shared)) if metric in tallies else others)
        sure = intervals.change(after, before, comparisons)[1:]
        columns = *intervals.change(after, before), after.n.astype(int), *sure
        rows = zip(*(column.tolist() for column in columns), strict=True)
        estimates[f"{metric}_change"] = {
            of: Estimate(*row, share=after.share, change=True)  # type: ignore[misc]
            for of, row in zip(shared, rows, strict=True)
        }
        if metric == "seat_win":
            gap, low, high = intervals.gap_change(after, before)
            _, sure_low, sure_high = intervals.gap_change(after, before, comparisons)
            change = Estimate(gap, low, high, int(after.n[0]), sure_low, sure_high, True, True)
            estimates["seat_gap_change"] = {"": change}
    return estimates


def analyse(store: Store) -> RunView:
    """Only the baselines' totals stay in memory while the other plays are read."""
    manifest = store.manifest
    baselines = {cell.players: cell for cell in reversed(manifest.cells)}
    kept = {cell.play: measure_play(store, cell.play) for cell in baselines.values()}
    tallies = {tally.name for tally in manifest.game.tallies}
    variants = max(1, len(manifest.plays) - len(kept))
    views: dict[int, CellView] = {}
    for play in range(len(manifest.plays)):
        measured = kept.get(play) or measure_play(store, play)
        baseline = baselines[manifest.plays[play].players]
        if not (measured.games and kept[baseline.play].games):
            continue
        changes: Estimates = {}
        for number, cell in enumerate(manifest.cells):
            if cell.play == play:
                if cell is not baseline and not changes:
                    old = kept[baseline.play].ratios
                    changes = change_estimates(measured.ratios, old, tallies, variants)
                views[number] = _view(manifest, number, measured, changes)
    return RunView([views[number] for number in sorted(views)])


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
    )


def summary_table(view: RunView) -> pd.DataFrame:
    rows = [
        (cell.variant, cell.players, metric, of, e.estimate, e.low, e.high, e.n)
        for cell in view.cells
        for metric, members in cell.estimates.items()
        for of, e in members.items()
    ]
    return pd.DataFrame(rows, columns=SUMMARY_COLUMNS)
