"""What a report says, before it is written in any format."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from balance.questions import all_questions
from balance.report.appendix import closing_sections
from balance.report.examples import games_to_read
from balance.report.focus import led_by_the_focus
from balance.report.opening import answer_of, leads_of, scorecard_of
from balance.report.own_pictures import own_sections
from balance.report.panel import marked, panel_checks, panel_section
from balance.runs.manifest import Manifest
from balance.runs.store import Store
from balance.sections import Document, Finding, Kind, Picture, Section
from balance.views import RunView
from balance.words import counted, listed, sentence

_MOST_DAMAGED_NAMED = 5


def compose(store: Store, view: RunView, plugin_pictures: str | None = None) -> Document:
    """Pictures are described here, and drawn only when the document is written."""
    manifest, sections = store.manifest, _asked_sections(store, view)
    if view.cells:
        own = own_sections(manifest, view, plugin_pictures)
        sections += [replace(section, question="game") for section in own]
    found = _findings(store, sections)
    checks = panel_checks(_headlines(_ranked(manifest, view, found)), view)
    # The marks can change which finding leads for the focus, and the focus can add findings.
    ranked = _ranked(manifest, view, [marked(finding, checks) for finding in found])
    ranked = [finding if finding.panel else marked(finding, checks) for finding in ranked]
    for section in panel_section(ranked, view):
        sections.insert(0, section)
        ranked += [replace(finding, question=section.question) for finding in section.findings]
    ranked.sort(key=lambda finding: finding.rank)
    picture, sections = _first_picture(leads_of(ranked), sections)
    notices = [text for cell in manifest.cells for text in cell.notices]
    notices += manifest.playtests.notices if manifest.playtests else []
    document = Document(
        title=manifest.title,
        subtitle=_subtitle(manifest, store.games),
        ranked=ranked,
        notices=list(dict.fromkeys(notices)),
        sections=[*(s for s in sections if s.blocks), *closing_sections(manifest, view)],
        answer=answer_of(manifest, view, ranked),
        picture=picture,
        scorecard=scorecard_of(ranked),
    )
    shown = [*document.warnings, *document.leading, *document.scorecard, *document.further]
    return replace(document, games=games_to_read(store, shown))


def headlines(store: Store, view: RunView) -> list[Finding]:
    """The findings that the panel is to check, the most important first."""
    return _headlines(_ranked(store.manifest, view, _findings(store, _asked_sections(store, view))))


def _headlines(ranked: Sequence[Finding]) -> list[Finding]:
    opening = Document("", "", ranked, [], [])
    shown = [*leads_of(ranked), *opening.leading, *scorecard_of(ranked), *opening.warnings]
    shown += [finding for finding in ranked if finding.topic]
    return list({finding.text: finding for finding in shown if finding.claims}.values())


def _asked_sections(store: Store, view: RunView) -> list[Section]:
    return [
        replace(section, question=question.name)
        for question in (all_questions() if view.cells else ())
        for section in question.sections(store, view)
    ]


def _findings(store: Store, sections: Sequence[Section]) -> list[Finding]:
    found = (
        replace(f, question=section.question) for section in sections for f in section.findings
    )
    return [*_incompleteness(store), *found]


def _ranked(manifest: Manifest, view: RunView, findings: Sequence[Finding]) -> list[Finding]:
    led = led_by_the_focus(manifest, view, findings) if view.cells else findings
    return sorted(led, key=lambda finding: finding.rank)


def _first_picture(
    leads: Sequence[Finding], sections: Sequence[Section]
) -> tuple[Picture | None, list[Section]]:
    """The one that shows the answer, and the sections without it."""
    pictures = {b.name: b for s in sections for b in s.blocks if isinstance(b, Picture)}
    wanted = [*(finding.picture for finding in leads), "sweep-1", "changes-1", "seats", *pictures]
    first = next((pictures[name] for name in wanted if name in pictures), None)
    return first, [replace(s, blocks=[b for b in s.blocks if b is not first]) for s in sections]


def _subtitle(manifest: Manifest, games: int) -> str:
    counts = listed([str(n) for n in sorted({cell.players for cell in manifest.cells})])
    parts = [
        manifest.game.title,
        counted(games, "game"),
        "1 player" if counts == "1" else f"{counts} players",
    ]
    if variants := len({cell.variant for cell in manifest.own_cells}) - 1:
        parts.append(f"the present rules and {counted(variants, 'variant')}")
    entrants = [bot for q in all_questions() if q.entrants for bot in q.entrants(manifest)]
    return " · ".join([*parts, f"played by {listed(entrants or manifest.line_up)}"])


def _incompleteness(store: Store) -> Iterator[Finding]:
    if not store.is_complete:
        brief = f"this run is partial: {store.games:,} of {store.planned_games:,} games are stored"
        text = sentence(brief)
        if named := store.damaged[:_MOST_DAMAGED_NAMED]:
            if len(store.damaged) > len(named):
                named.append("others")
            text += f" Damaged or missing: {listed(named)}."
        advice = "The same command plays the rest."
        yield Finding(
            f"{text} {advice}",
            Kind.PARTIAL_RUN,
            verdict="partial",
            brief=brief,
            advice=advice,
            is_warning=True,
        )
