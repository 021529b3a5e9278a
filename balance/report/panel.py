"""The headlines with other kinds of player: a mark on each, and a section that shows them all."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from balance.analysis.claims import check_claims, comparisons
from balance.charts import Axis, Chart, Dots, Point, Series
from balance.charts.colors import Tone
from balance.charts.common import (
    format_of,
)
from balance.experiments.other_players import MISTAKES
from balance.sections import (
    PANEL_MARKS,
    Block,
    Entry,
    Finding,
    Grade,
    Kind,
    PanelCheck,
    Picture,
    ReportTable,
    Section,
)
from balance.views import RunView, span_of
from balance.words import capital, few_of, round_percent, sentence

_MOST_DRAWN = 2
_ADVICE = "Change nothing yet, but watch for this in playtests."


def panel_checks(headlines: Sequence[Finding], view: RunView) -> dict[str, PanelCheck]:
    """Check the headlines with other kinds of player, and return the checks by finding's text."""
    among = comparisons((claim for f in headlines for claim in f.claims), view.panel)
    checks = {
        finding.text: check_claims(finding.claims, view.panel, among) for finding in headlines
    }
    return {text: check for text, check in checks.items() if check}


def marked(finding: Finding, checks: Mapping[str, PanelCheck]) -> Finding:
    """What is fine only for some players is undecided. What only some never do is no warning."""
    check = checks.get(finding.text, finding.panel)
    finding = replace(finding, panel=check)
    if check and check.against and check.claim.is_graded:
        if finding.is_minor_warning:
            grade: Grade = "undecided" if finding.grade else ""
            return replace(
                finding,
                is_warning=False,
                importance=Kind.DESCRIPTION,
                size=0,
                grade=grade,
                advice="",
            )
        if finding.grade == "fine":
            return replace(finding, grade="undecided", advice=_ADVICE)
    return finding


def panel_section(headlines: Sequence[Finding], view: RunView) -> Iterator[Section]:
    found = (finding.panel for finding in headlines if finding.panel)
    played = (check for check in found if check.figures.keys() <= view.panel.keys())
    checks = list({_title(check, view): check for check in played}.values())
    if not checks:
        return
    drawn = sorted(checks, key=lambda check: not check.against)[:_MOST_DRAWN]
    caption = "Each kind of player's figure, with its 95% interval. Orange contradicts the finding."
    rows = [
        [_title(c, view), PANEL_MARKS[c.status], c.claim.fact, span_of(c.figures.values())]
        for c in checks
    ]
    blocks: list[Block] = [
        _introduction(view),
        Picture("panel", caption, _chart(drawn, view)),
        ReportTable(
            ["Figure", "The finding", f"With {next(iter(view.panel))}", "With all kinds"], rows, 2
        ),
        _every_figure(checks, view),
    ]
    findings = [
        Finding(
            sentence(f"{_title(c, view)} {_how(c)}"),
            Kind.DEPENDS_ON_PLAYERS,
            list(c.figures.values()),
            "depends",
        )
        for c in checks
        if c.against
    ]
    yield Section("With other players", blocks, findings, "panel")


def _how(check: PanelCheck) -> str:
    own, first = next(iter(check.figures)), check.against[0]
    meaning = f" ({check.claim.otherwise})" if check.claim.otherwise else ""
    figures = f"{check.claim.fact} with {own}, but {check.figures[first]} with {first}"
    return f"depends on who plays{meaning}: it is {figures}"


def _title(check: PanelCheck, view: RunView) -> str:
    fact = check.claim.fact
    cell = view.cell(fact.variant, fact.players) or view.main
    rules = "" if cell is view.baseline_of(cell) else f" with {cell.label}"
    return capital(
        f"{view.at_count(cell)}{'the change in ' if fact.change else ''}{check.claim.label}{rules}"
    )


def _introduction(view: RunView) -> str:
    others = {name: kind.cells for name, kind in list(view.panel.items())[1:]}
    games = sorted(cell.games for cells in others.values() for cell in cells)
    span = f"{games[0]:,}" if games[0] == games[-1] else f"{games[0]:,} to {games[-1]:,}"
    text = "Each kind of player played the headlines' cells again, at a table of its own, "
    text += f"in {span} games each."
    if any(name.endswith(" with mistakes") for name in others):
        text += f" The one with mistakes makes {round_percent(MISTAKES)} of its moves at random."
    most = max(map(len, others.values()))
    if absent := [name for name, cells in others.items() if len(cells) < most]:
        text += " A learned bot plays only rules that it was trained on, "
        text += f"so some cells lack {few_of(absent)}."
    return f"{text} With --panel-games they play more."


def _every_figure(checks: Sequence[PanelCheck], view: RunView) -> ReportTable:
    rows: list[list[Entry]] = [
        [_title(check, view) if name == next(iter(check.figures)) else "", name, figure]
        for check in checks
        for name, figure in check.figures.items()
    ]
    return ReportTable(["Figure", "Kind of player", "Estimate"], rows, 2, "Every figure")


def _chart(checks: Sequence[PanelCheck], view: RunView) -> Chart:
    kinds = [name for name in view.panel if any(name in check.figures for check in checks)]
    panels = []
    for check in checks:
        points = [
            Point.of(kinds.index(name), fact, tone=Tone.LOW if name in check.against else None)
            for name, fact in check.figures.items()
        ]
        own, title = check.claim.fact, _title(check, view)
        values = Axis(format=format_of(own, own.is_in_points), line=own.estimate)
        panels.append(Dots([Series(points)], Axis(names=kinds), values, title, in_rows=True))
    return Chart(panels, same_scale=False)
