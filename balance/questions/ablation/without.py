"""The sections on doing without each component, and on pairs of them."""

from collections.abc import Iterator, Sequence

from balance.analysis.quantities import POINTS
from balance.questions.ablation.analysis import Without, judged_pairs, withouts
from balance.questions.components.pictures import effects_picture
from balance.runs.manifest import Manifest
from balance.runs.records import Pairs
from balance.sections import Block, Finding, Kind, ReportTable, Section
from balance.views import CellView
from balance.words import capital, counted, few_of, round_percent, sentence, singular, spaced

_MOST_SHOWN = 20


def component_sections(manifest: Manifest, cell: CellView) -> Iterator[Section]:
    found = withouts(manifest, cell)
    for number, table in enumerate(dict.fromkeys(one.table for one in found), 1):
        own = [one for one in found if one.table == table]
        picture = f"without-{cell.number}-{number}"
        staples = next(t.staples for t in manifest.component_tables if t.table == table)
        blocks = _blocks(own, picture)
        findings = [_finding(cell, [o for o in own if o.change.of not in staples] or own, picture)]
        for pairs in (p for p in manifest.pairs if (p.matchup, p.table) == (cell.matchup, table)):
            blocks += _pair_blocks(manifest, cell, pairs)
            findings += _pair_findings(manifest, cell, pairs)
        yield Section(f"Without each of the {spaced(table)}, {cell.where}", blocks, findings)


def _blocks(own: Sequence[Without], picture: str) -> list[Block]:
    caption = "What one seat's win share changes by when it may never take it, on the same deals."
    caption += f" These are the {_MOST_SHOWN} costliest." if own[_MOST_SHOWN:] else ""
    text = "The bot knows of its ban, and plans around it."
    if any(one.has_adapted for one in own):
        text = "Where a ban cost the learned bot wins, it first trained under that ban, and is "
        text += "compared with one that trained as long without any."
    rows = [[one.change.of, one.verdict, one.win, one.change] for one in own]
    folded = "Every ban" if own[_MOST_SHOWN:] else ""
    return [
        text,
        effects_picture(picture, caption, {one.change.of: one.change for one in own[:_MOST_SHOWN]}),
        ReportTable(["Without", "A seat", "Win share", "Change"], rows, 2, folded),
    ]


def _finding(cell: CellView, own: Sequence[Without], picture: str) -> Finding:
    first, noun = own[0], singular(spaced(own[0].table))
    if vital := [one for one in own if one.verdict == "hardly wins without it"]:
        names = few_of([f"“{one.change.of}”" for one in vital], 4)
        text = brief = f"a seat hardly wins if it lacks any one of {names}"
        if len(vital) == 1:
            text = brief = f"a seat hardly wins without the {noun} {names}"
        text += f": without “{first.change.of}”, {first.win}"
        kind = Kind.MAIN_ANSWER
    elif first.verdict == "wins less":
        brief = f"a seat can win without any one {noun}, and misses “{first.change.of}” most"
        text = f"{brief}: it then wins {first.win}, a change of {first.change.text(POINTS)}"
        brief += f" ({first.win.plain} of wins, against a fair {round_percent(cell.fair)})"
        kind = Kind.SECOND_ANSWER
    else:
        text = brief = f"no ban on one {noun} is shown to cost a seat much"
        kind = Kind.NO_PROBLEM
    told, facts = sentence(f"{cell.where} {text}"), [first.change, first.win]
    return Finding(told, kind, facts, first.verdict, brief=brief, picture=picture)


def _pair_blocks(manifest: Manifest, cell: CellView, pairs: Pairs) -> list[Block]:
    how = "a seat is dealt both" if pairs.are_dealt else "a seat is banned from both"
    text = f"For {counted(pairs.looked_at, 'pair')}, we compared the games in which {how} with "
    text += "what each alone would lead one to expect. "
    if not pairs.candidates:
        return [text + "None stands out, allowing for their number."]
    rows = [[*names, verdict, gain] for names, gain, verdict in judged_pairs(manifest, cell, pairs)]
    return [
        text + "These stood out, allowing for their number, and were played again on fresh deals.",
        ReportTable([capital(spaced(pairs.table)), "With", "Worth", "Gain together"], rows, 3),
    ]


def _pair_findings(manifest: Manifest, cell: CellView, pairs: Pairs) -> Iterator[Finding]:
    found, title = judged_pairs(manifest, cell, pairs), spaced(pairs.table)
    sides = {side: [f for f in found if f[2] == f"{side} together"] for side in ("more", "less")}
    for side, some in sides.items():
        if some:
            ((first, second), gain, verdict), *others = some
            brief = f"the {title} “{first}” and “{second}” are worth {side} together than apart"
            text = f"{cell.where} {brief}, by {gain.text(POINTS)} on fresh deals"
            if others:
                text += f". So are {few_of([f'“{a}” with “{b}”' for (a, b), *_ in others], 3)}"
            facts = [gain for _, gain, _ in some]
            yield Finding(
                sentence(text), Kind.SECOND_ANSWER, facts, verdict, brief=f"{brief} ({gain.plain})"
            )
    if not any(sides.values()):
        text = f"no pair of {title} is shown to be worth much more or less together than apart"
        yield Finding(
            sentence(f"{cell.where} {text}"), Kind.PLAIN_DETAIL, verdict="not shown", cell=cell
        )
