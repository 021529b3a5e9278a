"""What a report says, before it is written in any format."""

from collections.abc import Iterator
from dataclasses import replace

from balance.questions import all_questions
from balance.report.appendix import closing_sections
from balance.report.own_pictures import own_sections
from balance.runs.manifest import Manifest
from balance.runs.store import Store
from balance.sections import DOUBT, Document, Finding, Section
from balance.views import RunView
from balance.words import counted, listed

_MOST_DAMAGED_NAMED = 5


def compose(store: Store, view: RunView, plugin_pictures: str | None = None) -> Document:
    """Pictures are described here, and drawn only when the document is written."""
    manifest = store.manifest
    sections: list[Section] = []
    if view.cells:
        for question in all_questions():
            found = question.sections(store, view)
            sections += [replace(section, question=question.name) for section in found]
        own = own_sections(manifest, view, plugin_pictures)
        sections += [replace(section, question="game") for section in own]
    sections += closing_sections(manifest, view)
    findings = list(_incompleteness(store))
    findings += [replace(f, question=s.question) for s in sections for f in s.findings]
    return Document(
        title=manifest.title,
        subtitle=_subtitle(manifest, store.games),
        ranked=sorted(findings, key=lambda finding: -finding.importance),
        notices=list(dict.fromkeys(text for cell in manifest.cells for text in cell.notices)),
        sections=sections,
    )


def _subtitle(manifest: Manifest, games: int) -> str:
    counts = listed([str(n) for n in sorted({cell.players for cell in manifest.cells})])
    parts = [
        manifest.game.title,
        counted(games, "game"),
        "1 player" if counts == "1" else f"{counts} players",
    ]
    if (variants := len({cell.variant for cell in manifest.own_cells})) > 1:
        parts.append(f"{variants} variants")
    entrants = [bot for q in all_questions() if q.entrants for bot in q.entrants(manifest)]
    return " · ".join([*parts, f"played by {listed(entrants or manifest.line_up)}"])


def _incompleteness(store: Store) -> Iterator[Finding]:
    if not store.is_complete:
        text = f"This run is partial: {store.games:,} of {store.planned_games:,} games are stored."
        if named := store.damaged[:_MOST_DAMAGED_NAMED]:
            if len(store.damaged) > len(named):
                named.append("others")
            text += f" Damaged or missing: {listed(named)}."
        yield Finding(f"{text} The same command plays the rest.", DOUBT + 1, verdict="partial")
