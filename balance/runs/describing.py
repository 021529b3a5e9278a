"""Describes a study in a manifest, and restores something playable from a manifest."""

import platform
from collections.abc import Iterator
from dataclasses import asdict, replace
from importlib import metadata
from typing import Any

from balance.engine import Cooperative, Payoff, Setup, Teams
from balance.engine.authoring.bots import Player
from balance.engine.authoring.components import number_columns
from balance.engine.authoring.description import CHOICES, ROLLOUTS, BaseGame
from balance.engine.authoring.measures import Holding, Measure
from balance.engine.authoring.parameter_parts import TableCell
from balance.engine.authoring.taking import taken_tables, tallied_tables
from balance.engine.playing.digests import bots_digest, rules_digest
from balance.errors import InputError
from balance.games import owner_of
from balance.learning.network.model_file import model_bytes, read_model
from balance.plugins.fingerprint import fingerprint
from balance.runs.identity import seated_in
from balance.runs.manifest import (
    BotInfo,
    CellInfo,
    CellOfTable,
    GameInfo,
    HoldingInfo,
    Kind,
    Manifest,
    Matchup,
    MeasureInfo,
    OutcomeKind,
    ParameterInfo,
    Purpose,
    StoredFile,
    TallyInfo,
    TargetInfo,
)
from balance.runs.records import TableOfComponents
from balance.study import Cell, Study
from balance.tables import DataFile
from balance.version import __version__

_COSTS = ("cost", "price", "points")  # the columns that an effect is drawn against
_KINDS: dict[str, Kind] = {"i": "count", "f": "real", "b": "flag"}


def describe_game(game: BaseGame) -> GameInfo:
    outcome = game.outcome
    info = GameInfo(
        name=game.name,
        title=game.title,
        version=game.version,
        endings=list(game.endings),
        outcome=_kind_of_outcome(game),
        roles=list(game.roles),
        payoffs=(outcome.least, outcome.most) if isinstance(outcome, Payoff) else None,
        parameters=[
            ParameterInfo(
                name=name,
                default=_stored(info.default, {}),
                description=info.description,
                provenance=info.about.provenance,
                label=info.about.label,
            )
            for name, info in game.parameters.described().items()
        ],
        readings=list(game.readings),
        pictures_of=owner_of(game.pictures),
        plugin_pictures=bool(game.pictures) and not owner_of(game.pictures),
        measures=list(_measures(game)),
        holdings=[
            HoldingInfo(name=name, **asdict(spec.about))
            for name, spec in game.seat_row.fields.items()
            if isinstance(spec.about, Holding)
        ],
        last_resorts=list(game.last_resorts),
        gifts=[gift.parameter for gift in game.gifts],
        default_bot=game.default_bot,
        tallied_tables=list(tallied_tables(game)),
        tallies=[
            TallyInfo(name=name, **asdict(spec.about)) for name, spec in game.tallies.fields.items()
        ],
        lacks=[need for need in (ROLLOUTS, CHOICES) if game.lacks(need)],
        has_open_measures=game.has_open_measures,
    )
    return info.joined(info)  # in the order that they keep as they grow


def _kind_of_outcome(game: BaseGame) -> OutcomeKind:
    if isinstance(game.outcome, Teams):
        return "dealt teams" if game.outcome.dealt else "teams"
    if isinstance(game.outcome, Cooperative):
        return "cooperative"
    return "payoff" if isinstance(game.outcome, Payoff) else "ranked"


def _measures(game: BaseGame) -> Iterator[MeasureInfo]:
    for table, layout in (("games", game.game_row), ("seats", game.seat_row)):
        for name, spec in layout.fields.items():
            if isinstance(spec.about, Measure):
                kind = "label" if spec.about.labels else _KINDS[spec.dtype.kind]
                about = {"name": name, "table": table, "kind": kind, **asdict(spec.about)}
                yield MeasureInfo.model_validate(about)


