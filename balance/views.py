"""A run's estimates, by cell. Questions and games' own pictures make sections of them."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

from balance.stats import critical
from balance.words import (
    capital,
    counted,
    plain_percent,
    players_in_words,
    rounded,
    with_interval,
)

_NAN = float("nan")


def nearest_to_four(counts: Iterable[int]) -> int:
    """Pick the player count that is nearest to four. Of two that are as near, pick the lower."""
    return min(counts, key=lambda count: (abs(count - 4), count))


@dataclass(frozen=True)
class Estimate:
    """A figure with its 95% interval. Any of them is NaN where the data cannot give it."""

    estimate: float = _NAN
    low: float = _NAN
    high: float = _NAN
    n: int = 0
    # An interval that holds for its whole family at once: all routes, or all changes.
    sure_low: float = _NAN
    sure_high: float = _NAN
    share: bool = False
    change: bool = False

    def is_above(self, value: float) -> bool:
        """Return whether the figure is surely above `value`, however many of its kind were looked
        at.
        """
        return self.sure_low > value

    def is_below(self, value: float) -> bool:
        return self.sure_high < value

    @property
    def is_too_wide(self) -> bool:
        """Whether this is a share whose interval spans over half of all that it could be."""
        return self.share and self.high - self.low > 0.5

    @property
    def has_moved(self) -> bool:
        return self.is_above(0) or self.is_below(0)

    def mapped(self, rising: Callable[[float], float]) -> Self:
        """Apply a rising function to the figure and to the ends of both its intervals."""
        names = ("estimate", "low", "high", "sure_low", "sure_high")
        figures: dict[str, Any] = {name: rising(getattr(self, name)) for name in names}
        return replace(self, **figures)

    def among(self, comparisons: int) -> Self:
        """Return the estimate with its 95% interval stretched into a sure one for so many
        comparisons.
        """
        stretch = critical.normal(comparisons) / critical.normal()
        low, high = (self.estimate + stretch * (x - self.estimate) for x in (self.low, self.high))
        return replace(self, sure_low=low, sure_high=high)

    def text(self, unit: str = "") -> str:
        """Write the figure with its interval.

        A share is a percentage, or percentage points if it is a change or has a unit.
        """
        factor = 100 if self.share else 1
        suffix = f" {unit}" if unit else ""
        if self.share and not unit:
            suffix = " pp" if self.change else "%"
        estimate, low, high = (factor * figure for figure in (self.estimate, self.low, self.high))
        return with_interval(estimate, low, high, suffix, self.change)

    def __str__(self) -> str:
        return self.text()


_UNKNOWN = Estimate()


@dataclass(frozen=True)
class Fact(Estimate):
    """An estimate that knows what it is of. Findings and a report's tables hold these."""

    metric: str = ""
    of: str = ""
    variant: str = ""
    players: int = 0  # 0 if it spans several player counts
    unit: str = ""  # the unit to write it with

    @property
    def is_in_points(self) -> bool:
        """Whether this share is a difference of two shares, and so is in percentage points."""
        return self.change or self.metric in (
            "seat_gap",
            "role_gap",
            "largest_effect",
            "effect_span",
        )

    @property
    def plain(self) -> str:
        """The figure rounded, and without its interval: `29%`, `8 percentage points`, `36.5`."""
        if not self.share:
            return f"{'+' if self.change and self.estimate > 0 else ''}{rounded(self.estimate)}"
        if not self.is_in_points:
            return plain_percent(self.estimate)
        points = rounded(round(100 * self.estimate, 1), 2)
        sign = "+" if self.change and self.estimate > 0 else ""
        return f"{sign}{points} percentage {'point' if points in ('1', '−1') else 'points'}"

    def in_unit(self, unit: str) -> Self:
        return replace(self, unit=unit)

    def __str__(self) -> str:
        return self.text(self.unit)


def fact_of(estimate: Estimate, metric: str, of: str, variant: str, players: int) -> Fact:
    place: dict[str, Any] = {"metric": metric, "of": of, "variant": variant, "players": players}
    return Fact(**vars(estimate) | place)


def span_of(facts: Iterable[Fact]) -> str:
    """Write the facts' range from the lowest to the highest, rounded, as in `27% to 34%`."""
    ranked = sorted(facts, key=lambda fact: fact.estimate)
    low, high = ranked[0].plain, ranked[-1].plain
    return low if low == high else f"{low.split()[0]} to {high}"


def extremes(estimates: Mapping[str, Estimate], fewest: int = 1) -> tuple[str, str] | None:
    """Name the highest and the lowest member counted at least `fewest` times, if they surely
    differ.
    """
    known = [name for name, estimate in estimates.items() if estimate.n >= fewest]
    ranked = sorted(known, key=lambda name: -estimates[name].estimate)
    if ranked and estimates[ranked[0]].is_above(estimates[ranked[-1]].sure_high):
        return ranked[0], ranked[-1]
    return None


def fair_share(
    estimates: Mapping[str, Mapping[str, Estimate]], players: int, outcome: str = "ranked"
) -> float:
    """Return what an average seat wins. It is smaller where all seats can lose together."""
    if outcome != "ranked":
        return sum(win.estimate for win in estimates["seat_win"].values()) / players
    lost = estimates.get("no_winner", {}).get("")
    return (1 - lost.estimate if lost else 1) / players


def capped_caveat(cells: Sequence["CellView"], what: str) -> str:
    """Return a caption's note on capped games. `what` says how the figure treats them."""
    notes = [f"{cell.capped_note} {cell.with_players}" for cell in cells if cell.capped]
    return f" {what}: {'; '.join(notes)}." if notes else ""


