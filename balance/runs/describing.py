"""From a study to its manifest, and from a manifest back to something playable."""

import platform
from collections.abc import Iterator
from dataclasses import asdict
from importlib import metadata
from typing import Any

from balance.engine import Cooperative, Game, Payoff, Setup, Teams
from balance.engine.authoring.bots import Player
from balance.engine.authoring.measures import Measure
from balance.engine.compiler.stamp import digest
from balance.games import owner_of
from balance.plugins import fingerprint
from balance.runs.manifest import (
    BotInfo,
    CellInfo,
    GameInfo,
    Kind,
    Manifest,
    MeasureInfo,
    OutcomeKind,
    ParameterInfo,
    Play,
    Purpose,
    StoredFile,
    TallyInfo,
    TargetInfo,
)
from balance.study import Study
from balance.tables import DataFile
from balance.version import __version__

_KINDS: dict[str, Kind] = {"i": "count", "f": "real", "b": "flag"}


def describe_game(game: Game) -> GameInfo:
    outcome = game.outcome
    return GameInfo(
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
            )
            for name, info in game.parameters.described().items()
        ],
        readings=list(game.readings),
        pictures_of=owner_of(game.pictures),
        plugin_pictures=bool(game.pictures) and not owner_of(game.pictures),
        measures=list(_measures(game)),
        tallies=[
            TallyInfo(name=name, **asdict(spec.about)) for name, spec in game.tallies.fields.items()
        ],
    )


def _kind_of_outcome(game: Game) -> OutcomeKind:
    if isinstance(game.outcome, Teams):
        return "dealt teams" if game.outcome.dealt else "teams"
    if isinstance(game.outcome, Cooperative):
        return "cooperative"
    return "payoff" if isinstance(game.outcome, Payoff) else "ranked"


def _measures(game: Game) -> Iterator[MeasureInfo]:
    for table, layout in (("games", game.game_row), ("seats", game.seat_row)):
        for name, spec in layout.fields.items():
            if isinstance(spec.about, Measure):
                kind = "label" if spec.about.labels else _KINDS[spec.dtype.kind]
                about = {"name": name, "table": table, "kind": kind, **asdict(spec.about)}
                yield MeasureInfo.model_validate(about)


def describe_study(study: Study) -> Manifest:
    plays: list[Play] = []
    cells: list[CellInfo] = []
    files: dict[str, StoredFile] = {}
    bots: dict[str, BotInfo] = {}
    for cell in study.cells:
        play = Play(
            players=cell.players,
            seatings=[[player.name for player in seating] for seating in cell.seatings],
            deals=study.deals(cell),
            rules_digest=rules_digest(cell.setup),
            members={key: list(names) for key, names in cell.setup.members.items()},
        )
        if play not in plays:
            plays.append(play)
            seated = {player.name: player for seating in cell.seatings for player in seating}
            bots |= {name: _describe_bot(player) for name, player in seated.items()}
        cells.append(
            CellInfo(
                variant=cell.variant,
                players=cell.players,
                play=plays.index(play),
                family=cell.family,
                is_swept=cell.is_swept,
                parameters={name: _stored(v, files) for name, v in cell.parameters.flat().items()},
                facts={} if cell.role else dict(cell.setup.facts),
                notices=list(cell.setup.notices),
                role=Purpose(**cell.role) if cell.role else None,
            )
        )
    libraries = {name: metadata.version(name) for name in ("numba", "numpy")}
    manifest = Manifest(
        name=study.name,
        title=study.title,
        command=study.command,
        verb=study.verb,
        plugins=[plugin.name for plugin in study.source.plugins],
        seed=study.seed,
        swept=list(study.swept),
        targets=[TargetInfo(**asdict(target)) for target in study.targets],
        versions={"balance": __version__, "python": platform.python_version(), **libraries},
        fingerprint=fingerprint(study.simulator, study.source.plugins),
        game=describe_game(study.game),
        bots=bots,
        cells=cells,
        plays=plays,
        data_files=files,
    )
    return Manifest.model_validate_json(manifest.model_dump_json())  # as it will be read back


def rules_digest(setup: Setup) -> str:
    return digest(setup.rules.raw.tobytes())


def restore_setup(game: Game, manifest: Manifest, cell: CellInfo) -> Setup:
    settings = {name: _restored(value, manifest) for name, value in cell.parameters.items()}
    return game.prepare(game.parameters.resolve(settings), cell.players)


def restore_player(game: Game, manifest: Manifest, name: str) -> Player:
    bot = manifest.bots[name]
    return game.player(bot.base, name, bot.banned, bot.weights)


def _describe_bot(player: Player) -> BotInfo:
    usual = player.strategy.weighted({})
    return BotInfo(
        base=player.strategy.name,
        description=player.strategy.description,
        weights=dict(player.weights),
        changed=[name for name, value in player.weights.items() if value != usual[name]],
        banned=list(player.banned),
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
