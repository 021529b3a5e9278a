"""What a report says, before it is written in any format."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from balance.decision.choosing import decide
from balance.decision.scorecard import scorecard
from balance.decision.tabulating import table_of
from balance.questions import all_questions
from balance.report.appendix import closing_sections
from balance.report.document import Document
from balance.report.examples import games_to_read
from balance.report.first_page import goal_picture, options_table, skill_lines
from balance.report.opening import answer_of, headlines
from balance.report.options_section import options_section
from balance.report.own_pictures import own_sections
from balance.runs.manifest import Manifest
from balance.runs.store import Store
from balance.sections import Finding, Kind, Section
from balance.views import RunView
from balance.words import counted, listed, sentence

_MOST_DAMAGED_NAMED = 5


def compose(store: Store, view: RunView, plugin_pictures: str | None = None) -> Document:
    """Put the report together. Its pictures are drawn only when it is written."""
    manifest, sections = store.manifest, _asked_sections(store, view)
    if view.cells:
        own = own_sections(manifest, view, plugin_pictures)
        sections += [replace(section, question="game") for section in own]
    ranked = sorted(_findings(store, sections), key=lambda finding: finding.rank)
    notices = [text for cell in manifest.cells for text in cell.notices]
    notices += manifest.playtests.notices if manifest.playtests else []
    document = Document(
        title=manifest.title,
        subtitle=_subtitle(manifest, store.games),
        ranked=ranked,
        notices=list(dict.fromkeys(notices)),
        sections=[*(s for s in sections if s.blocks), *closing_sections(manifest, view)],
        answer=[finding.text for finding in _incompleteness(store)],
    )
    if view.cells:
        document = _with_first_page(document, manifest, view)
    shown = [*document.warnings, *document.leading, *document.further]
    return replace(document, games=games_to_read(store, shown))


def _with_first_page(document: Document, manifest: Manifest, view: RunView) -> Document:
    decision = decide(table_of(manifest, view))
    table, leads = decision.table, headlines(manifest, decision, document.ranked)
    real_games = [
        sentence(f.brief) for f in document.ranked if f.question == "playtests" and f.brief
    ]
    pictures = {picture.name: picture for picture in document.pictures}
    of_the_leads = next((pictures[f.picture] for f in leads if f.picture in pictures), None)
    is_aside = bool(leads) and (leads[0].question != "sweep" or not decision.problems)
    picture = (of_the_leads if is_aside else None) or goal_picture(decision) or of_the_leads
    sections = [
        replace(section, blocks=[block for block in section.blocks if block is not picture])
        for section in document.sections
    ]
    return replace(
        document,
        answer=[*document.answer, *answer_of(manifest, view, decision, leads), *real_games],
        decision=decision,
        options=options_table(decision),
        picture=picture,
        scorecard=scorecard(table, table.baseline.name),
        skills=skill_lines(table),
        sections=[options_section(decision), *sections],
    )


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
            is_warning=True,
        )
