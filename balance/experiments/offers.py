"""How often seats are offered each component and take it, in a game that does not tally that."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from balance.engine import BaseRules
from balance.engine.playing.base import AnySimulator, BaseBatch, Seating
from balance.engine.playing.offers import counts_of
from balance.experiments.treatments import USUAL, Lab, components_of, groups_of
from balance.runs.probes import Arrays, Probe, Sample
from balance.runs.records import Offers


@dataclass(frozen=True)
class _Counted(Probe):
    """Records for each table an array shaped (1, offered or taken, component)."""

    tables: tuple[str, ...]

    def batch(
        self,
        simulator: AnySimulator,
        rules: BaseRules,
        seatings: Sequence[Seating],
        seed: int,
        deals: range,
    ) -> BaseBatch:
        batch = simulator.batch(rules, seatings, seed, deals)
        batch.job.counts_offers = True
        return batch

    def arrays(self, batch: BaseBatch) -> Arrays:
        counts = {counts_of(table): batch.work[counts_of(table)] for table in self.tables}
        return {name: np.array([[own.offered, own.taken]]) for name, own in counts.items()}


def offer_samples(lab: Lab) -> list[Sample]:
    """Plan the usual games again, with a sample for each group of deals."""
    probe = _Counted(tuple(components_of(lab.study, lab.cell)))
    seatings = lab.seatings(USUAL)
    return [lab.sample(seatings, deals, probe) for deals in groups_of(lab.deals)]


def offers_in(lab: Lab, samples: Sequence[Arrays]) -> dict[str, dict[str, Offers]]:
    """Sum up the arrays of `offer_samples`, by table and then by component."""
    found = {}
    for table, names in components_of(lab.study, lab.cell).items():
        counts = np.array([sample[counts_of(table)].sum(axis=0) for sample in samples]).T
        found[table] = {
            name: Offers(offered=offered.tolist(), taken=taken.tolist())
            for name, (offered, taken) in zip(names, counts, strict=False)
        }
    return found
