"""Which skill chooses most like the people of a log that `balance play` wrote."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from balance.stats.intervals import Ratios, change, interval
from balance.study.playtests import Likeness
from balance.study.skills import CASUAL, EXPERT, MISTAKES, REGULAR
from balance.words import counted, round_percent, with_interval


@dataclass(frozen=True)
class Figure:
    estimate: float
    low: float
    high: float

    def text(self, unit: str = "%") -> str:
        return with_interval(100 * self.estimate, 100 * self.low, 100 * self.high, unit)


@dataclass(frozen=True)
class Nearest:
    """The likeness of the people's choices to each skill's, over the games of a log.

    Casual and regular players like the same moves, so only the share of slips tells them apart.
    """

    games: int
    choices: int
    regular: Figure
    slips: Figure
    expert: Figure | None
    lead: Figure | None  # of the expert's likeness over the regular bot's

    @property
    def skills(self) -> list[str]:
        """The skills that may be the nearest. It is empty if none is surely nearer than chance."""
        if not (self.regular.low > 0 or (self.expert and self.expert.low > 0)):
            return []
        if self.lead and self.lead.low > 0:
            return [EXPERT]
        possible = {
            CASUAL: self.slips.high >= MISTAKES / 2,
            REGULAR: self.slips.low <= MISTAKES / 2,
            EXPERT: self.lead is not None and self.lead.high >= 0,
        }
        return [skill for skill, is_possible in possible.items() if is_possible]

    def __str__(self) -> str:
        start = f"In {counted(self.choices, 'choice')} of {counted(self.games, 'game')}"
        if self.games < 2:
            return f"{start}, no skill can be named yet. That takes at least two games."
        skills = " or ".join(self.skills)
        verdict = f"these people choose most like {skills} players"
        if not self.skills:
            verdict = "no skill is surely more like these people than chance is"
        elif len(self.skills) > 1:
            verdict = f"it is undecided which skill chooses most like these people: {skills}"
        likeness = f"{self.regular.text()} to the regular bot's, and no expert was at hand"
        if self.expert and self.lead:
            likeness = (
                f"{self.regular.text()} to the regular bot's and {self.expert.text()} to the "
                f"expert's, whose lead is {self.lead.text('')} percentage points"
            )
        return (
            f"{start}, {verdict}. "
            f"Their choices have a likeness of {likeness}. Random moves would get 0%. They stray "
            f"from the regular bot as if {self.slips.text()} of their moves were random, and a "
            f"casual player's are {round_percent(MISTAKES)}."
        )


def nearest_skill(games: Sequence[Likeness]) -> Nearest | None:
    """Weigh each game by its choices. If some games had an expert, only those count."""
    games = [game for game in games if game.like_expert is not None] or games
    if not games:
        return None
    counts = np.array([[game.choices_judged] for game in games])

    def ratios(name: str, share: bool = False) -> Ratios:
        means = np.array([[getattr(game, name)] for game in games], float)
        deals = counts.sum() if share else len(games)  # without any slip, each choice is a trial
        return Ratios([""], means * counts, counts, deals, share, limits=(-1, 1))

    def figure(values: Ratios) -> Figure:
        return Figure(*(float(one[0]) for one in (values.estimate, *interval(values))))

    regular, expert, lead = ratios("like_regular"), None, None
    if games[0].like_expert is not None:
        expert = figure(ratios("like_expert"))
        lead = Figure(*(float(one[0]) for one in change(ratios("like_expert"), regular)))
    slips = figure(ratios("slip_rate", share=True))
    return Nearest(len(games), int(counts.sum()), figure(regular), slips, expert, lead)
