"""The figures that describe a cell as a whole, with their names in words."""

from collections.abc import Iterator
from dataclasses import dataclass

from balance.runs.manifest import GameInfo, Manifest
from balance.views import CellView, Estimate, Fact
from balance.words import capital, ordinal, quoted_title, spaced

POINTS = "percentage points"
SETTLED_AT_HALFWAY = "the share settled at halfway"

_PHRASES = {
    "rounds": "the mean number of rounds",
    "turns": "the mean number of turns",
    "minutes": "the length in minutes",
    "margin": "the winning margin",
    "lead_changes": "the number of changes of the lead",
    "decided.50%": SETTLED_AT_HALFWAY,
    "score": "the mean score",
    "top_score": "the top score",
    "success": "the share of games won",
    "seat_gap": "the seat gap",
    "seat_win.1": "the first seat's win share",
    "tie": "the share of ties",
    "unfinished": "the share of capped games",
}


@dataclass(frozen=True)
class Quantity:
    metric: str
    of: str
    title: str
    unit: str = ""
    key: bool = False  # a sweep or a variant gets a picture of it
    words: str = ""  # its name within a sentence, where its title will not do

    @property
    def name(self) -> str:
        """The quantity's name as a target would write it."""
        return f"{self.metric}.{self.of}" if self.of else self.metric

    @property
    def phrase(self) -> str:
        """The quantity's name for the middle of a sentence."""
        return self.words or _PHRASES.get(self.name) or quoted_title(self.title)

    @property
    def axis(self) -> str:
        return self.title if self.unit in self.title.lower() else f"{self.title} ({self.unit})"

    @property
    def sign(self) -> str:
        """The sign that follows the quantity's value, if that is a share."""
        return "" if self.metric == "seat_gap" else "%"

    def level(self, cell: CellView) -> Fact:
        return cell.get(self.metric, self.of)

    def change(self, cell: CellView) -> Fact:
        return cell.get(f"{self.metric}_change", self.of)

    def entry(self, fact: Fact) -> Fact:
        """Return the fact as an entry of a table whose heading has the unit."""
        return fact.in_unit("pp") if self.metric == "seat_gap" else fact


def quantities(game: GameInfo, bots: list[str]) -> list[Quantity]:
    return list(_quantities(game, bots))


def quantity_of(manifest: Manifest, metric: str, of: str = "") -> Quantity:
    """Return the quantity for any metric of the summary, such as one that a target names."""
    for quantity in quantities(manifest.game, manifest.line_up):
        if (quantity.metric, quantity.of) == (metric, of):
            return quantity
    measure, _, quantile = metric.partition(".")
    if quantile:
        words = f"the {quantile.replace('p', 'percentile ')} of {spaced(measure)}"
    elif metric == "seat_win":
        words = f"the {ordinal(int(of))} seat's win share"
    else:
        name = f"{metric}.{of}" if of else metric
        words = _PHRASES.get(name) or f"“{spaced(metric)}”" + (f" of {of}" if of else "")
    return Quantity(metric, of, capital(words.removeprefix("the ")), words=words)


def named_quantities(manifest: Manifest, cell: CellView) -> list[list[Quantity]]:
    """List the quantities of each measure in the study's focus, and then of each target."""
    named = [(one.metric, one.of) for one in (*manifest.focus, *manifest.targets)]
    return [
        [quantity_of(manifest, metric, one) for one in (cell.all(metric) if of == "*" else [of])]
        for metric, of in named
    ]


def _of_the_outcome(game: GameInfo) -> Iterator[Quantity]:
    if game.outcome == "cooperative":
        yield Quantity("success", "", "Games won", key=True)
        return
    if game.outcome in ("teams", "dealt teams"):
        for team in next(measure.labels for measure in game.measures if measure.name == "team"):
            yield Quantity(
                "team_win", team, f"Win share of {team}", "", True, f"{team}'s win share"
            )
    yield Quantity("seat_gap", "", "Seat gap", POINTS, key=True)
    if game.outcome == "payoff":
        yield Quantity("seat_score", "1", "First seat's mean score", "points", key=True)
    else:
        yield Quantity("seat_win", "1", "First seat's win share", key=True)


def _quantities(game: GameInfo, bots: list[str]) -> Iterator[Quantity]:
    yield from _of_the_outcome(game)
    for role in game.roles:
        yield Quantity("role_win", role, f"Win share of {role}", "", True, f"{role}'s win share")
    for bot in bots if len(bots) > 1 else ():
        yield Quantity("bot_win", bot, f"Win share of {bot}", "", True, f"{bot}'s win share")
    for measure in (m for m in game.measures if not m.warning and m.name not in game.unused):
        key = measure.key or measure.name in ("rounds", "score")
        per_seat = ", per seat" if measure.table == "seats" else ""
        is_assigned = measure.dealt or measure.name in ("team", "role")
        for label in () if is_assigned else measure.labels:
            yield Quantity(measure.name, label, f"{measure.description}: {label}", key=key)
        if not measure.labels:
            title = (
                f"Points: {measure.description.lower()}" if measure.source else measure.description
            )
            yield Quantity(measure.name, "", title + per_seat, measure.unit, key)
        if measure.out_of:
            yield Quantity(f"{measure.name}_rate", "", f"{measure.description}, as a share")
    if "top_score" not in game.unused:
        yield Quantity("top_score", "", "Highest score at the table", "points")
    for ending in game.endings if len(game.endings) > 1 else ():
        words = f"the share of games that end by “{spaced(ending)}”"
        yield Quantity("end", ending, f"Ending: {spaced(ending)}", "", True, words)
    if game.outcome not in ("cooperative", "payoff"):
        yield Quantity("tie", "", "Shared wins")
    yield Quantity("unfinished", "", "Capped games", key=True)


def in_words(change: Estimate) -> str:
    """Write a change for a sentence, where a share's unit is spelled out."""
    return change.text(POINTS if change.share else "")
