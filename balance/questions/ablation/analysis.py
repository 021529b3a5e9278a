"""What a seat loses by a ban, and what it gains by what chance deals it."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from balance.analysis.components import dealt_effects, dealt_metrics, experiments_on, ratios_of
from balance.analysis.estimates import changes_of, estimates_of, figures, place
from balance.analysis.pairs import together
from balance.runs.manifest import Manifest
from balance.runs.records import Experiments, Pairs, Wins
from balance.runs.store import Store
from balance.views import CellView, Estimate, Fact, RunView
from balance.words import spaced

NEGLIGIBLE = 0.01  # of win share
HOPELESS = 0.1  # of a fair share


class AblationTables(NamedTuple):
    bans: pd.DataFrame
    dealt: pd.DataFrame


@dataclass(frozen=True)
class Ban:
    kind: str
    cell: CellView
    win: Fact  # of the banned seat
    change: Fact  # against the same games with no ban
    never_applied: bool  # the games came out exactly as with no ban

    @property
    def verdict(self) -> str:
        if self.never_applied:
            return "never applied"
        if self.change.is_above(-NEGLIGIBLE) and self.change.is_below(NEGLIGIBLE):
            return "hardly matters"
        if self.change.has_moved:
            return "matters" if self.change.estimate < 0 else "the bot does better without it"
        return "undecided"


def bans(view: RunView) -> Iterator[tuple[CellView, list[Ban]]]:
    """Yield each of the study's cells with its bans, the costliest first."""
    for cell, added in view.with_added("control", "ban"):
        control, *banned = added
        if control.purpose.kind != "control" or not banned:
            continue  # a partial run
        usual, found = control.bot_wins.pick([control.purpose.bots[0]]), []
        for other in banned:
            wins = other.bot_wins.pick([other.purpose.bots[0]])
            (change,) = changes_of(wins, usual, len(banned)).values()
            same = (
                np.array_equal(wins.amounts, usual.amounts)
                and other.histograms == control.histograms
            )
            kind, win = other.purpose.detail, other.get("bot_win", wins.of[0])
            found.append(Ban(kind, other, win, cell.fact(change, "ban_effect", kind), same))
        yield cell, sorted(found, key=lambda ban: ban.change.estimate if ban.change.n else 1)


def ablation_tables(store: Store, view: RunView) -> AblationTables:
    banned = [
        {
            **place(cell),
            "move": ban.kind,
            "win": ban.win.estimate,
            **figures(ban.change, "change"),
            "capped": ban.cell.capped,
            "verdict": ban.verdict,
        }
        for cell, found in bans(view)
        for ban in found
    ]
    dealt = [
        {
            **place(cell),
            "kind": spaced(what),
            "of": of,
            **figures(effect, "effect"),
            "flagged": effect.has_moved,
        }
        for cell in view.cells
        for metric, what in dealt_metrics(store.manifest.game).items()
        for of, effect in dealt_effects(cell, metric).items()
    ]
    return AblationTables(pd.DataFrame(banned), pd.DataFrame(dealt))


@dataclass(frozen=True)
class Without:
    """A seat that is banned from one component."""

    table: str
    win: Fact
    change: Fact
    has_adapted: bool  # it is a learned bot that trained under the ban
    verdict: str


def losses(experiments: Experiments, table: str) -> dict[str, Estimate]:
    """What each ban changes for a bot that has not trained under it, the costliest first."""
    tried = experiments.tried[table]
    found = {
        n: _change(one.banned, experiments.usual, experiments, len(tried))
        for n, one in tried.items()
    }
    return dict(sorted(found.items(), key=lambda item: np.nan_to_num(item[1].estimate)))


def _change(new: Wins, old: Wins, experiments: Experiments, comparisons: int) -> Estimate:
    after, before = (ratios_of({"": wins}, experiments.deals) for wins in (new, old))
    return changes_of(after, before, comparisons)[""]


def withouts(manifest: Manifest, cell: CellView) -> list[Without]:
    """The costliest first. Only `ablate` bans every component."""
    experiments, found = experiments_on(manifest, cell), []
    if not experiments or manifest.verb != "ablate":
        return []
    for table, tried in experiments.tried.items():
        for name, one in tried.items():
            own, usual = one.banned, experiments.usual
            if one.adapted and experiments.usual_adapted:
                own, usual = one.adapted, experiments.usual_adapted
            change = cell.fact(
                _change(own, usual, experiments, len(tried)), f"{table}_ban_effect", name
            )
            level = estimates_of(ratios_of({"": own}, experiments.deals), len(tried))[""]
            win = cell.fact(level, f"{table}_win_without", name)
            verdict = _verdict_without(win, change, cell.fair, manifest.component_tolerance)
            verdict = "not tested" if manifest.is_random_play else verdict
            found.append(Without(table, win, change, bool(one.adapted), verdict))
    return sorted(found, key=lambda without: np.nan_to_num(without.change.estimate))


def _verdict_without(win: Fact, change: Fact, fair: float, tolerance: float) -> str:
    if change.is_below(0) and win.is_below(HOPELESS * fair):
        return "hardly wins without it"
    if change.low >= -tolerance and change.high <= tolerance:
        return "does about as well"
    if change.has_moved:
        return "wins less" if change.estimate < 0 else "does better without it"
    return "undecided"


def without_table(store: Store, view: RunView) -> pd.DataFrame:
    rows = [
        {
            **place(cell),
            "table": one.table,
            "name": one.change.of,
            "win": one.win.estimate,
            **figures(one.change, "change"),
            "retrained": one.has_adapted,
            "verdict": one.verdict,
        }
        for cell in view.cells
        for one in withouts(store.manifest, cell)
    ]
    return pd.DataFrame(rows)


def judged_pairs(
    manifest: Manifest, cell: CellView, pairs: Pairs
) -> list[tuple[tuple[str, str], Fact, str]]:
    """Each candidate's names, what it gains together on fresh deals, and the verdict."""
    found = []
    for pair in pairs.candidates:
        gain = together(pair, pairs.deals, len(pairs.candidates))
        verdict = "more together" if gain.estimate > 0 else "less together"
        if not gain.has_moved:
            verdict = "not confirmed"
        elif abs(gain.estimate) < manifest.component_tolerance:
            verdict = "a little " + verdict
        found.append(
            (
                pair.names,
                cell.fact(gain, f"{pairs.table}_together", " + ".join(pair.names)),
                verdict,
            )
        )
    return sorted(found, key=lambda one: -abs(np.nan_to_num(one[1].estimate)))


def pairs_table(store: Store, view: RunView) -> pd.DataFrame:
    columns = [
        "variant",
        "players",
        "table",
        "first",
        "second",
        "gain",
        "low",
        "high",
        "n",
        "verdict",
    ]
    rows = [
        (cell.variant, cell.players, pairs.table, *names, *figures(gain).values(), verdict)
        for cell in view.cells
        for pairs in store.manifest.pairs
        if pairs.matchup == cell.matchup
        for names, gain, verdict in judged_pairs(store.manifest, cell, pairs)
    ]
    return pd.DataFrame(rows, columns=columns)
