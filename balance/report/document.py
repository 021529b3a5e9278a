"""What a report says, before it is written in any format."""

from collections.abc import Iterator, Sequence
from importlib import import_module

from matplotlib.figure import Figure

from balance.analysis.findings import baseline_findings
from balance.exhibits import DOUBT, Document, Finding, Picture, RunView, Section
from balance.games import find_game, is_game
from balance.report.ablation import ablation_sections
from balance.report.appendix import closing_sections
from balance.report.baseline import baseline_sections
from balance.report.drama import drama_sections
from balance.report.luck import luck_sections
from balance.report.robustness import robustness_sections
from balance.report.targets import targets_section
from balance.report.tournament import tournament_sections
from balance.report.tuning import tuning_sections
from balance.report.variants import variants_section
from balance.runs.manifest import Manifest
from balance.runs.store import Store
from balance.words import counted, listed

_MOST_DAMAGED_NAMED = 5


def compose(store: Store, view: RunView) -> Document:
    """Pictures are described here, and drawn only when the document is written."""
    manifest = store.manifest
    findings = list(_incompleteness(store))
    sections: list[Section] = []
    if view.cells:
        findings += baseline_findings(manifest, view)
        sections += tuning_sections(manifest, view)
        sections += tournament_sections(view)
        sections += ablation_sections(manifest, view)
        sections += luck_sections(store, view)
        sections += [targets_section(manifest, view)] if manifest.targets else []
        sections += [variants_section(manifest, view)] if view.variants else []
        sections += robustness_sections(manifest, view)
        sections += baseline_sections(manifest, view)
        sections += drama_sections(view, asked=manifest.verb == "drama")
        sections += _own_sections(manifest, view)
    sections += closing_sections(manifest, view)
    findings += [finding for section in sections for finding in section.findings]
    counts = listed([str(n) for n in sorted({cell.players for cell in manifest.cells})])
    variants = len({cell.variant for cell in manifest.own_cells})
    matches = (cell.role for cell in manifest.cells if cell.role and cell.role.kind == "pair")
    entrants = list(dict.fromkeys(bot for role in matches for bot in role.bots))
    facts = [manifest.game.title, counted(store.games, "game"), f"{counts} players"]
    facts += [f"{variants} variants"] * (variants > 1) + [
        f"played by {listed(entrants or manifest.line_up)}"
    ]
    return Document(
        title=manifest.title,
        subtitle=" · ".join(facts),
        findings=[finding.text for finding in sorted(findings, key=lambda f: -f.importance)],
        notices=list(dict.fromkeys(text for cell in manifest.cells for text in cell.notices)),
        sections=sections,
    )


def _incompleteness(store: Store) -> Iterator[Finding]:
    if not store.is_complete:
        text = f"This run is partial: {store.games:,} of {store.planned_games:,} games are stored."
        if store.damaged:
            more = ["others"] * (len(store.damaged) > _MOST_DAMAGED_NAMED)
            text += f" Damaged or missing: {listed(store.damaged[:_MOST_DAMAGED_NAMED] + more)}."
        yield Finding(f"{text} The same command plays the rest.", DOUBT + 1)


def _own_sections(manifest: Manifest, view: RunView) -> Sequence[Section]:
    """Only a built-in game's module is ever imported, whatever the manifest says."""
    owner = manifest.game.pictures_of
    module = find_game(owner).pictures if owner and is_game(owner) else None
    if not module:
        return []
    if owner == manifest.game.name and not manifest.plugins:
        return list(import_module(module).sections(view))
    try:  # a changed copy of the game may no longer record what the pictures need
        sections = list(import_module(module).sections(view))
        for block in (b for section in sections for b in section.blocks if isinstance(b, Picture)):
            block.draw(Figure())
    except (LookupError, ValueError, TypeError):
        text = f"The pictures of {owner} do not fit what this plugin records, and are left out."
        return [Section("The game's own pictures", [text])]
    return sections
