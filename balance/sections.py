"""What a report is made of: findings, tables and pictures, as data that any format can show."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from balance.views import CellView, Fact

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_FEW = 6  # findings that a report opens with

# How much a finding matters. Findings are shown in falling order.
DOUBT, VERDICT, EFFECT, OVERVIEW, DETAIL = 100, 80, 60, 40, 20


@dataclass(frozen=True)
class Finding:
    """A statement about a run. Every figure in its text is written from one of its facts."""

    text: str
    importance: float = DETAIL
    facts: Sequence[Fact] = ()  # the one that it is mainly about comes first
    verdict: str = ""  # a word or two for programs, such as "missed"
    cell: CellView | None = None  # that it is about, where no fact says so
    question: str = ""  # the name of the one that found it; the report fills this in


@dataclass(frozen=True)
class Picture:
    name: str  # of its file: the program's own word, never a user's text
    caption: str
    draw: Callable[["Figure"], None]
    height: float = 3.0  # inches


Entry = object  # of a table: words, a count as an int, or a Fact


@dataclass(frozen=True)
class ReportTable:
    columns: Sequence[str]
    rows: Sequence[Sequence[Entry]]
    text_columns: int = 1  # so many are set left, and the rest right
    folded: str = ""  # a label behind which the page hides it until asked

    @property
    def text_rows(self) -> list[list[str]]:
        return [[f"{e:,}" if isinstance(e, int) else str(e) for e in row] for row in self.rows]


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
    question: str = ""  # as in a finding


@dataclass(frozen=True)
class Document:
    title: str
    subtitle: str
    ranked: Sequence[Finding]  # by falling importance
    notices: Sequence[str]
    sections: Sequence[Section]

    @property
    def findings(self) -> list[str]:
        return [finding.text for finding in self.ranked]

    @property
    def main_findings(self) -> Sequence[str]:
        return self.findings if len(self.ranked) <= _FEW + 1 else self.findings[:_FEW]

    @property
    def further_findings(self) -> Sequence[str]:
        return self.findings[len(self.main_findings) :]
