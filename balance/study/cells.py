"""A study resolved against its game: every cell checked and ready to play."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from balance.engine import Parameters, Setup
from balance.engine.authoring.bots import LEARNED, Player
from balance.engine.authoring.description import ROLLOUTS, BaseGame, unused_in_all
from balance.engine.authoring.taking import taken_tables
from balance.engine.playing.base import AnySimulator, simulator_for
from balance.errors import InputError, located, unknown
from balance.learning.network.model import Model
from balance.learning.network.model_file import read_model
from balance.learning.settings import LearnSpec
from balance.study.flags import command_for
from balance.study.lineups import seatings
from balance.study.playtests import Playtests, read_playtests
from balance.study.skills import read_skills
from balance.study.space import Dimension, read_space
from balance.study.spec import (
    COMPONENT_TOLERANCE,
    Given,
    PriceSpec,
    Source,
    StudySpec,
    dotted,
    read_source,
)
from balance.study.targets import Metrics, Target, read_targets
from balance.study.variants import BASELINE, Variant, read_variants
from balance.tables import DataFile, read_bytes

MAX_BOTS = 500
MAX_STUDY_GAMES = 10**10


@dataclass(frozen=True)
class Cell:
    """One variant at one player count."""

    variant: str
    players: int
    parameters: Parameters
    setup: Setup
    seatings: tuple[tuple[Player, ...], ...]  # each deal is played once in each
    family: str = BASELINE
    is_swept: bool = False
    purpose: Mapping[str, Any] | None = None  # set only in a cell that a question adds
    games: int | None = None  # the count of an added cell that is too slow for the study's


@dataclass(frozen=True)
class Study:
    name: str
    title: str
    game: BaseGame
    seed: int
    games: int  # per cell, before rounding up to whole deals
    cells: tuple[Cell, ...]
    bots: Mapping[str, Player]  # every bot that the study defines or seats
    swept: tuple[str, ...]
    targets: tuple[Target, ...]
    command: str
    verb: str
    source: Source
    space: tuple[Dimension, ...] = ()
    precision: float | None = None  # if this is set, `games` is the cap
    robust: bool = False
    budgets: tuple[int, ...] = ()
    learn: LearnSpec = field(default_factory=LearnSpec)
    panel: bool | None = None
    panel_games: int | None = None
    skills: tuple[str, ...] = ()  # those that the goals are for, if not all
    remedy: bool = True
    focus: tuple[Target, ...] = ()  # these targets have no limits
    playtests: Playtests | None = None
    minutes_per_turn: float | None = None
    experiments: bool = True
    component_tolerance: float = COMPONENT_TOLERANCE
    price: PriceSpec = field(default_factory=PriceSpec)

    @property
    def simulator(self) -> AnySimulator:
        tables = {id(cell.seatings): cell.seatings for cell in self.cells}.values()
        seated = {bot.strategy.name for table in tables for seating in table for bot in seating}
        return simulator_for(self.game, seated)

    @property
    def unused(self) -> list[str]:
        """The names that play no part under the rules of any cell."""
        return unused_in_all([cell.setup for cell in self.cells])

    def deals(self, cell: Cell) -> int:
        return -(-(cell.games or self.games) // len(cell.seatings))


def load_study(
    study: Given,
    overrides: Mapping[str, Any] | None = None,
    verb: str = "run",
    title: str = "Is {} balanced?",
) -> Study:
    """Load a study file, or a game by its name. `overrides` take the keys of a study file.

    `title` is a pattern around the game's title, used if the study has no title.
    """
    return resolve(read_source(study, overrides or {}), verb, title)


def resolve(source: Source, verb: str, title: str) -> Study:
    spec = source.spec()
    game = source.game
    counts = list(dict.fromkeys(spec.players)) or [game.default_players or game.players[1]]
    with located(source.place("players")):
        for players in counts:
            game.check_players(players)
    if max(len(spec.bot), len(spec.bots)) > MAX_BOTS:
        raise InputError(f"the study names more than the limit of {MAX_BOTS} bots")
    bots = _read_bots(game, source, spec)
    names = spec.bots or [game.default_bot]
    with located(source.place("bots")):
        for name in names:
            if name not in bots and name not in game.strategies:
                game.require(name, f"the bot {name}")
                raise unknown("bot", name, [*game.strategies, *bots])
            bots[name] = bots.get(name) or game.player(name)
        tables = {players: _tables(names, bots, players, spec, max(counts)) for players in counts}
    variants = read_variants(game, source, spec, len(counts))
    if len({variant.name for variant in variants}) < len(variants):
        raise InputError("two variants have the same name")
    cells = [
        _cell(game, source, v, players, tables[players]) for v in variants for players in counts
    ]
    games = source.most_games(spec) if spec.precision else spec.games
    if (total := games * len(cells)) > MAX_STUDY_GAMES:
        raise InputError(f"the study has {total:,} games in all; the limit is {MAX_STUDY_GAMES:,}")
    members: dict[str, list[str]] = {}
    for cell in cells:
        for key, labels in cell.setup.members.items():
            members[key] = list(dict.fromkeys([*members.get(key, []), *labels]))
    with located(source.place("targets")):
        metrics = Metrics(game, max(counts), list(dict.fromkeys(names)), members)
        targets = tuple(read_targets(spec.targets, metrics))
    with located(source.place("focus")):
        effects = [f"{table}_effect" for table in taken_tables(game)]  # no target can name these
        focus = tuple(
            Target(n, n, "") if n in effects else Target(n, *metrics.find(n)) for n in spec.focus
        )
    if any(named.metric.startswith("decided") for named in (*targets, *focus)):
        game.require(ROLLOUTS, "the measure decided")
    playtests = None
    if spec.playtests:
        with located(source.place("playtests")):
            file = DataFile.read(spec.playtests, source.folder("playtests"))
        playtests = read_playtests(file, game, counts, [c.setup for c in cells[: len(counts)]])
    if not spec.minutes_per_turn and _needs_minutes(game, (*targets, *focus)):
        raise InputError(f"{source.given}: minutes as a target or a focus needs minutes_per_turn")
    with located(source.place("search")):
        space = tuple(read_space(game, spec.search, max(counts), source.folder("search")))
        for dimension in space:
            cells[0].parameters.value_of(dimension.parameter)  # its row or element must exist
    with located(source.place("skills")):
        skills = read_skills(spec.skills)
    with located(source.place("learn")):
        learn = LearnSpec.checked(spec.learn)
    with located(source.place("price")):
        price = PriceSpec.checked(spec.price)
    _check_bots(game, source, cells, bots)
    return Study(
        name=source.name,
        title=spec.title or title.format(game.title),
        game=game,
        seed=spec.seed,
        games=games,
        precision=spec.precision,
        robust=spec.robust,
        budgets=tuple(dict.fromkeys(spec.budgets)),
        cells=tuple(cells),
        bots=bots,
        swept=tuple(dotted(spec.sweep)),
        targets=targets,
        source=source,
        verb=verb,
        space=space,
        learn=learn,
        price=price,
        experiments=spec.experiments,
        component_tolerance=spec.component_tolerance,
        panel=True if spec.panel_games and spec.panel is None else spec.panel,
        panel_games=spec.panel_games,
        skills=skills,
        remedy=spec.remedy,
        focus=focus,
        playtests=playtests,
        minutes_per_turn=spec.minutes_per_turn,
        command=command_for(source.given, source.overrides, verb),
    )


def _needs_minutes(game: BaseGame, named: Sequence[Target]) -> bool:
    is_own = "minutes" in game.game_row.fields
    return not is_own and any(target.metric in ("minutes", "minutes_change") for target in named)


def _read_bots(game: BaseGame, source: Source, spec: StudySpec) -> dict[str, Player]:
    """Read the `[bot.NAME]` tables. Each starts from `base`, or from the built-in bot NAME."""
    bots: dict[str, Player] = {}
    for name, table in spec.bot.items():
        weights = dict(table)
        with located(f"{source.place('bot', name)}.{name}"):
            base = weights.pop("base", _usual_base(game, name, table))
            banned = weights.pop("banned", [])
            if not name.strip() or not name.isprintable():
                raise InputError("a bot needs a printable name")
            if not isinstance(banned, list):
                banned = [banned]
            file, model = weights.pop("model", None) if _learns(game, base, bots) else None, None
            if str(base) in bots:
                earlier, model = bots[base], bots[base].model
                base, weights = earlier.strategy.name, {**earlier.weights, **weights}
                banned = [*earlier.banned, *banned]
            if file is not None:
                model = _read_model(game, file, source.folder("bot", name))
            bots[name] = replace(game.player(str(base), name, banned, weights), model=model)
    return bots


def _usual_base(game: BaseGame, name: str, table: Mapping[str, Any]) -> str:
    """Return the bot that a `[bot.NAME]` table starts from if it names no `base`."""
    if name in game.strategies:
        return name
    return LEARNED if isinstance(table.get("model"), str) else game.default_bot


def _learns(game: BaseGame, base: Any, bots: Mapping[str, Player]) -> bool:
    strategy = bots[base].strategy.name if str(base) in bots else base
    return strategy == LEARNED and LEARNED not in game.own_strategies


def _read_model(game: BaseGame, file: Any, folder: Path) -> Model:
    if not isinstance(file, str):
        raise InputError("model: must be the path of a file that balance learn wrote")
    content = read_bytes(folder / file)
    with located(str(folder / file)):
        return read_model(content, game)


def _check_bots(
    game: BaseGame, source: Source, cells: Sequence[Cell], players: Mapping[str, Player]
) -> None:
    """Refuse a bot whose bans or own data name components that a cell's tables lack."""
    if not game.takes:
        return
    simulator = simulator_for(game, (player.strategy.name for player in players.values()))
    for cell in {repr(cell.setup.members): cell for cell in reversed(cells)}.values():
        for name, player in players.items():
            where = "" if cell.setup.members == cells[0].setup.members else f" in {cell.variant}"
            with located(f"{source.place('bot', name)}.{name}{where}" if player.banned else None):
                simulator.bot_digest(replace(player, model=None), cell.setup.rules)


def _tables(
    names: list[str], bots: Mapping[str, Player], players: int, spec: StudySpec, most: int
) -> tuple[tuple[Player, ...], ...]:
    if spec.fixed_seats and len(names) > most:
        raise InputError(f"with fixed seats, {len(names)} bots do not fit {most} seats")
    orders = seatings(names, players, spec.fixed_seats)
    return tuple(tuple(bots[name] for name in order) for order in orders)


def _cell(
    game: BaseGame,
    source: Source,
    variant: Variant,
    players: int,
    tables: tuple[tuple[Player, ...], ...],
) -> Cell:
    place = f"{variant.name} with {players} players"
    with located(f"{source.given}: {place}" if source.file else place):
        parameters = game.parameters.resolve(variant.settings(players))
        setup = game.prepare(parameters, players)
    for name in variant.overridden(players):
        notice = f"The variant {variant.family} sets {name}, but the sweep replaces that."
        setup = replace(setup, notices=[*setup.notices, notice])
    return Cell(variant.name, players, parameters, setup, tables, variant.family, variant.is_swept)
