"""Looking among all pairs of components for those that stand out, and confirming them afresh.

It looks among all components that are dealt, and among the twelve chosen ones that are missed most.
Up to six pairs that surely stand out, allowing for the number of pairs, are played again. Those
that hold there, by more than the tolerance, are named.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np

from balance.analysis.pairs import together
from balance.engine.authoring.measures import HOLDING_BITS
from balance.engine.playing.base import BaseBatch
from balance.engine.playing.deals import Deals
from balance.experiments.treatments import USUAL, Lab, Treatment, groups_of
from balance.runs.probes import Arrays, Probe
from balance.runs.records import Pair, Pairs, Wins

_MOST_CONFIRMED = 6

Names = tuple[str, str]


def confirmed_pairs(
    lab: Lab, again: Lab, matchup: int, table: str, names: Sequence[str], holding: str = ""
) -> Pairs:
    """Play all pairs in `lab`, and the best few in `again`.

    For components that are dealt, `holding` names the seats' record of them.
    """

    def measure(place: Lab, pairs: Sequence[Names]) -> list[Pair]:
        return _dealt(place, holding, names, pairs) if holding else _banned(place, table, pairs)

    pairs = list(combinations(names, 2))
    found = [(together(pair, lab.deals, len(pairs)), pair.names) for pair in measure(lab, pairs)]
    sure = sorted((f for f in found if f[0].has_moved), key=lambda f: -abs(f[0].estimate))
    best = [pair for _, pair in sure[:_MOST_CONFIRMED]]
    return Pairs(
        matchup=matchup,
        table=table,
        are_dealt=bool(holding),
        looked_at=len(pairs),
        deals=again.deals,
        candidates=measure(replace(again, seed=Deals.CONFIRM_PAIRS.seed(again.seed)), best)
        if best
        else [],
    )


def _banned(lab: Lab, table: str, pairs: Sequence[Names]) -> list[Pair]:
    def ban(*names: str) -> Treatment:
        return Treatment(tuple(f"{table}.{name}" for name in names))

    singles = dict.fromkeys(name for pair in pairs for name in pair)
    treatments = [USUAL, *map(ban, singles), *(ban(*pair) for pair in pairs)]
    wins = {
        one: played.summed() for one, played in zip(treatments, lab.play(treatments), strict=True)
    }
    return [
        Pair(
            names=(a, b),
            usual=wins[USUAL],
            first=wins[ban(a)],
            second=wins[ban(b)],
            both=wins[ban(a, b)],
        )
        for a, b in pairs
    ]


@dataclass(frozen=True)
class _DealtTogether(Probe):
    """Records the wins and the number of the seats that were dealt both of two components.

    The sums are shaped (1, wins or seats, component, component). A last one stands for any seat.
    """

    holding: str
    components: int

    def arrays(self, batch: BaseBatch) -> Arrays:
        seats, members = batch.seats[batch.games["finished"]].ravel(), np.arange(self.components)
        words = seats[self.holding][:, members // HOLDING_BITS]
        held = words >> (members % HOLDING_BITS).astype(np.uint64) & np.uint64(1)
        held = np.column_stack([held, np.ones(len(held))])
        return {"sums": np.array([[(held.T * seats["win"]) @ held, held.T @ held]], np.int64)}


def _dealt(lab: Lab, holding: str, names: Sequence[str], pairs: Sequence[Names]) -> list[Pair]:
    """Measure the pairs in ordinary games, where chance deals them to some seats."""
    probe, seatings = _DealtTogether(holding, len(names)), lab.cell.seatings
    played = lab.measure(
        lab.sample([seatings[group % len(seatings)]], deals, probe)
        for group, deals in enumerate(groups_of(lab.games))
    )
    groups = np.array([arrays["sums"].sum(axis=0) for arrays in played.values()])
    place = {name: number for number, name in enumerate(names)}

    def wins(one: int, other: int) -> Wins:
        return Wins(wins=groups[:, 0, one, other].tolist(), games=groups[:, 1, one, other].tolist())

    return [
        Pair(
            names=(a, b),
            usual=wins(-1, -1),
            first=wins(place[a], -1),
            second=wins(place[b], -1),
            both=wins(place[a], place[b]),
        )
        for a, b in pairs
    ]