@dataclass(frozen=True)
class CellView:
    """The results of one variant at one player count."""

    variant: str
    players: int
    family: str
    is_swept: bool
    matchup: int  # cells that share one have the very same games
    parameters: Mapping[str, Any]
    facts: Mapping[str, Any]
    members: Mapping[str, Sequence[str]]
    seatings: Sequence[Sequence[str]]
    games: int
    capped: int
    estimates: Mapping[str, Mapping[str, Estimate]]  # by metric, then by `of`
    histograms: Mapping[str, Mapping[int, int]] = field(default_factory=dict)
    number: int = 0  # its place in the manifest
    purpose: Any = None  # the manifest's Purpose, if a question added it
    bot_wins: Any = None  # the totals behind `bot_win`, to pair with another cell's
    outcome: str = "ranked"  # the manifest's OutcomeKind
    label: str = ""  # its rules in words, such as "river length 6"
    is_degenerate: bool = False  # its scores hardly ever tell the seats apart

    def get(self, metric: str, of: str = "") -> Fact:
        return self.fact(self.estimates.get(metric, {}).get(of, _UNKNOWN), metric, of)

    def all(self, metric: str) -> Mapping[str, Fact]:
        return {of: self.get(metric, of) for of in self.estimates.get(metric, {})}

    def fact(self, estimate: Estimate, metric: str, of: str = "") -> Fact:
        """Make a fact of this cell from an estimate, which may be one that a question derives."""
        return fact_of(estimate, metric, of, self.variant, self.players)

    @property
    def bots(self) -> list[str]:
        return list(dict.fromkeys(bot for seating in self.seatings for bot in seating))

    @property
    def fair(self) -> float:
        return fair_share(self.estimates, self.players, self.outcome)

    @property
    def sides(self) -> int:
        """How many play against each other: teams, or else seats."""
        if self.outcome in ("teams", "dealt teams"):
            return max(1, sum(1 for share in self.all("team").values() if share.estimate > 0))
        return self.players

    @property
    def fair_for_a_side(self) -> float:
        return fair_share(self.estimates, self.sides)

    @property
    def has_seat_gap(self) -> bool:
        """Whether it says anything that one seat wins more than another."""
        return self.players > 1 and self.outcome != "cooperative" and self.seats_are_comparable

    @property
    def seats_are_comparable(self) -> bool:
        """Whether every seat has the same bots equally often."""
        by_seat = [sorted(bots) for bots in zip(*self.seatings, strict=True)]
        return all(bots == by_seat[0] for bots in by_seat)

    @property
    def point(self) -> str:
        """The part of the variant's name that a sweep gave it."""
        return self.variant.removeprefix(f"{self.family}, ")

    @property
    def with_players(self) -> str:
        return f"with {players_in_words(self.players)}"

    @property
    def where(self) -> str:
        """The cell in words, for a sentence that must say which cell it means."""
        if self.variant == "baseline":
            return self.with_players
        return f"{self.with_players} and {self.label}"

    @property
    def capped_note(self) -> str:
        """A note on capped games to put beside any figure of this cell, or ""."""
        return f"{self.capped:,} of {self.games:,} games capped" if self.capped else ""

    @property
    def aside(self) -> str:
        """The note on capped games in brackets, to end a sentence with."""
        return f" ({self.capped_note})" if self.capped else ""


@dataclass(frozen=True)
class RunView:
    cells: Sequence[CellView]  # the cells with at least one game
    added: Sequence[CellView] = ()  # the cells that questions added
    panel: Mapping[str, "RunView"] = field(default_factory=dict)  # some cells, by kind of player
    # The manifest and the estimates of each side run, by the name of its folder
    sides: Mapping[str, tuple[Any, "RunView"]] = field(default_factory=dict)

    def cell(self, variant: str, players: int) -> CellView | None:
        return next((c for c in self.cells if (c.variant, c.players) == (variant, players)), None)

    def name_of(self, cell: CellView) -> str:
        """Name a cell for a picture's row: by its rules, its players, or both, as the run needs."""
        names = [cell.label] if self.variants else []
        if len(self.baselines) > 1 or not names:
            names.append(counted(cell.players, "player"))
        return capital(", ".join(names))

    def at_count(self, cell: CellView) -> str:
        """Return the number of players to start a short sentence with, if the run has several."""
        return f"{cell.with_players} " if len(self.baselines) > 1 else ""

    def with_added(self, *kinds: str) -> list[tuple[CellView, list[CellView]]]:
        """Pair each of the study's own cells with its added cells of these kinds, if it has any."""
        found = [
            (
                cell,
                [
                    c
                    for c in self.added
                    if c.purpose.parent == cell.number and c.purpose.kind in kinds
                ],
            )
            for cell in self.cells
        ]
        return [(cell, added) for cell, added in found if added]

    @cached_property
    def baselines(self) -> list[CellView]:
        """The first cell at each player count, by rising count."""
        firsts = {cell.players: cell for cell in reversed(self.cells)}
        return [firsts[players] for players in sorted(firsts)]

    @cached_property
    def variants(self) -> list[CellView]:
        firsts = {id(cell) for cell in self.baselines}
        return [cell for cell in self.cells if id(cell) not in firsts]

    @property
    def main(self) -> CellView:
        """The baseline to show where there is room for one: the nearest to four players."""
        by_count = {cell.players: cell for cell in self.baselines}
        return by_count[nearest_to_four(by_count)]

    def baseline_of(self, cell: CellView) -> CellView:
        return next(other for other in self.cells if other.players == cell.players)
