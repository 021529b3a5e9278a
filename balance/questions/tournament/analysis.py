"""Who beats whom: the matrix, ratings, cycles and dominance."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

import numpy as np
import pandas as pd

from balance.analysis.cycles import shortest_cycle
from balance.analysis.estimates import changes_of, estimates_of, figures, place
from balance.analysis.verdicts import is_often_capped
from balance.questions.tournament.ratings import BLOCKS, rate
from balance.runs.manifest import Manifest
from balance.runs.store import Store
from balance.views import CellView, Estimate, Fact, RunView

CLEAR_WIN = 0.52  # of a pair's wins: the usual tolerance of 4 points between the two


Pair = tuple[str, str]


class TournamentTables(NamedTuple):
    matrix: pd.DataFrame
    ratings: pd.DataFrame
    verdicts: pd.DataFrame


@dataclass(frozen=True)
class Tournament:
    cell: CellView
    pairs: dict[Pair, Fact]  # the first bot's share of the wins, with half the seats
    fields: dict[Pair, Fact]  # its win share alone among the second
    capped: dict[str, CellView]  # the matches that have capped games, by name
    doubtful: set[Pair]  # too many games capped to tell
    ratings: dict[str, Fact]  # best first; a bot without a finished game is last, with NaN

    def beats(self, one: str, other: str) -> bool:
        share = self.pairs.get((one, other), Estimate())
        return share.is_above(CLEAR_WIN) and (one, other) not in self.doubtful

    def cannot_dominate(self, bot: str) -> bool:
        """Whether the bot surely fails to beat a rival, or a lone rival among it wins too often."""
        others = [other for other in self.ratings if (bot, other) not in self.doubtful]
        return any(
            self.pairs.get((bot, other), Estimate()).is_below(CLEAR_WIN)
            or self.fields.get((other, bot), Estimate()).is_above(self.cell.fair)
            for other in others
        )

    @property
    def dominant(self) -> str | None:
        for bot in self.ratings:
            others = [other for other in self.ratings if other != bot]
            alone = [self.fields[other, bot] for other in others if (other, bot) in self.fields]
            holds_its_field = all(share.is_below(self.cell.fair) for share in alone)
            if holds_its_field and all(self.beats(bot, other) for other in others):
                return bot
        return None

    @property
    def verdict(self) -> Literal["one dominates", "none dominates", "undecided"]:
        if self.dominant:
            return "one dominates"
        return "none dominates" if all(map(self.cannot_dominate, self.ratings)) else "undecided"

    @property
    def cycle(self) -> list[str]:
        return shortest_cycle(list(self.ratings), self.beats)


def tournaments(view: RunView) -> list[Tournament]:
    return [_tournament(cell, added) for cell, added in view.with_added("pair", "field")]


def _tournament(cell: CellView, matches: Sequence[CellView]) -> Tournament:
    pairs, fields, doubtful = {}, {}, set()
    for match in matches:
        one, other = match.purpose.bots
        wins = match.bot_wins
        if match.purpose.kind == "field":
            alone = estimates_of(wins, len(matches))[one]
            fields[one, other] = cell.fact(alone, "field_win", f"{one} among {other}")
        else:  # of all wins, not for each seat taken
            games = np.broadcast_to(wins.amounts.sum(axis=1, keepdims=True), wins.counts.shape)
            shares = estimates_of(replace(wins, counts=games / wins.scale), len(matches))
            for bot, rival in ((one, other), (other, one)):
                pairs[bot, rival] = cell.fact(shares[bot], "pair_win", f"{bot} vs {rival}")
        if is_often_capped(match):
            doubtful |= {(one, other), (other, one)}
    capped = {match.variant: match for match in matches if match.capped}
    rated = _ratings([match for match in matches if match.purpose.kind == "pair"])
    ratings = {bot: cell.fact(rating, "rating", bot) for bot, rating in rated.items()}
    return Tournament(cell, pairs, fields, capped, doubtful, ratings)


def _ratings(matches: Sequence[CellView]) -> dict[str, Estimate]:
    """Rate the bots of the pairs' matches, best first."""
    bots = list(dict.fromkeys(bot for match in matches for bot in match.purpose.bots))
    wins, games_per_deal = np.zeros((BLOCKS, len(bots), len(bots))), 1.0
    for match in matches:
        totals = match.bot_wins.pick(list(match.purpose.bots))
        one, other = map(bots.index, match.purpose.bots)
        blocks = totals.amounts.reshape(-1, BLOCKS, 2).sum(axis=0) / totals.scale
        wins[:, one, other], wins[:, other, one] = blocks.T
        games_per_deal = max(games_per_deal, blocks.sum() / max(1, totals.deals))
    rated = zip(bots, rate(wins, games_per_deal), strict=True)
    return dict(sorted(rated, key=lambda one: -one[1].estimate if one[1].n else np.inf))


def whole_tables(view: RunView) -> list[tuple[CellView, dict[str, tuple[Fact, Fact]]]]:
    """Give each bot's success in a co-operative game, and how far it is behind, best first."""
    found = []
    for cell, added in view.with_added("table"):
        ranked = sorted(added, key=lambda table: -np.nan_to_num(table.get("success").estimate))
        pairs, results = len(added) * (len(added) - 1) // 2, {}
        for table in ranked:
            (behind,) = changes_of(table.bot_wins, ranked[0].bot_wins, pairs).values()
            bot = table.purpose.bots[0]
            results[bot] = table.get("success"), cell.fact(behind, "behind_best", bot)
        found.append((cell, results))
    return found


def leader_of(results: dict[str, tuple[Fact, Fact]]) -> str | None:
    """The bot whose table surely wins more than every other's."""
    best, *others = results
    return best if all(results[bot][1].is_below(0) for bot in others) else None


def entrants(manifest: Manifest) -> list[str]:
    purposes = (
        cell.purpose
        for cell in manifest.cells
        if cell.purpose and cell.purpose.kind in ("pair", "table")
    )
    return list(dict.fromkeys(bot for purpose in purposes for bot in purpose.bots))


def tournament_tables(store: Store, view: RunView) -> TournamentTables:
    matrix, ratings, verdicts = [], [], []
    for found in tournaments(view):
        where, alone = place(found.cell), found.cell.fair
        for kind, shares, fair in (("pair", found.pairs, 0.5), ("field", found.fields, alone)):
            matrix += [
                {
                    **where,
                    "match": kind,
                    "bot": bot,
                    "against": other,
                    **figures(share),
                    "fair": fair,
                }
                for (bot, other), share in shares.items()
            ]
        ratings += [{**where, "bot": b, **figures(r, "rating")} for b, r in found.ratings.items()]
        cycle = " > ".join(found.cycle + found.cycle[:1])
        verdicts += [
            {**where, "verdict": found.verdict, "dominant": found.dominant, "cycle": cycle}
        ]
    for cell, results in whole_tables(view):
        for bot, (success, _) in results.items():
            row = {"match": "table", "bot": bot, "against": "", **figures(success)}
            matrix.append({**place(cell), **row, "fair": cell.fair})
        leader = leader_of(results)
        verdict = {"verdict": "one dominates" if leader else "undecided", "dominant": leader}
        verdicts.append({**place(cell), **verdict, "cycle": ""})
    return TournamentTables(*map(pd.DataFrame, (matrix, ratings, verdicts)))
