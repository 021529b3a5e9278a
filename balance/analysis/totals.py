"""One matchup's parts, added up by group of deals. Memory does not grow with the games."""

import sys
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from balance.engine.authoring.measures import WHOLE_WIN
from balance.engine.authoring.records import Array
from balance.engine.playing.loop import TALLY_GROUPS
from balance.runs.manifest import GameInfo, Matchup, MeasureInfo
from balance.runs.store import Store
from balance.stats.intervals import Ratios

GROUPS = 1024  # a deal's group is its number modulo this
_DIGITS, _TINY = 3, 1e-3  # a histogram keeps so many digits of a fraction, down to this size
_DENSE_SPAN = 4096  # a histogram over a wider span of values sorts them first


class Totals:
    """The sums over one matchup's games, by group of deals.

    Sums are of whole numbers wherever possible, so they do not depend on the parts' bounds.
    """

    def __init__(self, game: GameInfo, matchup: Matchup, histograms: Collection[str] = ()) -> None:
        self.game, self.matchup = game, matchup
        self.deals = self.games = self._groups_used = 0
        self._sums: dict[Any, Array] = {}
        self._seen: dict[str, tuple[float, float]] = {}  # each measure's least and greatest value
        self._histograms: dict[str, dict[int, Array]] = {
            name: defaultdict(lambda: np.zeros(TALLY_GROUPS, np.int64)) for name in histograms
        }
        numbers = {bot: number for number, bot in enumerate(matchup.bots)}
        seats = np.arange(matchup.players)
        # For each row of a deal's seats, its place among (bot, seat)
        self._places = np.concatenate(
            [
                np.array([numbers[bot] for bot in order]) * matchup.players + seats
                for order in matchup.seatings
            ]
        )

    @classmethod
    def of_matchup(
        cls,
        store: Store,
        matchup: int,
        histograms: Collection[str] = (),
        deals: Sequence[range] = (range(2**62),),
    ) -> "Totals":
        """Add up the stored games of `deals`. Tallies cannot be cut, so they count whole parts."""
        totals = cls(store.manifest.game, store.manifest.matchups[matchup], histograms)
        parts = [part for part in store.parts_of(matchup) if overlaps([part.span], deals)]
        seatings, players = len(totals.matchup.seatings), totals.matchup.players
        for part, (games, seats, tallies) in zip(
            parts, store.read_ahead(parts, totals.columns), strict=True
        ):
            for span in overlaps([part.span], deals):
                first, count = (span.start - part.first_deal) * seatings, len(span) * seatings
                totals.add(games.slice(first, count), seats.slice(first * players, count * players))
            totals.add_tallies(tallies)
        return totals

    @property
    def columns(self) -> dict[str, list[str] | None]:
        """The columns that are added up, by table. None means all."""
        of_games = ["deal", "finished", "end", *(m.name for m in self.game.measures_of("games"))]
        of_seats = ["win", *(measure.name for measure in self.game.measures_of("seats"))]
        return {"games": of_games, "seats": of_seats, "tallies": None}

    def add(self, games: Any, seats: Any) -> None:
        """Add Arrow tables of whole deals, in the order in which they are stored."""
        players, seatings = self.matchup.players, len(self.matchup.seatings)
        group = games["deal"].to_numpy() % GROUPS
        finished = games["finished"].to_numpy()
        wins = np.rint(seats["win"].to_numpy() * WHOLE_WIN)
        self.games, self.deals = self.games + len(group), self.deals + len(group) // seatings
        self._groups_used = max(self._groups_used, int(group.max(initial=0)) + 1)
        self._add("games", group, 1)
        self._add("finished", group, 1, finished)
        best = _largest(wins, players)
        self._add("tie", group, 1, best % WHOLE_WIN > 0)
        self._add("no_winner", group, 1, finished & (best == 0))
        self._add("top_score", group, 1, _largest(seats["score"].to_numpy(), players))
        self._add_labels("end", group, games["end"], self.game.endings)
        for measure in self.game.measures_of("games"):
            self._add_measure(measure, group, group, 1, games[measure.name])

        seat_group, width = np.repeat(group, players), len(self.matchup.bots) * players
        deals = min(len(group) // seatings, GROUPS)
        place = seat_group[: deals * len(self._places)] * width + np.tile(self._places, deals)
        seat_finished = np.repeat(finished, players)
        self._add("seats", place, width, np.ones(len(seat_group), bool))
        self._add("seats finished", place, width, seat_finished)
        self._add("win", place, width, wins)
        for measure in self.game.measures_of("seats"):
            column = seats[measure.name]
            self._add_measure(measure, seat_group, place, width, column)
            if self._is_team(measure):
                self._add_team_wins(measure, group, column, wins)
            elif measure.kind == "label":
                self._add_labels((measure.name, "win"), seat_group, column, measure.labels, wins)
                key = measure.name, "finished"
                self._add_labels(key, seat_group, column, measure.labels, seat_finished)

    def add_tallies(self, table: Any) -> None:
        which = _codes(table["tally"], [tally.name for tally in self.game.tallies])
        member, group = table["member"].to_numpy(), table["group"].to_numpy()
        columns = {name: table[name].to_numpy() for name in ("amount", "occasions")}
        for number, tally in enumerate(self.game.tallies):
            width = len(self.matchup.members.get(tally.of, ()))
            rows = np.flatnonzero((which == number) & (member < width))
            place = group[rows] * width + member[rows]
            for name, amounts in columns.items():
                self._add((tally.name, name), place, width, amounts[rows], TALLY_GROUPS)

    def histogram(self, name: str) -> tuple[Array, Array]:
        """Return the values seen, rising, and their counts by (group, value)."""
        values = sorted(self._histograms[name])
        counts = np.array([self._histograms[name][value] for value in values])
        return np.array(values), counts.reshape(len(values), TALLY_GROUPS).T

    @property
    def capped(self) -> int:
        return self.games - int(self._sums["finished"].sum()) if self.games else 0

    def ratios(self) -> Iterator[tuple[str, Ratios]]:
        """Every metric that is a ratio of totals."""
        for name, ratios in self._unlimited_ratios():
            measure = name if name in self._seen else name.partition("_")[2]  # or seat_M, bot_M
            if measure in self._seen:
                least, most = self._seen[measure]
            else:
                least, most = ratios.amounts.min(initial=0), ratios.amounts.max(initial=0)
            low, high = limits_of_mean(least, most)
            is_length = name in ("rounds", "turns") and least >= 1
            yield name, replace(ratios, limits=(1 if is_length else low, high))

    def _unlimited_ratios(self) -> Iterator[tuple[str, Ratios]]:
        sums = self._sums
        games, finished = sums["games"], sums["finished"]
        yield from self._by_seat_and_bot(
            "win", sums["win"], sums["seats finished"], True, WHOLE_WIN
        )
        names = [
            f"{bot}@{seat + 1}" for bot in self.matchup.bots for seat in range(self.matchup.players)
        ]
        seated = [name for name, games in zip(names, sums["seats"].sum(0), strict=True) if games]
        by_place = self._ratios(sums["win"], sums["seats finished"], True, names, WHOLE_WIN)
        yield "bot_seat_win", by_place.pick(seated)
        yield "unfinished", self._ratios(games - finished, games, True)
        if self.game.outcome == "cooperative":
            yield "success", self._ratios(finished - sums["no_winner"], finished, True)
        elif self.game.outcome != "payoff":
            yield "tie", self._ratios(sums["tie"], finished, True)
            if sums["no_winner"].any():
                yield "no_winner", self._ratios(sums["no_winner"], finished, True)
        yield "end", self._ratios(sums["end"], games, True, self.game.endings)
        yield "top_score", self._ratios(sums["top_score"], games, False)
        for measure in self.game.measures:
            yield from self._measure_ratios(measure)
        for tally in self.game.tallies:
            amounts, occasions = sums[tally.name, "amount"], sums[tally.name, "occasions"]
            members = self.matchup.members.get(tally.of, [])
            yield tally.name, self._ratios(amounts, occasions, tally.share, members, tally.scale)

    def _measure_ratios(self, measure: MeasureInfo) -> Iterator[tuple[str, Ratios]]:
        name, sums = measure.name, self._sums
        if measure.kind == "label":
            yield name, self._ratios(sums[name], _across(sums[name]), True, measure.labels)
            if measure.table == "seats":
                wins = sums[name, "win"]
                if self._is_team(measure):  # a team that never had a seat has no share
                    finished = sums["finished"] * sums[name].any(axis=0)
                else:
                    finished = sums[name, "finished"]
                yield f"{name}_win", self._ratios(wins, finished, True, measure.labels, WHOLE_WIN)
            return
        counts, share = sums[measure.table] - sums.get((name, "missing"), 0), measure.kind == "flag"
        yield name, self._ratios(_across(sums[name]), _across(counts), share)
        if measure.out_of:
            yield (
                f"{name}_rate",
                self._ratios(_across(sums[name]), _across(sums[measure.out_of]), True),
            )
        if measure.table == "seats":
            yield from self._by_seat_and_bot(name, sums[name], counts, share)

    def _by_seat_and_bot(
        self, name: str, amounts: Array, counts: Array, share: bool, scale: int = 1
    ) -> Iterator[tuple[str, Ratios]]:
        bots, seats = self.matchup.bots, [str(seat + 1) for seat in range(self.matchup.players)]
        amounts, counts = (
            sums.reshape(GROUPS, len(bots), len(seats)) for sums in (amounts, counts)
        )
        by_seat = np.einsum("gbs->gs", amounts), np.einsum("gbs->gs", counts)
        yield sys.intern(f"seat_{name}"), self._ratios(*by_seat, share, seats, scale)
        if len(bots) > 1 or name == "win":
            by_bot = np.einsum("gbs->gb", amounts), np.einsum("gbs->gb", counts)
            yield f"bot_{name}", self._ratios(*by_bot, share, bots, scale)

    def _ratios(
        self,
        amounts: Array,
        counts: Array,
        share: bool,
        of: list[str] | None = None,
        scale: int = 1,
    ) -> Ratios:
        if counts.shape != amounts.shape:
            counts = np.broadcast_to(counts, amounts.shape)
        members, used = [""] if of is None else of, min(self._groups_used, len(amounts))
        return Ratios(members, amounts, counts, self.deals, share, scale, groups_used=used)

    def _add(
        self, key: Any, place: Array, width: int, amounts: Array | None = None, groups: int = GROUPS
    ) -> None:
        """Add amounts to the sums under `key`.

        `place` may be shorter than `amounts`, and then repeats.
        """
        if amounts is not None and len(amounts) > len(place):
            amounts = _folded(amounts, len(place))
        sums = np.bincount(place, amounts, groups * width).reshape(groups, width)
        self._sums[key] = self._sums.get(key, 0.0) + sums

    def _add_labels(
        self, key: Any, group: Array, column: Any, labels: list[str], amounts: Array | None = None
    ) -> None:
        codes = _codes(column, labels)
        known = codes >= 0
        place = (group * len(labels) + codes)[known]
        self._add(key, place, len(labels), None if amounts is None else amounts[known])

    def _is_team(self, measure: MeasureInfo) -> bool:
        return measure.name == "team" and self.game.outcome in ("teams", "dealt teams")

    def _add_team_wins(self, measure: MeasureInfo, group: Array, column: Any, wins: Array) -> None:
        """Count a team's win once for each game, however many seats the team has in it."""
        teams, count = _codes(column, measure.labels), len(measure.labels)
        by_team = [_largest(wins * (teams == team), self.matchup.players) for team in range(count)]
        place = group[:, None] * count + np.arange(count)
        self._add((measure.name, "win"), place.ravel(), count, np.column_stack(by_team).ravel())

    def _add_measure(
        self, measure: MeasureInfo, group: Array, place: Array, width: int, column: Any
    ) -> None:
        if measure.kind == "label":
            self._add_labels(measure.name, group, column, measure.labels)
            return
        if column.null_count:
            missing = column.is_null().to_numpy()
            self._add((measure.name, "missing"), place, width, missing)
            self._add(measure.name, place, width, column.fill_null(0).to_numpy())
            values, group = column.drop_null().to_numpy(), group[~missing]
        else:
            values = column.to_numpy()
            self._add(measure.name, place, width, values)
        if len(values) and measure.kind != "flag":
            least, most = self._seen.get(measure.name, (np.inf, -np.inf))
            self._seen[measure.name] = min(least, values.min()), max(most, values.max())
        if measure.name in self._histograms and len(values):
            self._add_histogram(self._histograms[measure.name], group % TALLY_GROUPS, values)

    @staticmethod
    def _add_histogram(histogram: dict[int, Array], group: Array, values: Array) -> None:
        least, most = int(values.min()), int(values.max())
        if values.dtype.kind == "f":  # rounded, so that they fall into a bounded number of classes
            scale = 10.0 ** (_DIGITS - 1 - np.floor(np.log10(np.maximum(abs(values), _TINY))))
            distinct, codes = np.unique(np.rint(values * scale) / scale, return_inverse=True)
        elif most - least < _DENSE_SPAN:
            distinct, codes = np.arange(least, most + 1), values - least
        else:
            distinct, codes = np.unique(values, return_inverse=True)
        counts = np.bincount(codes * TALLY_GROUPS + group, minlength=len(distinct) * TALLY_GROUPS)
        rows = counts.reshape(-1, TALLY_GROUPS)
        seen = rows.any(axis=1)
        for value, row in zip(distinct[seen].tolist(), rows[seen], strict=True):
            histogram[value] += row


def overlaps(spans: Sequence[range], others: Sequence[range]) -> list[range]:
    """Return the deals that both lists of ranges hold."""
    common = (range(max(a.start, b.start), min(a.stop, b.stop)) for a in spans for b in others)
    return [span for span in common if span]


def limits_of_mean(least: float, most: float) -> tuple[float, float]:
    """Return the limits of a mean. It cannot lie on a side of zero where no value was seen."""
    return (0 if least >= 0 else -np.inf), (0 if most <= 0 else np.inf)


def _folded(amounts: Array, period: int) -> Array:
    """The sums of every `period`-th amount, which is far quicker than placing each by itself."""
    whole = len(amounts) - len(amounts) % period
    sums = amounts[:whole].reshape(-1, period).sum(axis=0, dtype=float)
    sums[: len(amounts) - whole] += amounts[whole:]
    return sums


def _across(sums: Array) -> Array:
    """Sum along a short axis, where `einsum` is several times as fast as `sum`."""
    return np.einsum("gm->g", sums)[:, None]


def _largest(values: Array, players: int) -> Array:
    """Return the largest of each game's seats."""
    return np.maximum.reduce([values[seat::players] for seat in range(players)])


def _codes(column: Any, labels: list[str]) -> Array:
    """Return each row's index in `labels`, or -1."""
    coded = column.combine_chunks()
    found = [labels.index(name) if name in labels else -1 for name in coded.dictionary.to_pylist()]
    return np.array([*found, -1])[coded.indices.fill_null(len(found)).to_numpy()]
