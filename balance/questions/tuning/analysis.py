"""What a tuning found, judged on the fresh deals alone."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd

from balance.analysis.estimates import changes_of, estimates_of
from balance.decision.choosing import decide
from balance.decision.tabulating import table_of
from balance.runs.manifest import Manifest
from balance.runs.records import Candidate, Finalist, Tuning
from balance.runs.store import Store
from balance.stats.intervals import Ratios
from balance.views import CellView, Estimate, Fact, RunView, fact_of

_TRADE = -0.3  # a rank correlation below this between two targets' shortfalls is a trade-off


def strength(cells: Sequence[CellView], bot: str, comparisons: int = 1) -> Estimate:
    """A bot's wins as a multiple of a fair share, over all player counts."""
    wins = [(cell.bot_wins.pick([bot]), cell.players) for cell in cells if bot in cell.bots]
    if not wins:
        return Estimate()
    amounts, counts = np.sum([(own.amounts * players, own.counts) for own, players in wins], axis=0)
    deals = max(own.deals for own, _ in wins)
    return estimates_of(
        Ratios([bot], amounts, counts, deals, False, wins[0][0].scale), comparisons
    )[bot]


def _against_self_play(view: RunView, bot: str, comparisons: int) -> Estimate:
    """Estimate `strength` where the fair share of wins is not known.

    What the old bot wins in self-play on the same deals stands in for that share.
    """
    fitted = [cell.bot_wins.pick([bot]) for cell in view.added if bot in cell.bots]
    if not fitted:
        return Estimate()
    usual = _pooled([cell.bot_wins for cell in view.cells])
    (change,) = changes_of(_pooled(fitted), usual, comparisons).values()
    fair = float(usual.estimate[0]) or 1.0
    return replace(change.mapped(lambda gain: 1 + gain / fair), share=False, change=False)


def _pooled(wins: Sequence[Ratios]) -> Ratios:
    amounts = np.sum([own.amounts.sum(axis=1, keepdims=True) for own in wins], axis=0)
    counts = np.sum([own.counts.sum(axis=1, keepdims=True) for own in wins], axis=0)
    return Ratios([""], amounts, counts, max(own.deals for own in wins), True, wins[0].scale)


def strengths(tuning: Tuning, view: RunView) -> dict[str, Fact]:
    names, variant = [finalist.name for finalist in tuning.finalists], view.main.variant
    if view.main.outcome == "ranked":
        found = {name: strength(view.added, name, len(names)) for name in names}
    else:
        found = {name: _against_self_play(view, name, len(names)) for name in names}
    return {name: fact_of(found[name], "strength", name, variant, 0) for name in names}


def winner_of(manifest: Manifest, tuning: Tuning, view: RunView) -> Finalist | None:
    """Return the rules that the decision suggests, or the fit that is surely strongest, if any."""
    if tuning.bot:
        sure = {name: s.estimate for name, s in strengths(tuning, view).items() if s.is_above(1)}
        name = max(sure, key=sure.__getitem__, default=None)
    else:
        name = decide(table_of(manifest, view)).suggested
    return next((finalist for finalist in tuning.finalists if finalist.name == name), None)


def trade_offs(candidates: Sequence[Candidate]) -> Iterator[tuple[str, str]]:
    """Pairs of goals that the search's candidates met at each other's cost."""
    misses = pd.DataFrame(
        [candidate.misses for candidate in candidates if candidate.loss is not None]
    ).fillna(0)
    varied = misses.loc[:, misses.nunique() > 1]
    correlation = varied.rank().corr()
    for one, other in combinations(varied.columns, 2):
        if correlation[one][other] < min(_TRADE, -3 / np.sqrt(len(varied))):
            yield one, other


def tuned_settings(store: Store, view: RunView) -> dict[str, Any]:
    """The rules or weights to change. Empty if the baseline should stay."""
    tuning = store.manifest.tuning
    winner = winner_of(store.manifest, tuning, view) if tuning and view.cells else None
    return dict(winner.settings) if winner else {}


def candidates_table(store: Store, view: RunView) -> pd.DataFrame:
    """A row for each candidate of the search."""
    if not (tuning := store.manifest.tuning):
        return pd.DataFrame()
    about = ("loss", "distance", "games", "illegal")
    return pd.DataFrame(
        [
            candidate.settings | candidate.model_dump(include={*about})
            for candidate in tuning.candidates
        ]
    )