def describe_study(study: Study) -> Manifest:
    matchups: list[Matchup] = []
    numbers: dict[str, int] = {}  # each matchup's number, by its JSON
    cells: list[CellInfo] = []
    files: dict[str, StoredFile] = {}
    bots: dict[str, Player] = {}
    set_cells, simulator = _set_cells(study), study.simulator
    parts = [name for name in (*study.swept, *set_cells) if study.game.parameters.part(name)]
    for cell in study.cells:
        values = cell.parameters.flat() | {name: _value_if_any(cell, name) for name in parts}
        matchup = Matchup(
            players=cell.players,
            seatings=[[player.name for player in seating] for seating in cell.seatings],
            deals=study.deals(cell),
            rules_digest=rules_digest(cell.setup.rules),
            members={key: list(names) for key, names in cell.setup.members.items()},
        )
        number = numbers.setdefault(matchup.model_dump_json(), len(matchups))
        if number == len(matchups):
            matchup.bots_digest = bots_digest(simulator, cell.setup.rules, seated_in(cell))
            matchups.append(matchup)
            bots |= {player.name: player for seating in cell.seatings for player in seating}
        cells.append(
            CellInfo(
                variant=cell.variant,
                players=cell.players,
                matchup=number,
                family=cell.family,
                is_swept=cell.is_swept,
                parameters={name: _stored(v, files) for name, v in values.items()},
                edited=[
                    n for n, at in set_cells.items() if at.name in cell.parameters.edited_cells()
                ],
                facts={} if cell.purpose else dict(cell.setup.facts),
                notices=list(cell.setup.notices),
                purpose=Purpose(**cell.purpose) if cell.purpose else None,
            )
        )
    models = {player.model for player in bots.values() if player.model}
    libraries = {name: metadata.version(name) for name in ("numba", "numpy")}
    manifest = Manifest(
        name=study.name,
        title=study.title,
        command=study.command,
        verb=study.verb,
        plugins=[plugin.name for plugin in study.source.plugins],
        seed=study.seed,
        swept=list(study.swept),
        set_cells=set_cells,
        targets=[TargetInfo(**asdict(target)) for target in study.targets],
        focus=[TargetInfo(**asdict(measure)) for measure in study.focus],
        skills=list(study.skills),
        minutes_per_turn=study.minutes_per_turn,
        playtests=study.playtests,
        component_tables=list(_component_tables(study)),
        component_tolerance=study.component_tolerance,
        versions={"balance": __version__, "python": platform.python_version(), **libraries},
        fingerprint=fingerprint(simulator),
        game=describe_game(study.game).model_copy(update={"unused": study.unused}),
        bots={name: _describe_bot(player) for name, player in bots.items()},
        cells=cells,
        matchups=matchups,
        data_files=files,
        models={model.digest: StoredFile.of(model_bytes(model)) for model in models},
    )
    return Manifest.model_validate_json(manifest.model_dump_json())  # as it will be read back


def _component_tables(study: Study) -> Iterator[TableOfComponents]:
    """Describe the tables that moves take from, and those that a file holds."""
    parameters = study.cells[0].parameters
    files = {
        i.about.table.components: i.about.table
        for i in parameters.described().values()
        if i.about.table
    }
    for components in dict.fromkeys([*taken_tables(study.game).values(), *files]):
        rows = files[components].rows(parameters) if components in files else {}
        cost = next((name for name in _COSTS if name in number_columns(components)), "")
        yield TableOfComponents(
            table=components.table,
            members=components.members,
            rows=list(rows),
            cost_column=cost,
            costs={name: cells[cost] for name, cells in rows.items() if cost in cells},
            staples=[name for name, cells in rows.items() if cells.get("staple") is True],
        )


def _set_cells(study: Study) -> dict[str, CellOfTable]:
    """Return the cells that any variant sets. A swept one keeps the name that the study gave it."""
    found: dict[str, CellOfTable] = {}
    for cell in study.cells:
        edited = cell.parameters.edited_cells()
        for name in (*study.swept, *edited) if edited else ():
            part = None if name in found else study.game.parameters.part(name)
            if isinstance(part, TableCell) and _value_if_any(cell, name) is not None:
                table, members = part.whole.name, part.table.components.members
                row = part.row_in(cell.parameters)
                place = CellOfTable(table=table, members=members, row=row, column=part.column)
                if place not in found.values():
                    found[name] = place
    return found


def _value_if_any(cell: Cell, name: str) -> Any:
    """Return a parameter's value, or None if a variant's table lacks that row, or its list that
    element.
    """
    try:
        return cell.parameters.value_of(name)
    except InputError:
        return None


def restore_setup(game: BaseGame, manifest: Manifest, cell: CellInfo) -> Setup:
    whole = {parameter.name for parameter in manifest.game.parameters}
    stored = {n: value for n, value in cell.parameters.items() if n in whole or value is not None}
    settings = {name: _restored(value, manifest) for name, value in stored.items()}
    return game.prepare(game.parameters.resolve(settings), cell.players)


def restore_player(game: BaseGame, manifest: Manifest, name: str) -> Player:
    bot = manifest.bots[name]
    model = read_model(manifest.models[bot.model].to_bytes(), game) if bot.model else None
    return replace(game.player(bot.base, name, bot.banned, bot.weights), model=model)


def _describe_bot(player: Player) -> BotInfo:
    usual = player.strategy.weighted({})
    return BotInfo(
        base=player.strategy.name,
        description=player.strategy.description,
        weights=dict(player.weights),
        changed=[name for name, value in player.weights.items() if value != usual[name]],
        banned=list(player.banned),
        model=player.model.digest if player.model else "",
    )


def _stored(value: Any, files: dict[str, StoredFile]) -> Any:
    if not isinstance(value, DataFile):
        return value
    files.setdefault(value.digest, StoredFile.of(value.content))
    about = {"file": value.name, "sheet": value.sheet, "built_in": value.built_in}
    return {**about, "digest": value.digest}


def _restored(value: Any, manifest: Manifest) -> Any:
    if not isinstance(value, dict):
        return value
    content = manifest.data_files[value["digest"]].to_bytes()
    return DataFile(value["file"], content, value["sheet"], value["built_in"])
