"""The section on restricted play."""

from collections.abc import Iterator, Sequence

from balance.analysis.quantities import POINTS
from balance.questions.ablation.analysis import HOPELESS, Ban, bans
from balance.questions.ablation.without import component_sections
from balance.questions.components.pictures import effects_picture
from balance.runs.store import Store
from balance.sections import Finding, Kind, ReportTable, Section
from balance.views import CellView, RunView
from balance.words import listed, sentence, spaced

_MOST_TOLD = 3


def sections(store: Store, view: RunView) -> Iterator[Section]:
    for cell, found in bans(view):
        changes = {ban.kind: ban.change for ban in found}
        caption = (
            "What one seat's win share changes by when it is banned from a kind of move, on the "
            "same deals. A ban yields when no other move is legal; it never applied if the bot "
            "had no choice, or never wanted that move."
        )
        picture = effects_picture(f"bans-{cell.number}", caption, changes)
        findings = list(_findings(cell, found))
        yield Section(f"Bans {cell.where}", [picture, bans_table(found)], findings)
        if not store.manifest.is_random_play:  # that says nothing of what a card is worth
            yield from component_sections(store.manifest, cell)


def bans_table(found: Sequence[Ban]) -> ReportTable:
    rows = [[b.kind, b.verdict, b.win, b.change, b.cell.capped] for b in found]
    return ReportTable(["Ban on", "Verdict", "Win share", "Change", "Capped"], rows, 2)


def _findings(cell: CellView, found: Sequence[Ban]) -> Iterator[Finding]:
    """Tell what the bans do, surprises first. That a seat needs its main move is no surprise."""

    def finding(text: str, brief: str, some: Sequence[Ban], kind: Kind) -> Finding:
        facts, verdict = [ban.change for ban in some], some[0].verdict if some else "not shown"
        text, picture = sentence(f"{cell.where} {text}"), f"bans-{cell.number}"
        return Finding(text, kind, facts, verdict, cell, brief=brief, picture=picture)

    if helpful := [ban for ban in found[::-1] if ban.verdict == "the bot does better without it"]:
        text = f"a ban helps this bot, so it misuses that move: {_in_words(helpful)}"
        brief = f"a seat wins more without {_moves(helpful[:1])} ({helpful[0].change.plain})"
        yield finding(text, brief, helpful, Kind.MAIN_ANSWER)
    if idle := [ban for ban in found if ban.verdict == "hardly matters"]:
        text = f"a seat does as well, to within one percentage point, without {_moves(idle)}"
        yield finding(text, text, idle, Kind.SECOND_ANSWER)
    costly = [ban for ban in found if ban.verdict == "matters"]
    vital = [ban for ban in costly if ban.win.estimate < HOPELESS * cell.fair]
    if useful := [ban for ban in costly if ban not in vital][:_MOST_TOLD]:
        brief = f"without {_moves(useful[:1])} a seat wins less ({useful[0].change.plain})"
        yield finding(
            f"a ban changes a seat's win share: {_in_words(useful)}",
            brief,
            useful,
            Kind.FURTHER_ANSWER,
        )
    if vital:
        text = f"a seat hardly ever wins without {_moves(vital)}"
        yield finding(
            text,
            text,
            vital,
            Kind.PLAIN_DETAIL if helpful or idle or useful else Kind.FURTHER_ANSWER,
        )
    if not costly:
        text = "no ban is shown to cost a seat wins"
        yield finding(text, text, [], Kind.PLAIN_ANSWER)


def _moves(some: Sequence[Ban]) -> str:
    return listed([f"“{spaced(ban.kind)}”" for ban in some], "or")


def _in_words(some: Sequence[Ban]) -> str:
    return listed([f"on {ban.kind} by {ban.change.text(POINTS)}{ban.cell.aside}" for ban in some])
