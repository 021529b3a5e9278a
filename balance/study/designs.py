"""Cells that a question adds to a study. They play the rules and the deals of the study's own."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

from balance.engine.authoring.bots import Player
from balance.errors import InputError
from balance.study import Cell, Study
from balance.study.variants import MAX_CELLS


@dataclass(frozen=True)
class Added:
    name: str
    seatings: Sequence[Sequence[Player]]
    kind: str
    bots: tuple[Player, ...]
    detail: str = ""
    games: int | None = None


Design = Callable[[Study, int], Iterator[Added]]  # the int is the number of players


def extended(study: Study, design: Design) -> Study:
    cells = list(study.cells)
    for parent, cell in enumerate(study.cells):
        for added in design(study, cell.players) if cell.purpose is None else ():
            names = tuple(bot.name for bot in added.bots)
            purpose = {"kind": added.kind, "parent": parent, "bots": names, "detail": added.detail}
            is_baseline = cell.variant == study.cells[0].variant
            name = added.name if is_baseline else f"{cell.variant}: {added.name}"
            tables = tuple(map(tuple, added.seatings))
            cells.append(
                replace(cell, variant=name, seatings=tables, purpose=purpose, games=added.games)
            )
    if len(cells) > MAX_CELLS:
        raise InputError(f"that makes {len(cells):,} cells, and the limit is {MAX_CELLS:,}")
    _refuse_shared_names(cells)
    return replace(study, cells=tuple(cells))


def _refuse_shared_names(cells: Sequence[Cell]) -> None:
    names, bots = set(), dict[str, Player]()
    for cell in cells:
        if (cell.variant, cell.players) in names:
            raise InputError(f"the command needs the name '{cell.variant}'; rename that variant")
        names.add((cell.variant, cell.players))
        for bot in (bot for seating in cell.seatings for bot in seating):
            if bots.setdefault(bot.name, bot) != bot:
                raise InputError(f"the command needs the name '{bot.name}'; rename that bot")


def line_up(study: Study) -> list[Player]:
    tables = (seating for cell in study.cells if cell.purpose is None for seating in cell.seatings)
    return list({bot.name: bot for seating in tables for bot in seating}.values())


def single_bot(study: Study, command: str) -> Player:
    bot, *others = line_up(study)
    if others:
        raise InputError(f"{command} takes one bot, but the study has {1 + len(others)}")
    return bot


def scripted_bots(study: Study) -> list[Player]:
    """Return the game's scripted bots, with any weights that the study gives them."""
    return [study.bots.get(name) or study.game.player(name) for name in study.game.own_strategies]


def alone(bot: Player, field: Player, players: int) -> list[list[Player]]:
    seats = range(players)
    return [[bot if seat == own else field for seat in seats] for own in seats]
