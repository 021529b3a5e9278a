"""Luck against skill: the ladder, and how much of the outcome the deal decides."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from balance.analysis.estimates import estimates_of, figures, place
from balance.analysis.totals import GROUPS
from balance.runs.store import Store
from balance.stats.intervals import Floats, Ratios
from balance.views import CellView, Estimate, Fact, RunView

OUTCOMES = ("win", "score")


class LuckTables(NamedTuple):
    ladder: pd.DataFrame
    variance: pd.DataFrame


@dataclass(frozen=True)
class LuckAndSkill:
    cell: CellView
    ladder: list[CellView]  # each with one bot alone among the study's
    searching: list[CellView]  # its first rungs, of the search bot. The others have noise
    repeats: CellView | None
    decided: dict[str, Fact]  # by outcome


def rung_win(rung: CellView) -> Fact:
    return rung.get("bot_win", rung.purpose.bots[0])


def luck_and_skill(store: Store, view: RunView) -> list[LuckAndSkill]:
    found = []
    for cell, added in view.with_added("repeat", "ladder"):
        repeats = next((other for other in added if other.purpose.kind == "repeat"), None)
        decided = {}
        if repeats:
            shares = {name: _decided(store, repeats, name) for name in OUTCOMES}
            decided = {name: cell.fact(e, "deal_decides", name) for name, e in shares.items()}
        ladder = [other for other in added if other.purpose.kind == "ladder"]
        searching = [
            r for r in ladder if not store.manifest.bots[r.purpose.bots[0]].weights["noise"]
        ]
        found.append(LuckAndSkill(cell, ladder, searching, repeats, decided))
    return found


def _finished_deals(store: Store, cell: CellView, name: str) -> Iterator[tuple[Floats, Floats]]:
    """Deal numbers, and outcomes by (deal, repeat, seat)."""
    repeats = len(cell.seatings)
    for part in store.parts_of(cell.matchup):
        whole = (
            store.read(part, "games", ["finished"])[0].to_numpy().reshape(-1, repeats).all(axis=1)
        )
        outcomes = (
            store.read(part, "seats", [name])[0].to_numpy().reshape(-1, repeats, cell.players)
        )
        yield np.array(part.span)[whole], outcomes[whole].astype(float)


def _decided(store: Store, cell: CellView, name: str) -> Estimate:
    """The covariance between two plays of one deal, over the variance, about each seat's mean."""
    deals, means = 0, np.zeros(cell.players)
    for _, outcomes in _finished_deals(store, cell, name):
        deals, means = deals + len(outcomes), means + outcomes.mean(axis=1).sum(axis=0)
    repeats, shared, total = len(cell.seatings), np.zeros(GROUPS), np.zeros(GROUPS)
    for numbers, outcomes in _finished_deals(store, cell, name):
        off = outcomes - means / max(deals, 1)
        squares = (off**2).sum(axis=(1, 2))
        products = ((off.sum(axis=1) ** 2).sum(axis=1) - squares) / (repeats - 1)
        shared += np.bincount(numbers % GROUPS, products, GROUPS)
        total += np.bincount(numbers % GROUPS, squares, GROUPS)
    if deals < 2 or total.sum() < 1e-9 * deals:  # every game ends alike
        return Estimate(share=True)
    found = estimates_of(Ratios([""], shared[:, None], total[:, None], deals, share=False), 1)[""]
    estimate, low, high = np.clip([found.estimate, found.low, found.high], 0, 1).tolist()
    return replace(found, estimate=estimate, low=low, high=high, n=deals, share=True)


def luck_tables(store: Store, view: RunView) -> LuckTables:
    ladder, variance = [], []
    for luck in luck_and_skill(store, view):
        where = place(luck.cell)
        ladder += [
            {
                **where,
                "step": rung.purpose.detail,
                **figures(rung_win(rung), "win"),
                "capped": rung.capped,
            }
            for rung in luck.ladder
        ]
        variance += [
            {**where, "outcome": n, **figures(e, "share")} for n, e in luck.decided.items()
        ]
    return LuckTables(pd.DataFrame(ladder), pd.DataFrame(variance))
