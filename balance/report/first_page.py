"""The options against the goals, and a picture of the goal at stake, for the page to hand over."""

from collections.abc import Sequence

from balance.charts import Axis, Chart, Curves, Dots, Picture, Plot, Point, Series
from balance.charts.common import format_of
from balance.decision.choosing import Decision, favourites, goals_at_stake
from balance.decision.phrases import PLAYERS_OF, amount
from balance.decision.table import Goal, Option, Row, Table
from balance.sections import ReportTable
from balance.study.skills import EXPERT, SKILLS
from balance.views import Fact
from balance.words import capital, players_in_words

_MOST_OPTIONS, _MOST_GOALS = 4, 3
_MOST_OPTIONS_DRAWN = 6
_MOST_MEMBERS = 8
_WIDEST_DRAWN = 0.25  # of another skill's interval for a share, which would set the scale
_MOST_LABEL = 60  # letters


def options_table(decision: Decision) -> ReportTable | None:
    """Show the present rules and the options that matter most, if any other rules were tried."""
    table, options = decision.table, _shown_options(decision, _MOST_OPTIONS)
    if len(options) < 2:
        return None
    groups = _shown_goals(decision, options)
    rows = [
        [_name(decision, option), *(_entry(table, option, goals) for goals in groups.values())]
        for option in options
    ]
    columns = ["Rules", *map(capital, groups)]
    return ReportTable(columns, rows, len(columns))


def _shown_options(decision: Decision, most: int) -> list[Option]:
    """Pick up to `most` options for the first page, starting with the present rules.

    If there are many variants, only the promising ones and any remedies are picked.
    """
    chosen = [decision.chosen.option] if decision.chosen else []
    is_few = len(decision.weighed) < most
    others = [one.option for one in decision.weighed if is_few or one.option.is_remedy]
    options = [decision.table.baseline, *chosen, *favourites(decision), *others]
    return list({option.name: option for option in options}.values())[:most]


def _shown_goals(decision: Decision, options: Sequence[Option]) -> dict[str, list[Goal]]:
    """Return the goals at stake, and then any that these options harm or miss, by their wishes."""
    table, names = decision.table, {option.name for option in options}
    harmed = [row for one in decision.weighed if one.option.name in names for row in one.breaks]
    goals = [
        *goals_at_stake(table, decision.problems),
        *(r.goal for r in (*harmed, *decision.problems)),
    ]
    usual = [goal for goal in table.goals if goal.name in ("seat_gap", "success", "unfinished")]
    wishes = list(dict.fromkeys(goal.wish for goal in goals or usual))[:_MOST_GOALS]
    return {wish: [goal for goal in table.goals if goal.wish == wish] for wish in wishes}


def _name(decision: Decision, option: Option) -> str:
    is_in_the_answer = option.name == (decision.suggested or decision.nearest)
    label = "the remedy" if is_in_the_answer and len(option.label) > _MOST_LABEL else option.label
    note = " (suggested)" if option.name == decision.suggested else ""
    return capital(label) + (" (closest)" if option.name == decision.nearest else note)


def _entry(table: Table, option: Option, goals: Sequence[Goal]) -> str:
    """Give the verdict, with the figure of the row that decides it."""
    verdict = table.verdict(table.counted(option.name, goals))
    if not (row := _deciding(table, option, goals)):
        return verdict
    # The skill is named wherever the figure could be set against another skill's.
    today = _deciding(table, table.baseline, goals) or row
    is_plain = row.skill == today.skill == table.own_skill
    whom = [] if is_plain else [PLAYERS_OF[row.skill]]
    whom += [players_in_words(row.players)] if len(table.counts) > 1 else []
    figure = amount(row.figure) + (" of games are tied" if row.figure.metric == "tie" else "")
    return f"{verdict}: {figure}" + (f" ({', '.join(whom)})" if whom else "")


def _deciding(table: Table, option: Option, goals: Sequence[Goal]) -> Row | None:
    rows = table.counted(option.name, goals)
    verdict = table.verdict(rows)
    deciding = [
        r for r in rows if r.verdict == verdict and (verdict == "missed" or table.is_required(r))
    ]
    if verdict == "not tested" or not deciding:
        return None
    return max(deciding, key=lambda r: (r.skill == table.own_skill, r.shortfall, r.figure.estimate))


