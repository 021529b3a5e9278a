"""Totals that take each part as it is finished, so that nothing has to be read again."""

import copy
import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace

from balance.analysis.totals import Totals
from balance.runs.manifest import Manifest
from balance.runs.parts import Part, decode
from balance.runs.store import Store

MOST_MATCHUPS_KEPT = 200  # each takes about a megabyte. A larger study's parts are read again

_USUAL_QUANTILES = [f"{name}.median" for name in ("rounds", "turns", "score", "margin")]
_USUAL_QUANTILES += ["rounds.p90", "turns.p90"]


def quantiles_wanted(manifest: Manifest) -> list[str]:
    asked = (target.metric for target in manifest.targets if "." in target.metric)
    return list(dict.fromkeys([*_USUAL_QUANTILES, *asked]))


def histograms_wanted(manifest: Manifest) -> set[str]:
    keys = (m.name for m in manifest.game.measures if m.key and m.kind == "count")
    return {*keys, *(name.partition(".")[0] for name in quantiles_wanted(manifest))}


class RunningTotals:
    """Each matchup's totals, kept up to date during a run.

    The threads that play hand in their parts, and any thread may ask for the totals.
    """

    def __init__(self, manifest: Manifest) -> None:
        self._manifest, self._lock = manifest, threading.Lock()
        self._totals: dict[int, Totals] = {}
        self._taken: set[Part] = set()

    def take(self, part: Part, tables: Mapping[str, bytes]) -> None:
        if len(self._manifest.matchups) <= MOST_MATCHUPS_KEPT:
            with self._lock:
                self._drop_if_narrower()
                self._take(part, tables)

    def continued(self, manifest: Manifest, matchups: Mapping[int, int]) -> "RunningTotals":
        """Return totals for another run, with a copy of each matchup that it would sum up alike."""
        other, own = RunningTotals(manifest), self._manifest
        if histograms_wanted(manifest) != histograms_wanted(own):
            return other
        with self._lock:
            for new, old in matchups.items():
                if old in self._totals and manifest.matchups[new] == own.matchups[old]:
                    other._totals[new] = copy.deepcopy(self._totals[old])
                    other._taken |= {
                        replace(p, matchup=new) for p in self._taken if p.matchup == old
                    }
        return other

    @contextmanager
    def of_matchup(self, store: Store, matchup: int) -> Iterator[Totals]:
        """Give a matchup's totals, including the parts of earlier runs.

        No part is added until the block is left.
        """
        with self._lock:
            self._drop_if_narrower()
            for part in store.parts_of(matchup):
                if part not in self._taken:
                    names = self._totals_of(matchup).columns
                    self._take(part, {name: store.content(part.file(name)) for name in names})
            yield self._totals_of(matchup)

    def _drop_if_narrower(self) -> None:
        """Start again if the game has gained measures. Parts are read again when needed."""
        game, sample = self._manifest.game, next(iter(self._totals.values()), None)
        if (
            sample
            and game.has_open_measures
            and (sample.game.measures, sample.game.endings) != (game.measures, game.endings)
        ):
            self._totals, self._taken = {}, set()

    def _take(self, part: Part, tables: Mapping[str, bytes]) -> None:
        if part not in self._taken:
            totals = self._totals_of(part.matchup)
            games, seats, tallies = (
                decode(tables[t], totals.game, t, names) for t, names in totals.columns.items()
            )
            totals.add(games, seats)
            totals.add_tallies(tallies)
            self._taken.add(part)

    def _totals_of(self, matchup: int) -> Totals:
        if matchup not in self._totals:
            game, histograms = self._manifest.game, histograms_wanted(self._manifest)
            self._totals[matchup] = Totals(game, self._manifest.matchups[matchup], histograms)
        return self._totals[matchup]


@contextmanager
def totals_of(store: Store, matchup: int) -> Iterator[Totals]:
    """Give a matchup's running totals if the store has them, and otherwise add up its parts."""
    if (
        isinstance(store.totals, RunningTotals)
        and len(store.manifest.matchups) <= MOST_MATCHUPS_KEPT
    ):
        with store.totals.of_matchup(store, matchup) as totals:
            yield totals
    else:
        yield Totals.of_matchup(store, matchup, histograms_wanted(store.manifest))
