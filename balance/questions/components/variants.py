"""The section on a table's components in the study's variants."""

from collections.abc import Iterator

from balance.analysis.components import ComponentSet, component_sets
from balance.questions.components.findings import verdict_findings
from balance.questions.components.pictures import ranking_picture
from balance.runs.manifest import Manifest
from balance.sections import Block, Entry, ReportTable, Section
from balance.views import RunView
from balance.words import NO_VALUE, few_of

_MOST_TOLD = 3  # variants
_MOST_ROWS_SHOWN = 16


def in_variants(
    manifest: Manifest, view: RunView, usual: ComponentSet, picture: str
) -> Iterator[Section]:
    """Show the variants in which the table was measured, and name what is off only there."""
    if manifest.is_random_play or not view.variants:
        return
    sets = {
        cell.number: found
        for cell in view.cells
        for found in component_sets(manifest, cell)
        if found.table.table == usual.table.table and len(found.judged) > 1
    }
    varied = [sets[cell.number] for cell in view.variants if cell.number in sets]
    if not varied:
        return

    def newly_off(found: ComponentSet) -> float:
        """Return the largest edge among the components that the baseline does not have off."""
        before = sets.get(view.baseline_of(found.cell).number)
        known = _off(before) if before else {}
        return max((edge for key, edge in _off(found).items() if key not in known), default=0)

    told = sorted(filter(newly_off, varied), key=newly_off, reverse=True)[:_MOST_TOLD]
    rows = [_row(view, found) for found in sets.values()]
    columns = ["Rules", "Too strong", "Too weak", "Strongest", "Effect", "Weakest", "Effect"]
    folded = "Every variant" if len(rows) > _MOST_ROWS_SHOWN else ""
    blocks: list[Block] = [ranking_picture(picture, found) for found in told[:1]]
    blocks.append(ReportTable(columns, rows, 4, folded))
    findings = [
        finding
        for found in told
        for finding in verdict_findings(manifest, found, picture if found is told[0] else "")
    ]
    yield Section(f"Components: {usual.title} in the variants", blocks, findings)


def _off(found: ComponentSet) -> dict[tuple[str, str], float]:
    """Return how far from typical each component outside the tolerance is, by name and side."""
    outside = (*found.called("too strong"), *found.called("too weak"))
    return {(c.name, c.verdict): abs(c.effect.estimate - found.typical) for c in outside}


def _row(view: RunView, found: ComponentSet) -> list[Entry]:
    strong, weak = (
        few_of([component.name for component in some], 3) or NO_VALUE
        for some in (found.called("too strong"), found.called("too weak")[::-1])
    )
    best, worst = found.judged[0], found.judged[-1]
    return [
        view.name_of(found.cell),
        strong,
        weak,
        best.name,
        best.effect,
        worst.name,
        worst.effect,
    ]
