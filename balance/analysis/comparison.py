"""Two runs side by side: what differs in their set-up, and every measure's change."""

from collections.abc import Iterator
from dataclasses import dataclass

import pandas as pd

from balance.analysis.changed_rows import changed_rows
from balance.analysis.estimates import Estimates, change_estimates, figures, level_estimates
from balance.analysis.totals import Totals, overlaps
from balance.errors import InputError
from balance.runs.differences import differences
from balance.runs.manifest import CellInfo
from balance.runs.store import Store
from balance.views import fair_share


@dataclass(frozen=True)
class ComparedCell:
    variant: str
    players: int
    paired: bool
    games: tuple[int, int]  # old and new
    capped: tuple[int, int]
    old: Estimates
    new: Estimates
    changes: Estimates  # by the metric's own name
    outcome: str = "ranked"

    @property
    def fair(self) -> float:
        return fair_share(self.new, self.players, self.outcome)


def setup_differences(old: Store, new: Store) -> list[str]:
    then, now = old.manifest, new.manifest
    found = [*differences(then, now), *changed_rows(then, now)]
    if then.game.version != now.game.version:
        found.append(f"the rules version was {then.game.version} and is {now.game.version}")
    for tool, version in now.versions.items():
        if then.versions.get(tool, version) != version:
            found.append(f"the version of {tool} was {then.versions[tool]} and is {version}")
    if old.games != new.games:
        found.append(f"the stored games were {old.games:,} and are {new.games:,}")
    for name, store in (("old", old), ("new", new)):
        if not store.is_complete:
            found.append(f"the {name} run is partial")
    return found


def compared_cells(old: Store, new: Store) -> Iterator[ComparedCell]:
    """Compare the cells that both runs have.

    With one seed, both are cut to the deals that they share.
    """
    if old.manifest.game.name != new.manifest.game.name:
        titles = f"{old.manifest.game.title} and {new.manifest.game.title}"
        raise InputError(f"the runs are of different games: {titles}")
    earlier = {(cell.variant, cell.players): cell for cell in old.manifest.cells}
    pairs = [
        (earlier[key], c) for c in new.manifest.cells if (key := (c.variant, c.players)) in earlier
    ]
    paired = old.manifest.seed == new.manifest.seed
    tallies = {tally.name for tally in new.manifest.game.tallies}
    for before, after in pairs:
        deals = [_stored_deals(old, before), _stored_deals(new, after)]
        if paired:
            deals = [overlaps(*deals)] * 2
        then = Totals.of_matchup(old, before.matchup, deals=deals[0])
        now = Totals.of_matchup(new, after.matchup, deals=deals[1])
        if then.games and now.games:
            old_ratios, new_ratios = dict(then.ratios()), dict(now.ratios())
            changes = change_estimates(new_ratios, old_ratios, tallies, len(pairs))
            yield ComparedCell(
                after.variant,
                after.players,
                paired,
                (then.games, now.games),
                (then.capped, now.capped),
                level_estimates(old_ratios),
                level_estimates(new_ratios),
                {metric.removesuffix("_change"): row for metric, row in changes.items()},
                new.manifest.game.outcome,
            )


def _stored_deals(store: Store, cell: CellInfo) -> list[range]:
    """Return the ranges of a cell's stored deals. A damaged part leaves a gap between two."""
    spans: list[range] = []
    for part in store.parts_of(cell.matchup):
        start = (
            spans.pop().start if spans and spans[-1].stop == part.first_deal else part.first_deal
        )
        spans.append(range(start, part.span.stop))
    return spans


def changes_table(cells: list[ComparedCell]) -> pd.DataFrame:
    rows = [
        {
            "variant": cell.variant,
            "players": cell.players,
            "metric": metric,
            "of": of,
            "old": cell.old[metric][of].estimate,
            "new": cell.new[metric][of].estimate,
            **figures(change, "change"),
            "paired": cell.paired,
            "moved": change.has_moved,
        }
        for cell in cells
        for metric, row in cell.changes.items()
        for of, change in row.items()
    ]
    names = ["variant", "players", "metric", "of", "old", "new", "change", "low", "high", "n"]
    return pd.DataFrame(rows, columns=[*names, "paired", "moved"])
