"""The section on targets, and the short summary that `balance check` writes."""

from collections.abc import Iterator, Sequence
from functools import partial

from matplotlib.figure import Figure

from balance import drawing
from balance.analysis.verdicts import Verdict, caveat
from balance.questions.targets.analysis import Judged, judged, overall, ranking
from balance.runs.manifest import Manifest
from balance.runs.store import Store
from balance.sections import VERDICT, Block, Document, Finding, Picture, ReportTable, Section
from balance.views import Fact, RunView
from balance.words import counted, listed, sentence, some_of

_SHADES = {"met": drawing.GREEN, "missed": drawing.RED, "undecided": drawing.MUTED}
_MARKS = {"met": "o", "missed": "X", "undecided": "D"}
_ACROSS = 3
_MOST_CELLS_DRAWN = 36
_MOST_TARGETS_DRAWN = 12
_MOST_ROWS_SHOWN = 20


def sections(store: Store, view: RunView) -> Iterator[Section]:
    manifest = store.manifest
    if not manifest.targets:
        return
    verdicts = judged(manifest, view)
    standings = ranking(verdicts)
    names = list(dict.fromkeys(verdict.name for _, verdict in verdicts))[:_MOST_TARGETS_DRAWN]
    order = {standing.variant: rank for rank, standing in enumerate(standings)}
    cells = sorted(view.cells, key=lambda cell: order.get(cell.variant, 0))[:_MOST_CELLS_DRAWN]
    rows = {cell.number: f"{cell.variant}, {counted(cell.players, 'player')}" for cell in cells}
    blocks: list[Block] = []
    for first in range(0, len(names), _ACROSS):
        draw = partial(_draw, verdicts=verdicts, rows=rows, names=names[first : first + _ACROSS])
        caption = (
            "Each target's limits in green. A dot is met, a cross missed, a diamond undecided."
        )
        blocks.append(
            Picture(f"targets-{first // _ACROSS + 1}", caption, draw, 1.1 + 0.34 * len(rows))
        )
    if len(standings) > 1:
        ranked = [
            [
                str(1 + sum(other.order < s.order for other in standings)),
                s.variant,
                *map(str, (s.met, s.undecided, s.missed)),
                f"{s.shortfall:.0%}",
            ]
            for s in standings
        ]
        blocks += [
            "Variants are ranked by targets missed, then undecided, then by how far their "
            "estimates lie beyond the limits in all. The best of many looks better than it is, so "
            "confirm it with another seed.",
            ReportTable(
                ["Rank", "Variant", "Met", "Undecided", "Missed", "Beyond limits"], ranked, 2
            ),
        ]
    blocks.append(verdicts_table(verdicts, folded=len(verdicts) > _MOST_ROWS_SHOWN))
    yield Section("Targets", blocks, [] if manifest.tuning else list(_findings(verdicts)))


def check_document(manifest: Manifest, verdicts: Sequence[Judged]) -> Document:
    headline = {"met": "passed", "missed": "failed", "undecided": "is undecided"}[overall(verdicts)]
    about = f"{manifest.game.title} · played by {listed(manifest.line_up)} · seed {manifest.seed}"
    usual = "The study has no targets, so the usual tolerance is checked."
    notices = [] if manifest.targets else [usual]
    text = f"The check {headline}: {tally_of(verdicts)}."
    findings = [Finding(text, VERDICT, _facts(verdicts), overall(verdicts))]
    return Document(
        manifest.title, about, findings, notices, [Section("Verdicts", [verdicts_table(verdicts)])]
    )


def verdicts_table(verdicts: Sequence[Judged], folded: bool = False) -> ReportTable:
    """The missed ones first."""
    urgency = {"missed": 0, "undecided": 1, "met": 2}
    rows = [
        [
            verdict.outcome,
            verdict.name,
            cell.variant,
            str(cell.players),
            _limits(verdict),
            verdict.estimate,
            "; ".join(filter(None, (verdict.outlook, caveat(verdict, cell), cell.capped_note))),
        ]
        for cell, verdict in sorted(verdicts, key=lambda pair: urgency[pair[1].outcome])
    ]
    columns = ["Verdict", "Target", "Variant", "Players", "Limits", "Estimate", "Remark"]
    return ReportTable(columns, rows, len(columns), "Every verdict" if folded else "")


