"""What a report is made from and of. A game's own pictures read and return these too."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from balance.words import spelled, with_interval

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_NAN = float("nan")
_FEW = 6  # findings that a report opens with

# How much a finding matters. Findings are shown in falling order.
DOUBT, VERDICT, EFFECT, OVERVIEW, DETAIL = 100, 80, 60, 40, 20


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
        """Beyond doubt, however many of its kind were looked at."""
        return self.sure_low > value

    def is_below(self, value: float) -> bool:
        return self.sure_high < value

    @property
    def has_moved(self) -> bool:
        return self.is_above(0) or self.is_below(0)

    def text(self, unit: str = "") -> str:
        """A share is a percentage, or percentage points if it is a change or has a unit."""
        factor = 100 if self.share else 1
        suffix = f" {unit}" if unit else " pp" if self.change and self.share else "%" * self.share
        estimate, low, high = (factor * figure for figure in (self.estimate, self.low, self.high))
        return with_interval(estimate, low, high, suffix, self.change)

    def __str__(self) -> str:
        return self.text()


def extremes(estimates: Mapping[str, Estimate], fewest: int = 1) -> tuple[str, str] | None:
    """The highest and the lowest of those counted `fewest` times or more, if they surely differ."""
    known = [name for name, estimate in estimates.items() if estimate.n >= fewest]
    ranked = sorted(known, key=lambda name: -estimates[name].estimate)
    if ranked and estimates[ranked[0]].is_above(estimates[ranked[-1]].sure_high):
        return ranked[0], ranked[-1]
    return None


def fair_share(estimates: Mapping[str, Mapping[str, Estimate]], players: int) -> float:
    """Of the wins, for one seat. It is smaller where all seats can lose together."""
    lost = estimates.get("no_winner", {}).get("")
    return (1 - lost.estimate if lost else 1) / players


def capped_caveat(cells: Sequence["CellView"], what: str) -> str:
    """To end a caption with. `what` says how the figure treats capped games."""
    notes = [f"{cell.capped_note} {cell.with_players}" for cell in cells if cell.capped]
    return f" {what}: {'; '.join(notes)}." if notes else ""


@dataclass(frozen=True)
class CellView:
    """The results of one variant at one player count."""

    variant: str
    players: int
    family: str
    is_swept: bool
    play: int  # cells that share one have the very same games
    parameters: Mapping[str, Any]
    facts: Mapping[str, Any]
    members: Mapping[str, Sequence[str]]
    seatings: Sequence[Sequence[str]]
    games: int
    capped: int
    estimates: Mapping[str, Mapping[str, Estimate]]  # by metric, then by `of`
    histograms: Mapping[str, Mapping[int, int]] = field(default_factory=dict)
    number: int = 0  # its place in the manifest
    role: Any = None  # the manifest's Role, if an experiment added it
    bot_wins: Any = None  # the totals behind `bot_win`, to pair with another cell's

    def get(self, metric: str, of: str = "") -> Estimate:
        return self.all(metric).get(of, Estimate())

    def all(self, metric: str) -> Mapping[str, Estimate]:
        return self.estimates.get(metric, {})

    @property
    def bots(self) -> list[str]:
        return list(dict.fromkeys(bot for seating in self.seatings for bot in seating))

    @property
    def fair(self) -> float:
        return fair_share(self.estimates, self.players)

    @property
    def seats_are_comparable(self) -> bool:
        """Whether every seat has the same bots equally often."""
        by_seat = [sorted(bots) for bots in zip(*self.seatings, strict=True)]
        return all(bots == by_seat[0] for bots in by_seat)

    @property
    def point(self) -> str:
        """The part of its name that a sweep gave it."""
        return self.variant.removeprefix(f"{self.family}, ")

    @property
    def with_players(self) -> str:
        return f"with {spelled(self.players)} player{'s' * (self.players > 1)}"

    @property
    def where(self) -> str:
        """For a sentence that must say which cell it means."""
        return self.with_players + f" in the variant {self.variant}" * (self.variant != "baseline")

    @property
    def capped_note(self) -> str:
        """To put beside any figure of this cell."""
        return f"{self.capped:,} of {self.games:,} games capped" if self.capped else ""

    @property
    def aside(self) -> str:
        """The same, to end a sentence with."""
        return f" ({self.capped_note})" if self.capped else ""


@dataclass(frozen=True)
class RunView:
    cells: Sequence[CellView]  # those with at least one game
    added: Sequence[CellView] = ()  # by experiments

    def experiments(self, *kinds: str) -> list[tuple[CellView, list[CellView]]]:
        """Each of the study's own cells that has added cells of these kinds, with them."""
        found = [
            (cell, [c for c in self.added if c.role.parent == cell.number and c.role.kind in kinds])
            for cell in self.cells
        ]
        return [(cell, added) for cell, added in found if added]

    @property
    def baselines(self) -> list[CellView]:
        """The first cell at each player count, by rising count."""
        firsts = {cell.players: cell for cell in reversed(self.cells)}
        return [firsts[players] for players in sorted(firsts)]

    @property
    def variants(self) -> list[CellView]:
        firsts = {id(cell) for cell in self.baselines}
        return [cell for cell in self.cells if id(cell) not in firsts]

    @property
    def main(self) -> CellView:
        """The baseline to show where there is room for one: the nearest to four players."""
        return min(self.baselines, key=lambda cell: abs(cell.players - 3.9))

    def baseline_of(self, cell: CellView) -> CellView:
        return next(other for other in self.cells if other.players == cell.players)


@dataclass(frozen=True)
class Finding:
    text: str
    importance: float = DETAIL


@dataclass(frozen=True)
class Picture:
    name: str  # of its file: the program's own word, never a user's text
    caption: str
    draw: Callable[["Figure"], None]
    height: float = 3.0  # inches


@dataclass(frozen=True)
class Table:
    columns: Sequence[str]
    rows: Sequence[Sequence[str]]
    text_columns: int = 1  # so many are set left, and the rest right
    folded: str = ""  # a label behind which the page hides it until asked


@dataclass(frozen=True)
class Bullets:
    items: Sequence[str]


@dataclass(frozen=True)
class Command:
    text: str


Block = str | Picture | Table | Bullets | Command


@dataclass(frozen=True)
class Section:
    title: str
    blocks: Sequence[Block]
    findings: Sequence[Finding] = ()  # they join those at the top of the report


@dataclass(frozen=True)
class Document:
    title: str
    subtitle: str
    findings: Sequence[str]  # by falling importance
    notices: Sequence[str]
    sections: Sequence[Section]

    @property
    def main_findings(self) -> Sequence[str]:
        return self.findings if len(self.findings) <= _FEW + 1 else self.findings[:_FEW]

    @property
    def further_findings(self) -> Sequence[str]:
        return self.findings[len(self.main_findings) :]
