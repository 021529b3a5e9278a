"""The figures that describe a cell as a whole, with their names in words."""

from collections.abc import Iterator
from dataclasses import dataclass

from balance.runs.manifest import GameInfo
from balance.views import CellView, Estimate, Fact

POINTS = "percentage points"

_PHRASES = {
    "rounds": "the mean number of rounds",
    "turns": "the mean number of turns",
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

    @property
    def name(self) -> str:
        """As a target would be written."""
        return f"{self.metric}.{self.of}" if self.of else self.metric

    @property
    def phrase(self) -> str:
        """For the middle of a sentence."""
        return _PHRASES.get(self.name) or f"“{self.title[:1].lower()}{self.title[1:]}”"

    @property
    def axis(self) -> str:
        return self.title if self.unit in self.title.lower() else f"{self.title} ({self.unit})"

    @property
    def sign(self) -> str:
        """After a share."""
        return "" if self.metric == "seat_gap" else "%"

    def level(self, cell: CellView) -> Fact:
        return cell.get(self.metric, self.of)

    def change(self, cell: CellView) -> Fact:
        return cell.get(f"{self.metric}_change", self.of)

    def entry(self, fact: Fact) -> Fact:
        """For a table, whose heading has the unit."""
        return fact.in_unit("pp") if self.metric == "seat_gap" else fact


def quantities(game: GameInfo, bots: list[str]) -> list[Quantity]:
    return list(_quantities(game, bots))


def _of_the_outcome(game: GameInfo) -> Iterator[Quantity]:
    if game.outcome == "cooperative":
        yield Quantity("success", "", "Games won", key=True)
        return
    if game.outcome in ("teams", "dealt teams"):
        for team in next(measure.labels for measure in game.measures if measure.name == "team"):
            yield Quantity("team_win", team, f"Win share of {team}", key=True)
    yield Quantity("seat_gap", "", "Seat gap", POINTS, key=True)
    if game.outcome == "payoff":
        yield Quantity("seat_score", "1", "First seat's mean score", "points", key=True)
    else:
        yield Quantity("seat_win", "1", "First seat's win share", key=True)


def _quantities(game: GameInfo, bots: list[str]) -> Iterator[Quantity]:
    yield from _of_the_outcome(game)
    for role in game.roles:
        yield Quantity("role_win", role, f"Win share of {role}", key=True)
    for bot in bots if len(bots) > 1 else ():
        yield Quantity("bot_win", bot, f"Win share of {bot}", key=True)
    for measure in (measure for measure in game.measures if not measure.warning):
        key = measure.key or measure.name in ("rounds", "score")
        per_seat = ", per seat" if measure.table == "seats" else ""
        for label in measure.labels if measure.table == "games" else ():
            yield Quantity(measure.name, label, f"{measure.description}: {label}", key=key)
        if not measure.labels:
            title = (
                f"Points: {measure.description.lower()}" if measure.source else measure.description
            )
            yield Quantity(measure.name, "", title + per_seat, measure.unit, key)
        if measure.out_of:
            yield Quantity(f"{measure.name}_rate", "", f"{measure.description}, as a share")
    yield Quantity("top_score", "", "Highest score at the table", "points")
    for ending in game.endings if len(game.endings) > 1 else ():
        yield Quantity("end", ending, f"Ending: {ending}", key=True)
    if game.outcome not in ("cooperative", "payoff"):
        yield Quantity("tie", "", "Shared wins")
    yield Quantity("unfinished", "", "Capped games", key=True)


def in_words(change: Estimate) -> str:
    """A change for a sentence, where a share's unit is spelled out."""
    return change.text(POINTS if change.share else "")
