"""What a report is made of: findings, tables and pictures, as data that any format can show."""

import math
from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Literal

from balance.charts import Picture as Picture
from balance.sections.kinds import DETAIL as DETAIL
from balance.sections.kinds import DOUBT as DOUBT
from balance.sections.kinds import EFFECT as EFFECT
from balance.sections.kinds import LEAD as LEAD
from balance.sections.kinds import OVERVIEW as OVERVIEW
from balance.sections.kinds import VERDICT as VERDICT
from balance.sections.kinds import WARNING as WARNING
from balance.sections.kinds import Kind as Kind
from balance.views import CellView, Estimate, Fact

_NEAR_SHARE, _NEAR_MEAN = 0.10, 0.15  # how far off a figure is still about the same
_GOOD_PART = 1 / 3

TOPICS = ("Fair seats", "Difficulty", "Length", "Endings", "Roles", "Components", "Suspense")
SEATS, DIFFICULTY, LENGTH, ENDINGS, ROLES, COMPONENTS, SUSPENSE = TOPICS

Grade = Literal["", "fine", "not tested", "undecided", "a problem"]
GRADES: dict[str, Grade] = {"met": "fine", "undecided": "undecided", "missed": "a problem"}
PanelStatus = Literal["holds", "undecided", "depends"]
PANEL_MARKS = {
    "holds": "holds for all",
    "undecided": "not contradicted",
    "depends": "depends on the players",
}


@dataclass(frozen=True)
class Claim:
    """What a finding says, in a form that other players can test: its figure is in this range."""

    fact: Fact
    label: str  # names the figure, as in "the seat gap"
    low: float = -math.inf
    high: float = math.inf
    is_graded: bool = True  # whether the finding's grade rests on it
    otherwise: str = ""  # what it means if it fails, as in "the favoured seat changes"
    is_singled_out: bool = False  # picked from many, so it needs the simultaneous interval

    @classmethod
    def about(cls, fact: Fact, label: str) -> "Claim":
        """Claim that the figure stays near its estimate."""
        room = _NEAR_SHARE if fact.share else _NEAR_MEAN * abs(fact.estimate)
        return cls(fact, label, fact.low - room, fact.high + room, is_graded=False)

    @classmethod
    def effect(cls, fact: Fact, label: str, line: float = 0) -> "Claim":
        """Claim that the figure stays beyond the line, by at least a third of its sure distance."""
        if fact.estimate > line:
            return cls(fact, label, low=line + _GOOD_PART * max(0, fact.low - line))
        return cls(fact, label, high=line + _GOOD_PART * min(0, fact.high - line))


@dataclass(frozen=True)
class PanelCheck:
    """How a finding fares with other kinds of player."""

    status: PanelStatus
    claim: Claim  # the claim that decides the status
    figures: dict[str, Fact]  # of that claim, by kind of player; the study's own comes first
    against: Sequence[str]  # the kinds that surely contradict it, the farthest first
    text: str  # to follow "This", as in "holds for all nine kinds of player: …"
    brief: str  # the same with one other kind at most


@dataclass(frozen=True)
class Example:
    """Which of a cell's games shows a finding, as `replay --pick` and `--where` would say it."""

    cell: CellView
    label: str
    pick: str = ""
    where: str = ""


@dataclass(frozen=True)
class Finding:
    """A statement about a run. Every figure in its text is written from one of its facts."""

    text: str
    importance: float = Kind.PLAIN_DETAIL  # its `Kind`; a plugin may give any number
    facts: Sequence[Fact] = ()  # the fact that it is mainly about comes first
    verdict: str = ""  # a word or two for programs, such as "missed"
    cell: CellView | None = None  # the cell that it is about, where no fact says so
    question: str = ""  # the question that found it; the report fills this in
    _: KW_ONLY
    size: float = 0  # among findings of one kind, the larger comes first
    brief: str = ""  # the same as a short, rounded clause, for the opening and the scorecard
    subject: str = ""  # the start of its brief, which is said once if the next one shares it
    advice: str = ""  # a sentence on what to do, for the opening
    topic: str = ""  # its row of the scorecard
    grade: Grade = ""
    is_warning: bool = False
    claims: Sequence[Claim] = ()
    picture: str = ""  # the name of the picture that shows it
    example: Example | None = None
    panel: PanelCheck | None = None  # the report fills this in

    @property
    def rank(self) -> tuple[float, float]:
        """The key that sorts the most important finding first."""
        return -self.importance, -self.size

    @property
    def is_too_wide(self) -> bool:
        """Whether its main figure is too uncertain to be worth a reader's time."""
        return bool(self.facts) and self.facts[0].is_too_wide

    @property
    def is_minor_warning(self) -> bool:
        """Whether this is a warning that leaves the other figures their meaning."""
        return self.is_warning and self.importance < LEAD

    @property
    def panel_note(self) -> str:
        return f"This {self.panel.text}." if self.panel else ""


Entry = object  # a table's entry: words, a count as an int, or a Fact


@dataclass(frozen=True)
class ReportTable:
    columns: Sequence[str]
    rows: Sequence[Sequence[Entry]]
    text_columns: int = 1  # the first so many columns are aligned left, and the rest right
    folded: str = ""  # a label behind which the page hides it until asked

    @property
    def text_rows(self) -> list[list[str]]:
        return [[_as_text(entry) for entry in row] for row in self.rows]


def _as_text(entry: Entry) -> str:
    if isinstance(entry, Estimate) and entry.is_too_wide:
        return "too few games"
    return f"{entry:,}" if isinstance(entry, int) else str(entry)


@dataclass(frozen=True)
class Bullets:
    items: Sequence[str]


@dataclass(frozen=True)
class Command:
    text: str


Block = str | Picture | ReportTable | Bullets | Command


@dataclass(frozen=True)
class Section:
    title: str
    blocks: Sequence[Block]
    findings: Sequence[Finding] = ()  # they join those at the top of the report
    question: str = ""  # the question that made it; the report fills this in
