"""The section on luck against skill."""

from collections.abc import Iterator, Sequence

from balance.analysis.decided import DECIDED, HALFWAY
from balance.charts import Chart
from balance.charts.common import (
    ranked_bars,
    tones_around,
)
from balance.questions.luck.analysis import LuckAndSkill, luck_and_skill, rung_win
from balance.runs.store import Store
from balance.sections import Block, Entry, Finding, Kind, Picture, ReportTable, Section
from balance.views import CellView, RunView
from balance.words import round_percent, sentence

_OUTCOMES = {"win": "Who wins", "score": "The scores"}


def sections(store: Store, view: RunView) -> Iterator[Section]:
    for luck in luck_and_skill(store, view):
        findings = [*_settled(luck), *_thinking(luck), *_mistakes(luck)]
        if store.manifest.is_random_play:
            findings = list(_thinking(luck))
            findings.append(_without_a_bot(luck, knows_of_skill=bool(findings)))
        blocks = list(_blocks(luck, store.manifest.is_random_play))
        yield Section(f"Luck and skill {luck.cell.where}", blocks, findings)


def _blocks(luck: LuckAndSkill, is_random_play: bool) -> Iterator[Block]:
    rungs = luck.searching if is_random_play else luck.ladder
    if any(not rung_win(rung).is_too_wide for rung in rungs):
        caption = (
            f"The ladder: each bot's win share alone among {luck.ladder[0].purpose.bots[1]}. "
            "Noise is the chance of a random move. The faster the share falls, the more a "
            "mistake costs. A budget is the playouts that search has for a decision."
        )
        yield Picture(_picture(luck), caption, _ladder_chart(luck, rungs))
        rows: list[list[Entry]] = [
            [r.purpose.bots[0], rung_win(r), r.games, r.capped] for r in rungs
        ]
        yield ReportTable(["Bot", "Win share", "Games", "Capped"], rows)
    if is_random_play:
        yield (
            "Every choice was random. Random play cannot show what mistakes cost, nor how much "
            "the deal would decide among players who try to win."
        )
    elif luck.repeats:
        yield (
            "Each deal was played twice with the same shuffles and dice, and only the bots' "
            "own choices changed. What the two plays have in common is decided by the deal"
            f"{luck.repeats.aside}. The rest comes from choices between moves that the "
            "bot values alike, and from its noise. A bot that never draws lots leaves "
            "it all to the deal."
        )
        rows = [[_OUTCOMES[name], share, share.n] for name, share in luck.decided.items()]
        yield ReportTable(["Outcome", "Variance that the deal decides", "Deals"], rows)


def _without_a_bot(luck: LuckAndSkill, knows_of_skill: bool) -> Finding:
    unknown = "how much is luck" if knows_of_skill else "luck from skill"
    text = (
        f"without a bot that tries to win, these games cannot tell {unknown}. "
        "Train one with balance learn, and ask again with --bots learned"
    )
    return Finding(sentence(text), Kind.FURTHER_ANSWER, [], "undecided", luck.cell, brief=text)


def _settled(luck: LuckAndSkill) -> Iterator[Finding]:
    """Tell how much the deal decides, and how much is settled at the start and at halfway."""
    cell = luck.cell
    start, halfway = cell.get(DECIDED, "0%"), cell.get(DECIDED, HALFWAY)
    parts, facts = [], []
    if start.n and halfway.n:
        parts.append("the set-up settles {} of who wins, and the position at halfway {}")
        facts += [start, halfway]
    if luck.repeats and luck.decided["win"].n:
        parts.append("with this bot's choices, the shuffles and dice decide {} of who wins")
        facts.append(luck.decided["win"])
    if parts:
        told = "; ".join(parts)
        text = f"{cell.where} {told.format(*facts)}{cell.aside}"
        if luck.repeats and luck.decided["win"].n:
            text += ". That share is lower among players who choose less alike"
        brief = f"{cell.where} {told.format(*(fact.plain for fact in facts))}"
        yield Finding(sentence(text), Kind.MAIN_ANSWER, facts, brief=brief, picture=_picture(luck))


def _thinking(luck: LuckAndSkill) -> Iterator[Finding]:
    cell = luck.cell
    if gain := next((rung for rung in luck.searching if rung_win(rung).is_above(cell.fair)), None):
        win = rung_win(gain)
        text = f"{cell.where} thinking ahead pays: {gain.purpose.bots[0]} wins {win}{gain.aside}"
        brief = f"skill counts, as a bot that thinks ahead wins {win.plain} {_against(luck)}"
        yield Finding(
            sentence(text),
            Kind.SECOND_ANSWER,
            [win],
            "search wins",
            brief=brief,
            picture=_picture(luck),
        )


def _mistakes(luck: LuckAndSkill) -> Iterator[Finding]:
    noisy = luck.ladder[len(luck.searching) :]
    halved = next((rung for rung in noisy if rung_win(rung).is_below(luck.cell.fair / 2)), None)
    if rung := halved or (noisy[-1] if noisy and rung_win(noisy[-1]).n else None):
        noise, win = float(rung.purpose.detail.partition("=")[2]), rung_win(rung)
        bot = f"a bot that makes {round_percent(noise)} of its moves at random wins"
        text = sentence(f"{luck.cell.where} {bot} {win} {_against(luck)}{rung.aside}")
        brief = f"{bot} {win.plain} {_against(luck)}"
        yield Finding(text, Kind.FURTHER_ANSWER, [win], brief=brief, picture=_picture(luck))


def _against(luck: LuckAndSkill) -> str:
    return f"against a fair {round_percent(luck.cell.fair)}"


def _picture(luck: LuckAndSkill) -> str:
    return f"ladder-{luck.cell.number}"


def _ladder_chart(luck: LuckAndSkill, rungs: Sequence[CellView]) -> Chart:
    wins = {r.purpose.bots[0]: rung_win(r) for r in rungs if not rung_win(r).is_too_wide}
    axis, fair = "Win share of finished games (the dashed line is fair)", luck.cell.fair
    return Chart([ranked_bars(wins, axis, tones_around(wins.values(), fair), line=fair)])
