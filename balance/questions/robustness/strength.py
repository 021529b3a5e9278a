"""How strong each other bot is. One that hardly ever wins casts no doubt on a finding."""

from dataclasses import dataclass

from balance.questions.robustness.cells import SELF_PLAY, STRENGTH
from balance.views import CellView, Fact, RunView

_HARDLY_EVER = 0.1  # of a fair share


@dataclass(frozen=True)
class Strength:
    cell: CellView
    bot: str
    wins: Fact
    fair: float

    @property
    def hardly_wins(self) -> bool:
        return self.wins.high < _HARDLY_EVER * self.fair


def strengths(view: RunView) -> list[Strength]:
    """Measure each bot alone among the study's.

    Where the seats win together, a table of that bot is held against a table of the study's.
    """
    if view.main.outcome == "cooperative":
        return [
            Strength(cell, table.purpose.bots[0], table.get("success"), cell.fair)
            for cell, tables in view.with_added(SELF_PLAY)
            for table in tables
            if table.bots != cell.bots
        ]
    return [
        Strength(cell, bot := match.purpose.bots[0], match.get("bot_win", bot), match.fair)
        for cell, matches in view.with_added(STRENGTH)
        for match in matches
    ]
