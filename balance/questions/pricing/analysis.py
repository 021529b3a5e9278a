"""What a pricing found, judged on the fresh deals alone."""

import math
from collections.abc import Collection, Iterable
from dataclasses import dataclass

import pandas as pd

from balance.experiments.pricing.rounds import Effects, effects_in, missed_targets
from balance.runs.manifest import Manifest
from balance.runs.records import Pricing
from balance.runs.store import Store
from balance.stats import critical
from balance.views import Estimate, RunView

PRICED = "priced"  # the variant with the new values


_WORTH_A_CHANGE = 0.2  # the least gain, as a share of how far the changed rows lay outside


def as_estimates(effects: Effects, games: int) -> dict[str, Estimate]:
    found = (
        Estimate(
            e,
            e - critical.normal() * error,
            e + critical.normal() * error,
            games,
            share=True,
            change=True,
        )
        for e, error in effects.values()
    )
    return {row: one.among(len(effects)) for row, one in zip(effects, found, strict=True)}


def span(effects: Effects, games: int) -> Estimate:
    """The best less the worst. Noise widens it, so its bounds hold for all rows at once."""
    rows = as_estimates(effects, games).values()
    if not rows:
        return Estimate(share=True)
    width = max(row.estimate for row in rows) - min(row.estimate for row in rows)
    low = max(0, max(row.sure_low for row in rows) - min(row.sure_high for row in rows))
    high = max(row.sure_high for row in rows) - min(row.sure_low for row in rows)
    return Estimate(width, low, high, games, low, high, share=True)


@dataclass(frozen=True)
class Priced:
    pricing: Pricing
    before: Effects
    after: Effects  # of the values that were tried
    games: int
    broken: list[str]  # targets that those miss, and the old ones do not
    is_suggested: bool

    @property
    def values(self) -> dict[str, float]:
        return self.pricing.new if self.is_suggested else self.pricing.old

    @property
    def effects(self) -> Effects:
        return self.after if self.is_suggested else self.before


def is_worth_a_change(
    before: Effects, after: Effects, changed: Collection[str], tolerance: float
) -> bool:
    """Whether all rows together lie clearly less far outside the tolerance, by more than noise."""
    worst = max([2 * tolerance, *(abs(effect) for effect, _ in before.values())])

    def miss(effects: Effects, names: Iterable[str]) -> tuple[float, float]:
        """With its standard error. A row that is never offered counts as the worst."""
        rows = (effects.get(row, (worst, 0)) for row in names)
        outside = [(abs(e) - tolerance, error) for e, error in rows if abs(e) > tolerance]
        return sum(size for size, _ in outside), math.hypot(*(error for _, error in outside))

    (old, old_error), (new, new_error) = (miss(e, before | after) for e in (before, after))
    noise = critical.one_sided() * math.hypot(old_error, new_error)
    return old - new > max(noise, _WORTH_A_CHANGE * miss(before, changed)[0])


def outcome(manifest: Manifest, pricing: Pricing, view: RunView) -> Priced:
    old, new = view.baselines, view.variants
    before, after = (effects_in(manifest, cells, pricing.table) for cells in (old, new or old))
    broken = sorted(missed_targets(manifest, new).keys() - missed_targets(manifest, old).keys())
    changed = [row for row, value in pricing.new.items() if value != pricing.old[row]]
    tolerance = manifest.component_tolerance
    is_better = bool(new) and is_worth_a_change(before, after, changed, tolerance)
    return Priced(pricing, before, after, view.main.games, broken, is_better and not broken)


def prices_table(store: Store, view: RunView) -> pd.DataFrame:
    """A row for each of the table's. Effects are those beyond the typical one."""
    if not (pricing := store.manifest.pricing) or not view.cells:
        return pd.DataFrame()
    found = outcome(store.manifest, pricing, view)
    before, after = (as_estimates(e, found.games) for e in (found.before, found.effects))
    rows = []
    for name, old in pricing.old.items():
        row: dict[str, object] = {"name": name, "old": old, "new": found.values[name]}
        for when, effects in (("before", before), ("after", after)):
            effect = effects.get(name, Estimate())
            row |= {when: effect.estimate, f"{when}_low": effect.low, f"{when}_high": effect.high}
        rows.append(row)
    return pd.DataFrame(rows)
