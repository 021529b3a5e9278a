"""The cells that each experiment adds. They play the rules and the deals of the study's own."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations, permutations

from balance.engine.bots import SEARCH, Player
from balance.errors import InputError
from balance.study import Cell, Study
from balance.study.lineups import seatings
from balance.study.variants import MAX_CELLS

NOISE_LADDER = (0.02, 0.05, 0.1, 0.2, 0.5, 1.0)
_SEARCH_EFFORT = 2  # a budget gets the study's games times this, over the budget
REPEATS = 2  # of each deal, with other whims


@dataclass(frozen=True)
class Added:
    name: str
    seatings: Sequence[Sequence[Player]]
    kind: str
    bots: tuple[Player, ...]
    detail: str = ""
    games: int | None = None


Design = Callable[[Study, int], Iterator[Added]]  # for a number of players


def extended(study: Study, design: Design) -> Study:
    cells = list(study.cells)
    for parent, cell in enumerate(study.cells):
        for added in design(study, cell.players) if cell.role is None else ():
            names = tuple(bot.name for bot in added.bots)
            role = {"kind": added.kind, "parent": parent, "bots": names, "detail": added.detail}
            name = f"{cell.variant}: " * (cell.variant != study.cells[0].variant) + added.name
            tables = tuple(map(tuple, added.seatings))
            cells.append(replace(cell, variant=name, seatings=tables, role=role, games=added.games))
    if len(cells) > MAX_CELLS:
        raise InputError(f"that makes {len(cells):,} cells, and the limit is {MAX_CELLS:,}")
    _refuse_shared_names(cells)
    return replace(study, cells=tuple(cells))


def _refuse_shared_names(cells: Sequence[Cell]) -> None:
    names, bots = set(), dict[str, Player]()
    for cell in cells:
        if (cell.variant, cell.players) in names:
            raise InputError(f"the experiment needs the name '{cell.variant}'; rename that variant")
        names.add((cell.variant, cell.players))
        for bot in (bot for seating in cell.seatings for bot in seating):
            if bots.setdefault(bot.name, bot) != bot:
                raise InputError(f"the experiment needs the name '{bot.name}'; rename that bot")


def _line_up(study: Study) -> list[Player]:
    tables = (seating for cell in study.cells if cell.role is None for seating in cell.seatings)
    return list({bot.name: bot for seating in tables for bot in seating}.values())


def _subject(study: Study, experiment: str) -> Player:
    bot, *others = _line_up(study)
    if others:
        raise InputError(f"{experiment} takes one bot, but the study has {1 + len(others)}")
    return bot


def _scripted(study: Study) -> list[Player]:
    """The game's bots, with any weights that the study gives them."""
    return [study.bots.get(name) or study.game.player(name) for name in study.game.own_strategies]


def alone(bot: Player, field: Player, players: int) -> list[list[Player]]:
    seats = range(players)
    return [[bot if seat == own else field for seat in seats] for own in seats]


def tournament(study: Study, players: int) -> Iterator[Added]:
    """Among the study's bots if it names several, and otherwise among all."""
    if players < 2:
        raise InputError("a tournament needs at least two players")
    entrants = _line_up(study)
    if len(entrants) == 1:
        entrants = list(({bot.name: bot for bot in _scripted(study)} | dict(study.bots)).values())
    for one, other in combinations(entrants, 2):
        named = {one.name: one, other.name: other}
        tables = [[named[name] for name in order] for order in seatings(list(named), players)]
        yield Added(f"{one.name} vs {other.name}", tables, "pair", (one, other))
    for one, field in permutations(entrants, 2) if players > 2 else ():
        name = f"{one.name} among {field.name}"
        yield Added(name, alone(one, field, players), "field", (one, field))


def ablation(study: Study, players: int) -> Iterator[Added]:
    """The control is the same seatings with no ban, so its games differ by the ban alone."""
    bot = _subject(study, "ablate")
    watched = replace(bot, name=f"{bot.name} with no ban")
    yield Added("no ban", alone(watched, bot, players), "control", (watched, bot))
    for kind in (kind for kind in study.game.move_kinds if kind not in bot.banned):
        banned = replace(bot, name=f"{bot.name} without {kind}", banned=(*bot.banned, kind))
        yield Added(f"ban on {kind}", alone(banned, bot, players), "ban", (banned, bot), kind)


def luck(study: Study, players: int) -> Iterator[Added]:
    bot = _subject(study, "luck")
    if study.precision and study.budgets:
        raise InputError("search is too slow for a precision; leave it out with --budgets none")
    yield Added("repeated deals", [[bot] * players] * REPEATS, "repeat", (bot,))
    for budget in sorted(study.budgets, reverse=True):
        step, usual = f"budget={budget}", study.bots.get(SEARCH) or study.game.player(SEARCH)
        # It plays out with the default bot, so it takes over that bot's weights from the study.
        inherited = bot.weights if bot.strategy.name == study.game.default_bot else {}
        weights = {**usual.weights, **inherited, "noise": 0.0, "budget": budget}
        searcher = replace(usual, name=f"{SEARCH}, {step}", weights=weights)
        games = min(study.games, max(1, _SEARCH_EFFORT * study.games // budget))
        yield Added(
            searcher.name, alone(searcher, bot, players), "ladder", (searcher, bot), step, games
        )
    for noise in (noise for noise in NOISE_LADDER if noise > bot.weights["noise"]):
        step = f"noise={noise:g}"
        noisy = replace(bot, name=f"{bot.name}, {step}", weights={**bot.weights, "noise": noise})
        yield Added(noisy.name, alone(noisy, bot, players), "ladder", (noisy, bot), step)


def robustness(study: Study, players: int) -> Iterator[Added]:
    """Self-play by each bot that plays with any sense, which is all but `random`."""
    for bot in (bot for bot in _scripted(study) if bot.strategy.policy):
        yield Added(f"all {bot.name}", [[bot] * players], "robust", (bot,))
