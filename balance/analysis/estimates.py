"""Every estimate of every cell, and its paired change from the baseline."""

import sys
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate
from typing import TYPE_CHECKING, Any

import numpy as np

from balance.analysis.columns import EstimateRows, as_array
from balance.analysis.decided import DECIDED, as_shares, decided_ratios
from balance.analysis.labels import cell_label
from balance.analysis.minutes import minutes_per_turn, with_minutes
from balance.analysis.running_totals import histograms_wanted, quantiles_wanted, totals_of
from balance.analysis.totals import Totals
from balance.runs.manifest import Manifest, shown
from balance.runs.store import Store
from balance.stats import intervals
from balance.stats.intervals import Counts, Floats, Ratios
from balance.study.skills import SKILL
from balance.system.cores import on_all_cores
from balance.views import CellView, Estimate, RunView

if TYPE_CHECKING:
    import pandas as pd

SUMMARY_COLUMNS = ["variant", "players", "metric", "of", "estimate", "low", "high", "n"]
_ALWAYS_LISTED = ("seat_win", "bot_win", "bot_seat_win", "seat_gap")  # even with no finished game
_NEARLY_ALL = 0.95
_MATCHUPS_AT_A_TIME = 25

Estimates = dict[str, Mapping[str, Estimate]]


@dataclass(frozen=True)
class Measured:
    """The totals and estimates of one matchup's games."""

    games: int
    capped: int
    ratios: Mapping[str, Ratios]
    estimates: Estimates
    histograms: Mapping[str, Mapping[int, int]]


def measure_matchup(store: Store, matchup: int) -> Measured:
    with totals_of(store, matchup) as totals:
        measured = _measured(store.manifest, totals)
    for rollouts in (
        rollouts
        for rollouts in store.manifest.rollouts
        if rollouts.matchup == matchup and measured.games
    ):
        ratios = decided_ratios(rollouts)
        shares = as_shares(estimates_of(ratios, len(rollouts.stages)), rollouts)
        measured.estimates[DECIDED] = shares
        measured = replace(measured, ratios={**measured.ratios, DECIDED: ratios.pick([*shares])})
    return measured


def _measured(manifest: Manifest, totals: Totals) -> Measured:
    if not totals.games:
        return Measured(0, 0, {}, {}, {})
    ratios = dict(totals.ratios())
    estimates = level_estimates(ratios, len({cell.matchup for cell in manifest.own_cells}))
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
    return dict(EstimateRows(ratios.of, _levels(ratios, comparisons), 0, ratios.share, False))


def changes_of(new: Ratios, old: Ratios, comparisons: int) -> dict[str, Estimate]:
    return dict(EstimateRows(new.of, _changes(new, old, comparisons), 0, new.share, True))


def _levels(ratios: Ratios, comparisons: Counts) -> Floats:
    sure = intervals.interval(ratios, np.maximum(1, comparisons))
    return np.column_stack([ratios.estimate, *intervals.interval(ratios), ratios.n, *sure])


def _changes(new: Ratios, old: Ratios, comparisons: Counts) -> Floats:
    sure = intervals.change(new, old, np.maximum(1, comparisons))[1:]
    return np.column_stack([*intervals.change(new, old), new.n, *sure])


def _in_batches(
    sides: Sequence[Mapping[str, Ratios]], comparisons: Mapping[str, int]
) -> dict[str, EstimateRows]:
    """Estimate all metrics at once: the levels of one side, or the first side's changes from a
    second.
    """
    batches: dict[Any, list[str]] = {}
    for metric, ratios in sides[0].items():
        kind = ratios.share, _groups_used([side[metric] for side in sides])
        batches.setdefault((*kind, *(side[metric].deals for side in sides)), []).append(metric)
    found, is_change = {}, len(sides) == 2
    for (share, groups, *_), metrics in batches.items():
        new, *old = (intervals.side_by_side([side[m] for m in metrics], groups) for side in sides)
        widths = [len(sides[0][metric].of) for metric in metrics]
        tests = np.repeat([comparisons[metric] for metric in metrics], widths)
        table = _changes(new, old[0], tests) if is_change else _levels(new, tests)
        for metric, first in zip(metrics, accumulate(widths, initial=0), strict=False):
            found[metric] = EstimateRows(sides[0][metric].of, table, first, share, is_change)
    return found


