"""The sections on a trained bot: its strength and its learning curve, and then its habits."""

from collections.abc import Iterator

from balance.charts import Axis, Chart, Curves, Point, Series
from balance.learning.records import Learning
from balance.questions.learning.analysis import checkpoints
from balance.questions.learning.cells import ALONE, EXPLOITING, OUTNUMBERED, TABLE
from balance.questions.learning.habits import habits_section
from balance.runs.store import Store
from balance.sections import Block, Entry, Finding, Kind, Picture, ReportTable, Section
from balance.views import CellView, Fact, RunView
from balance.words import counted, round_percent, sentence

_SLIGHT_EDGE = 0.1  # the part of a fair share by which an exploiter may pass it at a sound table


def sections(store: Store, view: RunView) -> Iterator[Section]:
    learning = store.manifest.learning
    matches = view.with_added(ALONE, OUTNUMBERED, TABLE, EXPLOITING)
    if not (learning and matches):
        return
    firsts = {cell.number for cell in view.baselines}
    findings = [_strength(cell, added) for cell, added in matches if cell.number in firsts]
    title = "How far the table can be exploited" if learning.is_exploiting else "How strong it is"
    yield Section(title, [_strength_table(matches), *_curve(learning)], findings)
    watched = next((cell for cell in view.cells if cell.number == learning.compared_in), None)
    if watched:
        yield habits_section(learning, watched)


def _win(match: CellView) -> Fact:
    return match.get("bot_win", match.purpose.bots[0])


def _strength(cell: CellView, added: list[CellView]) -> Finding:
    match, fair = added[0], cell.fair
    if match.purpose.kind == TABLE:
        facts = [cell.get("bot_win", match.purpose.bots[1]), _win(match)]
        text = (
            f"the learned bot wins {facts[0]} of its games, and {match.purpose.bots[0]} {facts[1]}"
        )
        brief = f"the learned bot wins {facts[0].plain} of its games, "
        brief += f"and {match.purpose.bots[0]} {facts[1].plain}"
        return _finding(cell, text + cell.aside, brief, facts)
    facts = [_win(one) for one in added]
    share = f"{facts[0]}, where {round_percent(fair)} is fair{match.aside}"
    plain = f"{facts[0].plain}, where {round_percent(fair)} is fair"
    if match.purpose.kind == EXPLOITING:
        verdict, reading = _exploitability(facts[0], fair)
        text = "a bot trained against this table wins"
        brief = f"{text} {plain}. {reading}"
        return _finding(cell, f"{text} {share}. {reading}", brief, facts, verdict)
    rival = match.purpose.bots[1]
    verdict, relation = "undecided", "is not shown to differ in strength from"
    if facts[0].low > fair:
        verdict, relation = "stronger", "is stronger than"
    elif facts[0].high < fair:
        verdict, relation = "weaker", "is weaker than"
    lead = f"the learned bot {relation} {rival}: alone against it, it wins"
    text = f"{lead} {share}"
    if len(facts) > 1:
        text += f". One {rival} among learned bots wins {facts[1]}"
    return _finding(cell, text, f"{lead} {plain}", facts, verdict)


def _finding(
    cell: CellView, text: str, brief: str, facts: list[Fact], verdict: str = ""
) -> Finding:
    text, brief = sentence(f"{cell.where} {text}"), f"{cell.where} {brief}"
    return Finding(text, Kind.MAIN_ANSWER, facts, verdict, brief=brief, picture="learning-curve")


def _exploitability(win: Fact, fair: float) -> tuple[str, str]:
    line = fair * (1 + _SLIGHT_EDGE)
    if win.low > line:
        return "exploitable", "The table has a flaw, so its figures may not hold for good players"
    if win.high < line:
        return "not exploited", "It found no large flaw, though a better player might"
    return "undecided", "More games may tell whether that is a large flaw"


def _strength_table(matches: list[tuple[CellView, list[CellView]]]) -> ReportTable:
    rows: list[list[Entry]] = [
        [match.variant, match.players, _win(match), round_percent(cell.fair), match.games]
        for cell, added in matches
        for match in added
    ]
    if all(added[0].purpose.kind == TABLE for _, added in matches):
        return ReportTable(["Table", "Players", "Wins", "Games"], [[*r[:3], r[4]] for r in rows])
    return ReportTable(["Match", "Players", "The lone bot wins", "Fair", "Games"], rows)


def _curve(learning: Learning) -> Iterator[Block]:
    curve = learning.training.curve
    kept = max((number for number, point in enumerate(curve) if point.is_kept), default=None)
    caption = (
        f"The bot's share of the wins {learning.yardstick} as it trained, over all its rules and "
        "player counts, with 95% intervals. A curve that still rises calls for a larger --effort."
    )
    yield Picture("learning-curve", caption, _chart(learning))
    start = "the shipped model" if learning.training.started_from else "nothing"
    advice = "with" if learning.is_advised else "without"
    which = "its starting point" if kept is None else f"checkpoint {kept + 1} of {len(curve)}"
    yield (
        f"It started from {start}, and played {counted(curve[-1].games, 'game')} {advice} the "
        f"default bot's advice. The model is {which}. A training from another --seed can settle "
        "on other habits, so rest no finding on one alone."
    )


def _chart(learning: Learning) -> Chart:
    games = [point.games for point in learning.training.curve]
    wins = Series([*map(Point.of, games, checkpoints(learning))])
    places = Axis("Games of training", "whole", limits=(0, None))
    return Chart([Curves([wins], places, Axis("Wins", "percent"))])