def skill_lines(table: Table) -> list[str]:
    lines = [
        f"{capital(skill.name)}: {'; '.join(filter(None, (skill.description, skill.strength)))}."
        for skill in table.skills
    ]
    if len(lines) > 1 and all(skill.name != EXPERT for skill in table.skills):
        lines.append("No expert played; balance learn trains one.")
    return lines


def goal_picture(decision: Decision) -> Picture | None:
    """Draw the worst problem's goal, or else the first target or the seats, by rules and skill."""
    table, row = decision.table, _row_at_stake(decision)
    if row is None:
        return None
    options = _shown_options(decision, _MOST_OPTIONS_DRAWN)
    count = f" with {players_in_words(row.players)}" if len(table.counts) > 1 else ""
    if row.members and (len(options) <= 2 or not row.goal.is_target):
        shown = [table.baseline, *([decision.chosen.option] if decision.chosen else [])]
        panels = [_members(decision, option, shown, row) for option in shown]
        caption = f"Win shares{count}, with 95% intervals. The dashed line is their mean."
        if row.members[0].change:
            caption = f"Each component's edge over a typical one{count}, with 95% intervals."
        return Picture("goal", caption, Chart(panels))
    caption = f"{capital(row.goal.phrase)}{count}, with 95% intervals. The goal is green."
    return Picture("goal", caption, Chart([_by_option(decision, options, row)]))


def _row_at_stake(decision: Decision) -> Row | None:
    table = decision.table
    rows = [row for row in table.counted(table.baseline.name) if row.figure.n]
    usual = (row for row in rows if row.goal.is_target or row.goal.name in ("seat_gap", "success"))
    found = next(iter([*decision.problems, *usual]), None)
    return found if found and found.figure.n and not found.figure.is_too_wide else None


def _of_each_skill(table: Table, option: Option, shown: Sequence[Option], like: Row) -> list[Row]:
    """Return an option's rows to draw. A skill that is too vague for one is left out of all."""

    def known(one: Option) -> list[Row]:
        rows = (table.row(one.name, like.players, like.goal, skill) for skill in SKILLS)
        return [row for row in rows if row.figure.n]

    vague = {row.skill for one in shown for row in known(one) if _is_vague(row.figure)}
    return [row for row in known(option) if row.skill == like.skill or row.skill not in vague]


def _is_vague(figure: Fact) -> bool:
    return figure.share and figure.high - figure.low > _WIDEST_DRAWN


def _members(decision: Decision, option: Option, shown: Sequence[Option], like: Row) -> Plot:
    """Plot the seats, the roles or the outermost components under one set of rules."""
    names = [member.of for member in like.members]
    if len(names) > _MOST_MEMBERS:
        names[_MOST_MEMBERS // 2 : -_MOST_MEMBERS // 2] = []
    is_effect, is_seats = like.members[0].change, like.members[0].metric == "seat_win"
    rows = _of_each_skill(decision.table, option, shown, like)
    series = [
        Series([Point.of(names.index(m.of), m) for m in row.members if m.of in names], row.skill)
        for row in rows
        if not is_effect or row.skill == like.skill
    ]
    title = _name(decision, option) if decision.chosen else ""
    if is_effect:
        limit = like.goal.max or 0
        values = Axis("Percentage points", "points", target=(-limit, limit))
        return Dots(series, Axis(names=names), values, title, in_rows=True)
    fair = sum(member.estimate for member in like.members) / len(like.members)
    values = Axis("Win share", "percent", line=fair)
    if is_seats:
        return Curves(series, Axis("Seat", names=names), values, title)
    return Dots(series, Axis(names=names), values, title, in_rows=True)


def _by_option(decision: Decision, options: Sequence[Option], like: Row) -> Plot:
    points: dict[str, list[Point]] = {skill: [] for skill in SKILLS}
    for place, option in enumerate(options):
        for row in _of_each_skill(decision.table, option, options, like):
            points[row.skill].append(Point.of(place, row.figure))
    series = [Series(own, skill) for skill, own in points.items() if own]
    names = Axis(names=[_name(decision, option) for option in options])
    is_gap = like.figure.share and like.figure.is_in_points
    title = capital(like.goal.phrase.removeprefix("the ")) + " (percentage points)" * is_gap
    limits = 0 if is_gap and not like.figure.change else None, None
    target = like.goal.min, like.goal.max
    values = Axis(title, format_of(like.figure, is_gap), limits=limits, target=target)
    return Dots(series, names, values, in_rows=True, highlighted=[1] if decision.chosen else [])
