"""What a report is made of: findings, tables and pictures, as data that any format can show."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass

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
    brief: str = ""  # the same as a short, rounded clause, if its question opens the report
    subject: str = ""  # the start of its brief, which is said once if the next one shares it
    is_warning: bool = False
    picture: str = ""  # the name of the picture that shows it
    example: Example | None = None

    @property
    def rank(self) -> tuple[float, float]:
        """The key that sorts the most important finding first."""
        return -self.importance, -self.size

    @property
    def is_too_wide(self) -> bool:
        """Whether its main figure is too uncertain to be worth a reader's time."""
        return bool(self.facts) and self.facts[0].is_too_wide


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
    findings: Sequence[Finding] = ()  # they join those at the top of the appendix
    question: str = ""  # the question that made it; the report fills this in
