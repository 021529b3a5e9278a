"""Looking among all pairs of components for those that stand out, and confirming them afresh."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import combinations

import numpy as np

from balance.analysis.pairs import together
from balance.engine.authoring.measures import HOLDING_BITS
from balance.runs.component_records import GROUPS, Pair, Pairs, Wins
from balance.runs.experimenting import USUAL, Lab, Treatment

_MOST_CONFIRMED = 6
_FRESH_DEALS = 0xFA125  # xor-ed into the seed
_BATCH_DEALS = 2_000

Names = tuple[str, str]


def confirmed_pairs(
    lab: Lab, again: Lab, play: int, table: str, names: Sequence[str], holding: str = ""
) -> Pairs:
    """All pairs play in `lab`, and the best few in `again`. A `holding` has what is dealt."""

    def measure(place: Lab, pairs: Sequence[Names]) -> list[Pair]:
        return _dealt(place, holding, names, pairs) if holding else _banned(place, table, pairs)

    pairs = list(combinations(names, 2))
    found = [(together(pair, lab.deals, len(pairs)), pair.names) for pair in measure(lab, pairs)]
    sure = sorted((f for f in found if f[0].has_moved), key=lambda f: -abs(f[0].estimate))
    best = [pair for _, pair in sure[:_MOST_CONFIRMED]]
    return Pairs(
        play=play,
        table=table,
        are_dealt=bool(holding),
        looked_at=len(pairs),
        deals=again.deals,
        candidates=measure(replace(again, seed=again.seed ^ _FRESH_DEALS), best) if best else [],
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


def _dealt(lab: Lab, holding: str, names: Sequence[str], pairs: Sequence[Names]) -> list[Pair]:
    """The games are the usual ones. Every seat counts, and a last column stands for any seat."""
    simulator, cell, members = lab.study.simulator, lab.cell, np.arange(len(names))

    def sums(group: int) -> np.ndarray:
        """By (wins or seats, component, component), of the seats that were dealt both."""
        deals = range(lab.games * group // GROUPS, lab.games * (group + 1) // GROUPS)
        total = np.zeros((2, len(names) + 1, len(names) + 1))
        for first in range(0, len(deals), _BATCH_DEALS):
            seating = cell.seatings[group % len(cell.seatings)]
            span = deals[first : first + _BATCH_DEALS]
            batch = simulator.play_with_traceback(
                simulator.batch(cell.setup.rules, [seating], lab.seed, span)
            )
            seats = batch.seats[batch.games["finished"]].ravel()
            words = seats[holding][:, members // HOLDING_BITS]
            held = words >> (members % HOLDING_BITS).astype(np.uint64) & np.uint64(1)
            held = np.column_stack([held, np.ones(len(held))])
            total += (held.T * seats["win"]) @ held, held.T @ held
        return total

    with ThreadPoolExecutor(lab.threads) as pool:
        groups = np.array(list(pool.map(sums, range(GROUPS)))).astype(np.int64)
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
