"""How strong each skill is, and whether its games may cast doubt on a goal."""

import math
from collections.abc import Iterator, Mapping

from balance.analysis.estimates import changes_of
from balance.decision.table import Skill
from balance.runs.manifest import Manifest
from balance.study.skills import CASUAL, EXPERT, MISTAKES, MIXED, REGULAR, SKILLS
from balance.views import CellView, Estimate
from balance.words import listed, plain_percent, round_percent

BySkill = Mapping[str, CellView]  # the same rules and player count, played by each skill

_HARDLY_EVER = 0.1  # of a fair share


def credible(cells: BySkill) -> dict[str, CellView]:
    """Leave out a skill that hardly ever wins, and a model that no longer beats regular players."""
    unfit = {skill for skill in (CASUAL, EXPERT) if _is_unfit(skill, cells)}
    if unfit:
        unfit.add(MIXED)
    return {skill: cell for skill, cell in cells.items() if skill not in unfit or not cell.purpose}


def _is_unfit(skill: str, cells: BySkill) -> bool:
    cell = cells.get(skill)
    if not cell or not cell.purpose:
        return False
    if cell.purpose.is_stand_in:
        return not _lead_over_regulars(cells).low > 0
    return MIXED in cells and _wins(skill, cells).high < _HARDLY_EVER * cells[MIXED].fair


def _wins(skill: str, cells: BySkill) -> Estimate:
    """Return the skill's win share at the mixed table, or by itself where seats do not compete."""
    mixed = cells.get(MIXED)
    if mixed and mixed.outcome != "cooperative":
        return mixed.get("bot_win", _seated_as(skill, mixed))
    return cells[skill].get("seat_win", "1") if skill in cells else Estimate()


def _seated_as(skill: str, mixed: CellView) -> str:
    return dict(zip(mixed.purpose.skills, mixed.purpose.bots, strict=True)).get(skill, "")


def _lead_over_regulars(cells: BySkill) -> Estimate:
    mixed = cells.get(MIXED)
    if mixed and mixed.outcome != "cooperative" and {EXPERT, REGULAR} <= {*mixed.purpose.skills}:
        expert, regular = (mixed.bot_wins.pick([_seated_as(s, mixed)]) for s in (EXPERT, REGULAR))
        return next(iter(changes_of(expert, regular, 1).values()))
    expert, regular = _wins(EXPERT, cells), _wins(REGULAR, cells)
    lead = expert.estimate - regular.estimate
    reach = math.hypot(expert.estimate - expert.low, regular.high - regular.estimate)
    return Estimate(lead, lead - reach, lead + reach)


def skills_described(manifest: Manifest, cells: BySkill) -> Iterator[Skill]:
    """Explain each skill that played the present rules, with its strength as it was measured."""
    counted, mixed = credible(cells), cells.get(MIXED)
    competes = bool(mixed and mixed.outcome != "cooperative")
    for skill in (skill for skill in SKILLS if skill in cells):
        cell, wins, strength = cells[skill], _wins(skill, cells), ""
        if skill != MIXED and wins.n and (competes or cell.outcome == "cooperative"):
            strength = f"it wins {plain_percent(wins.estimate)}"
            strength += " at the mixed table" if competes else " of its games"
        if mixed and skill == MIXED and competes:
            strength = f"a fair share is {round_percent(mixed.fair)}"
        if skill not in counted:
            why = {
                EXPERT: "is not shown to be strong under these rules",
                CASUAL: "hardly ever wins",
            }
            left_out = f"it {why[skill]}, so it is not counted" if skill in why else "not counted"
            strength = f"{strength}; {left_out}" if strength else left_out
        yield Skill(skill, _description(manifest, skill, cell), strength)


def _description(manifest: Manifest, skill: str, cell: CellView) -> str:
    bots = listed([f"“{bot}”" for bot in cell.bots])
    if not cell.purpose:
        return f"the study's own {'bots' if cell.bots[1:] else 'bot'}, {bots}"
    if skill == CASUAL:
        return f"the usual bot, with {round_percent(MISTAKES)} of its moves made at random"
    if skill == EXPERT:
        return f"a bot that taught itself {'other' if cell.purpose.is_stand_in else 'these'} rules"
    return (
        f"{listed(list(cell.purpose.skills))} players together"
        if skill == MIXED
        else f"the bot {bots}"
    )
