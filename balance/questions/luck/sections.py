"""The section on luck against skill."""

from collections.abc import Iterator

from balance.analysis.decided import DECIDED, HALFWAY
from balance.charts import Chart
from balance.charts.common import (
    ranked_bars,
    tones_around,
)
from balance.questions.luck.analysis import LuckAndSkill, luck_and_skill, rung_win
from balance.runs.store import Store
from balance.sections import Block, Finding, Kind, Picture, ReportTable, Section
from balance.views import RunView
from balance.words import round_percent, sentence

_OUTCOMES = {"win": "Who wins", "score": "The scores"}


def sections(store: Store, view: RunView) -> Iterator[Section]:
    for luck in luck_and_skill(store, view):
        yield Section(
            f"Luck and skill {luck.cell.where}", list(_blocks(luck)), list(_findings(luck))
        )


def ladder_table(luck: LuckAndSkill) -> ReportTable:
    rows = [[rung.purpose.bots[0], rung_win(rung), rung.games, rung.capped] for rung in luck.ladder]
    return ReportTable(["Bot", "Win share", "Games", "Capped"], rows)


def _blocks(luck: LuckAndSkill) -> Iterator[Block]:
    if luck.ladder:
        caption = (
            f"The ladder: each bot's win share alone among {luck.ladder[0].purpose.bots[1]}. "
            "Noise is the chance of a random move. The faster the share falls, the more a "
            "mistake costs. A budget is the playouts that search has for a decision."
        )
        yield Picture(f"ladder-{luck.cell.number}", caption, _ladder_chart(luck))
        yield ladder_table(luck)
    if luck.repeats:
        yield (
            "Each deal was played twice with the same shuffles and dice, and only the bots' "
            "own choices changed. What the two plays have in common is decided by the deal"
            f"{luck.repeats.aside}. The rest comes from choices between moves that the "
            "bot values alike, and from its noise. A bot that never draws lots leaves "
            "it all to the deal."
        )
        rows = [[_OUTCOMES[name], share, share.n] for name, share in luck.decided.items()]
        yield ReportTable(["Outcome", "Variance that the deal decides", "Deals"], rows)


def _findings(luck: LuckAndSkill) -> Iterator[Finding]:
    cell, where, fair = luck.cell, luck.cell.where, luck.cell.fair
    ladder, against = f"ladder-{cell.number}", f"against a fair {round_percent(fair)}"
    start, halfway = cell.get(DECIDED, "0%"), cell.get(DECIDED, HALFWAY)
    if start.n and halfway.n:
        text = "the set-up settles {} of who wins, and the position at halfway {}"
        yield Finding(
            sentence(f"{where} {text.format(start, halfway)}{cell.aside}"),
            Kind.MAIN_ANSWER,
            [start, halfway],
            brief=f"{where} {text.format(start.plain, halfway.plain)}",
            picture=ladder,
        )
    if gain := next((rung for rung in luck.searching if rung_win(rung).is_above(fair)), None):
        win = rung_win(gain)
        text = sentence(
            f"{where} thinking ahead pays: {gain.purpose.bots[0]} wins {win}{gain.aside}"
        )
        brief = f"skill counts, as a bot that thinks ahead wins {win.plain} {against}"
        yield Finding(text, Kind.SECOND_ANSWER, [win], "search wins", brief=brief, picture=ladder)
    noisy = luck.ladder[len(luck.searching) :]
    halved = next((rung for rung in noisy if rung_win(rung).is_below(fair / 2)), None)
    if rung := halved or (noisy[-1] if noisy and rung_win(noisy[-1]).n else None):
        noise, win = float(rung.purpose.detail.partition("=")[2]), rung_win(rung)
        bot = f"a bot that makes {round_percent(noise)} of its moves at random wins"
        text = sentence(f"{where} {bot} {win} {against}{rung.aside}")
        yield Finding(
            text, Kind.FURTHER_ANSWER, [win], brief=f"{bot} {win.plain} {against}", picture=ladder
        )
    if luck.repeats and luck.decided["win"].n:
        text = (
            f"{where} two plays with the same shuffles and dice share {luck.decided['win']} of the "
            f"variance in who wins{luck.repeats.aside}. That mostly shows how alike the bot plays"
        )
        yield Finding(sentence(text), Kind.PLAIN_DETAIL, [luck.decided["win"]])


def _ladder_chart(luck: LuckAndSkill) -> Chart:
    wins, fair = {rung.purpose.bots[0]: rung_win(rung) for rung in luck.ladder}, luck.cell.fair
    axis = "Win share of finished games (the dashed line is fair)"
    return Chart([ranked_bars(wins, axis, tones_around(wins.values(), fair), line=fair)])