def _groups_used(sides: Sequence[Ratios]) -> int:
    return max(ratios.groups_used or len(ratios.amounts) for ratios in sides)


def level_estimates(ratios: Mapping[str, Ratios], matchups: int = 1) -> Estimates:
    """Estimate each metric's level in one matchup.

    A metric's members are a family of comparisons, and so are the seat gaps of all matchups.
    """
    levels = _in_batches([ratios], {metric: len(family.of) for metric, family in ratios.items()})
    estimates: Estimates = {}
    for metric, family in ratios.items():
        estimates[metric] = levels[metric]
        if metric == "seat_win":
            wins = family.first_groups(_groups_used([family]))
            gap, low, high = intervals.gap(wins)
            _, sure_low, sure_high = intervals.gap(wins, matchups)
            estimate = Estimate(gap, low, high, int(wins.n[0]), sure_low, sure_high, share=True)
            estimates["seat_gap"] = {"": estimate}
    return estimates


def change_estimates(
    new: Mapping[str, Ratios],
    old: Mapping[str, Ratios],
    tallies: Collection[str],
    variants: int = 1,
) -> Estimates:
    """Estimate each metric's paired change from `old` to `new`.

    Each tally is a family of comparisons, and all other metrics together are one.

    A family spans all `variants` that are compared with their baselines.
    """
    others = 1 + sum(len(family.of) for metric, family in new.items() if metric not in tallies)
    after, before, comparisons = {}, {}, {}
    for metric in (metric for metric in new if metric in old):
        earlier = set(old[metric].of)
        shared = [of for of in new[metric].of if of in earlier]
        after[metric], before[metric] = new[metric].pick(shared), old[metric].pick(shared)
        comparisons[metric] = variants * (len(shared) if metric in tallies else others)
    changes = _in_batches([after, before], comparisons)
    estimates: Estimates = {}
    for metric in after:
        estimates[sys.intern(f"{metric}_change")] = changes[metric]  # one name for all cells
        if metric == DECIDED:
            deals, stages = after[metric].deals, changes[metric].items()
            counted = {of: replace(found, share=True, n=deals) for of, found in stages}
            estimates[f"{metric}_change"] = counted
        if metric == "seat_win":
            change = _gap_change(after[metric], before[metric], comparisons[metric])
            estimates["seat_gap_change"] = {"": change}
    return estimates


def _gap_change(new: Ratios, old: Ratios, comparisons: int) -> Estimate:
    groups = _groups_used([new, old])
    new, old = new.first_groups(groups), old.first_groups(groups)
    gap, low, high = intervals.gap_change(new, old)
    _, sure_low, sure_high = intervals.gap_change(new, old, comparisons)
    return Estimate(gap, low, high, int(new.n[0]), sure_low, sure_high, True, True)


def analyse(store: Store) -> RunView:
    """Estimate every metric in every cell of a run.

    Only the baselines' totals stay in memory while the other matchups are read.
    """
    manifest = store.manifest
    against = _baselines(manifest)
    kept = {matchup: measure_matchup(store, matchup) for matchup in {*against.values()}}
    tallies = {tally.name for tally in manifest.game.tallies}
    own = manifest.own_cells
    variants = max(1, len({cell.matchup for cell in own}) - len({cell.players for cell in own}))
    by_matchup: dict[int, list[int]] = {}
    for number, cell in enumerate(manifest.cells):
        by_matchup.setdefault(cell.matchup, []).append(number)

    def analysed(matchup: int) -> Iterator[tuple[int, Measured]]:
        """Yield the matchup's cells with their changes, less the totals that no view needs."""
        measured = kept.get(matchup) or measure_matchup(store, matchup)
        for number in by_matchup[matchup] if measured.games else ():
            old, estimates = (
                kept[against[number]] if number in against else None,
                measured.estimates,
            )
            if old and not old.games:
                continue
            if old:
                estimates = estimates | change_estimates(
                    measured.ratios, old.ratios, tallies, variants
                )
            ratios = {"bot_win": measured.ratios["bot_win"]}
            yield number, replace(measured, estimates=estimates, ratios=ratios)

    matchups = list(by_matchup)
    shares = [
        matchups[at : at + _MATCHUPS_AT_A_TIME]
        for at in range(0, len(matchups), _MATCHUPS_AT_A_TIME)
    ]
    done = on_all_cores(
        lambda some: [cell for matchup in some for cell in analysed(matchup)], shares
    )
    views = {number: _view(manifest, number, found) for some in done for number, found in some}
    ordered = [views[number] for number in sorted(views)]
    view = RunView([c for c in ordered if not c.purpose], [c for c in ordered if c.purpose])
    return with_minutes(view, minutes_per_turn(manifest, view))


