"""A whole report as data: the page to hand over, and its appendix."""

from collections.abc import Sequence
from dataclasses import dataclass

from balance.decision.choosing import Decision
from balance.decision.scorecard import Score
from balance.sections import Example, Finding, Picture, ReportTable, Section

_FEW = 5  # findings that a report shows unfolded


@dataclass(frozen=True)
class GameToRead:
    example: Example
    number: int
    about: str
    command: str


@dataclass(frozen=True)
class Document:
    title: str
    subtitle: str
    ranked: Sequence[Finding]  # by falling importance
    notices: Sequence[str]
    sections: Sequence[Section]
    answer: Sequence[str] = ()  # its sentences
    decision: Decision | None = None
    options: ReportTable | None = None  # the few that matter, against the goals at stake
    skills: Sequence[str] = ()  # a line on each that played
    picture: Picture | None = None  # the picture that goes with the answer
    scorecard: Sequence[Score] = ()  # one for each topic
    games: Sequence[GameToRead] = ()

    @property
    def findings(self) -> list[str]:
        return [finding.text for finding in self.ranked]

    @property
    def warnings(self) -> list[Finding]:
        return [finding for finding in self.ranked if finding.is_warning]

    @property
    def leading(self) -> list[Finding]:
        """The findings that are shown unfolded after the warnings."""
        others = [f for f in self.ranked if not f.is_warning and not f.is_too_wide]
        return others if len(others) <= _FEW + 1 else others[:_FEW]

    @property
    def further(self) -> list[Finding]:
        shown = set(map(id, (*self.warnings, *self.leading)))
        return [
            finding
            for finding in self.ranked
            if id(finding) not in shown and not finding.is_too_wide
        ]

    @property
    def pictures(self) -> list[Picture]:
        blocks = (block for section in self.sections for block in section.blocks)
        return [block for block in (self.picture, *blocks) if isinstance(block, Picture)]

    def game_for(self, finding: Finding) -> int:
        """Return the place of a finding's example among `games`, from 1, or 0 if it has none."""
        places = (n for n, game in enumerate(self.games, 1) if game.example is finding.example)
        return next(places, 0)