def tally_of(verdicts: Sequence[Judged]) -> str:
    outcomes = [verdict.outcome for _, verdict in verdicts]
    counts = [f"{outcomes.count(o)} {o}" for o in ("met", "missed", "undecided") if o in outcomes]
    return listed(counts) or "no verdict"


def _facts(verdicts: Sequence[Judged]) -> list[Fact]:
    return [verdict.estimate for _, verdict in verdicts]


def _limits(verdict: Verdict) -> str:
    low, high = (
        None if limit is None else f"{100 * limit:g}%" if verdict.estimate.share else f"{limit:g}"
        for limit in (verdict.target.min, verdict.target.max)
    )
    return f"{low} to {high}" if low and high else f"at least {low}" if low else f"at most {high}"


def _findings(verdicts: Sequence[Judged]) -> Iterator[Finding]:
    standings = ranking(verdicts)
    if len(standings) > 1:
        best = standings[0]
        own = [pair for pair in verdicts if pair[0].variant == best.variant]
        perfect = [s for s in standings if not s.missed and not s.undecided]
        text = f"The best variant against the targets is {best.variant}, with {tally_of(own)}."
        if not perfect:
            text += " No variant is shown to meet them all."
        elif len(perfect) == len(standings):
            text = f"All {len(standings)} variants meet every target."
        elif len(perfect) > 1:
            names = some_of([standing.variant for standing in perfect], "variants")
            text = f"Every target is met in {names}, of {len(standings)} in all."
        yield Finding(text, VERDICT + 9, _facts(own), overall(own))
    elif overall(verdicts) == "met":
        yield Finding("Every target is met.", VERDICT + 9, _facts(verdicts), "met")
    elif verdicts:
        cell, worst = next(pair for pair in verdicts if pair[1].outcome == overall(verdicts))
        text = (
            f"{cell.with_players} {worst.name} is {worst.outcome} at {worst.estimate}, against "
            f"{_limits(worst)}{cell.aside}"
        )
        text = f"Targets: {tally_of(verdicts)}. {sentence(text)}"
        yield Finding(text, VERDICT + 9, [worst.estimate], worst.outcome)


def _draw(
    figure: Figure, verdicts: Sequence[Judged], rows: dict[int, str], names: Sequence[str]
) -> None:
    row = figure.subplots(1, len(names), squeeze=False, sharey=True)[0]
    for axes, name in zip(row, names, strict=True):
        own = [(c, v) for c, v in verdicts if v.name == name and c.number in rows]
        for cell, verdict in own:
            axes.errorbar(
                verdict.estimate.estimate,
                list(rows).index(cell.number),
                xerr=drawing.whiskers([verdict.estimate]),
                fmt=_MARKS[verdict.outcome],
                color=_SHADES[verdict.outcome],
            )
        axes.set_title(drawing.label(name, 20))
        if own:
            target = own[0][1].target
            for limit in (limit for limit in (target.min, target.max) if limit is not None):
                axes.axvline(limit, color=drawing.GREEN, linewidth=1)
            axes.margins(x=0.12)
            left, right = axes.get_xlim()
            span = (
                left if target.min is None else target.min,
                right if target.max is None else target.max,
            )
            axes.axvspan(*span, color=drawing.GREEN, alpha=0.12, linewidth=0)
            axes.set_xlim(left, right)
            axes.locator_params("x", nbins=3)
            if own[0][1].estimate.share:
                drawing.as_percent(axes.xaxis)
    row[0].set_yticks(range(len(rows)), [drawing.label(name, 30) for name in rows.values()], size=9)
    row[0].set_ylim(len(rows) - 0.5, -0.5)