def analyse_cell(store: Store, number: int) -> CellView | None:
    """Estimate one cell's levels alone. Return None if it has no games yet."""
    measured = measure_matchup(store, store.manifest.cells[number].matchup)
    return _view(store.manifest, number, measured) if measured.games else None


def _baselines(manifest: Manifest) -> dict[int, int]:
    """Map each variant's cell to its baseline's matchup: the first with as many players.

    Cells that repeat the study with another bot have their own first.
    """
    firsts: dict[tuple[int, tuple[str, ...]], int] = {}
    against = {}
    for number, cell in enumerate(manifest.cells):
        if cell.purpose is None or cell.purpose.kind in ("robust", SKILL):
            first = firsts.setdefault(
                (
                    cell.players,
                    (cell.purpose.detail, *cell.purpose.bots[:1]) if cell.purpose else (),
                ),
                number,
            )
            if first != number:
                against[number] = manifest.cells[first].matchup
    return against


def _view(manifest: Manifest, number: int, measured: Measured) -> CellView:
    cell = manifest.cells[number]
    matchup = manifest.matchups[cell.matchup]
    return CellView(
        variant=cell.variant,
        players=cell.players,
        family=cell.family,
        is_swept=cell.is_swept,
        matchup=cell.matchup,
        parameters={name: shown(value) for name, value in cell.parameters.items()},
        facts=cell.facts,
        members=matchup.members,
        seatings=matchup.seatings,
        games=measured.games,
        capped=measured.capped,
        estimates=measured.estimates,
        histograms=measured.histograms,
        number=number,
        purpose=cell.purpose,
        outcome=manifest.game.outcome,
        bot_wins=measured.ratios["bot_win"],
        label=cell_label(manifest, cell),
        is_degenerate=cell.players > 1 and _is_degenerate(manifest, measured),
    )


def _is_degenerate(manifest: Manifest, measured: Measured) -> bool:
    """Return whether nearly every win is shared by all, or a game with sources of points gives none
    out.
    """
    if manifest.game.outcome != "ranked":
        return False
    scores, estimates = measured.histograms["score"].values(), measured.estimates
    is_flat = max(scores, default=0) >= _NEARLY_ALL * sum(scores)
    is_level = estimates["top_score"][""].estimate == estimates["score"][""].estimate
    if any(measure.source for measure in manifest.game.measures):
        return is_flat or is_level
    return (is_flat or is_level) and estimates["tie"][""].estimate >= _NEARLY_ALL


def summary_table(view: RunView) -> "pd.DataFrame":
    import pandas as pd  # it is slow to import, and a run can start without it

    cells = [*view.cells, *view.added]
    if not cells:
        return pd.DataFrame(columns=SUMMARY_COLUMNS)
    families = [(cell, *family) for cell in cells for family in cell.estimates.items()]
    widths = [len(members) for _, _, members in families]
    estimate, low, high, n, *_ = np.concatenate([as_array(found) for _, _, found in families]).T
    names = [(cell.variant, cell.players, metric) for cell, metric, _ in families]
    table = pd.DataFrame(names, columns=SUMMARY_COLUMNS[:3])
    table = table.loc[table.index.repeat(widths)].assign(
        of=[member for _, _, members in families for member in members],
        estimate=estimate,
        low=low,
        high=high,
        n=n.astype(np.int64),
    )
    return table[(n != 0) | table["metric"].isin(_ALWAYS_LISTED).to_numpy()].reset_index(drop=True)


def figures(estimate: Estimate, name: str = "estimate") -> dict[str, Any]:
    """Return an estimate as columns of a table."""
    return {name: estimate.estimate, "low": estimate.low, "high": estimate.high, "n": estimate.n}


def place(cell: CellView) -> dict[str, Any]:
    return {"variant": cell.variant, "players": cell.players}
