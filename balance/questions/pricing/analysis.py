"""What a pricing found, judged on the fresh deals alone."""

from dataclasses import dataclass

import pandas as pd

from balance.decision.choosing import decide
from balance.decision.tabulating import table_of
from balance.experiments.pricing.rounds import Effects, effects_in
from balance.runs.manifest import Manifest
from balance.runs.records import Pricing
from balance.runs.store import Store
from balance.stats import critical
from balance.views import Estimate, RunView

PRICED = "priced"  # the variant with the new values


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
    broken: list[str]  # what the old values give, and those do not
    is_suggested: bool

    @property
    def values(self) -> dict[str, float]:
        return self.pricing.new if self.is_suggested else self.pricing.old

    @property
    def effects(self) -> Effects:
        return self.after if self.is_suggested else self.before


def outcome(manifest: Manifest, pricing: Pricing, view: RunView) -> Priced:
    """The new values stand only if the decision suggests them."""
    old, new = view.baselines, view.variants
    before, after = (effects_in(manifest, cells, pricing.table) for cells in (old, new or old))
    decision = decide(table_of(manifest, view))
    broken = [row.goal.wish for weighed in decision.weighed for row in weighed.breaks]
    is_suggested = decision.suggested == PRICED
    return Priced(pricing, before, after, view.main.games, sorted({*broken}), is_suggested)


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
