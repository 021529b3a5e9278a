"""From a function to a game: its sheets are read, and a survey finds what it does not declare."""

import linecache
import pickle
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Self

from balance.engine.authoring.parameters import Parameters
from balance.engine.compiler.fingerprint import digest
from balance.errors import InputError, located
from balance.plain.authoring import Declaration, GameFunction, Sheet
from balance.plain.definition import Blueprint, PlainGame, plain_game
from balance.plain.failures import explained
from balance.plain.parcel import endings_in, parcel_of, scratch_folder
from balance.plain.playing.faults import Fault
from balance.plain.playing.loading import PICKLED, run_unloaded
from balance.plain.playing.orders import BotOrder, Order, Script
from balance.plain.playing.structure import Structure
from balance.plain.playing.surveying import Survey, survey
from balance.plain.rules import PlainRules, pack, parameters_of
from balance.plain.vocabulary import vocabulary_of
from balance.plain.workers import in_a_worker, warm_up
from balance.tables import DataFile

_SURVEY_SEED = 1
_RANDOM_GAMES, _BOT_GAMES, _VARIANT_GAMES = 24, 2, 6  # the most, for each set of rules
_MOST_VARIANTS = 12


@dataclass(frozen=True)
class GameObject(DataFile):
    """A game that was handed over as an object, as from a notebook. Its content is a hash."""

    game: Any = field(default=None, compare=False)
    pickled: bytes = field(default=b"", compare=False, repr=False)

    @classmethod
    def of(cls, game: GameFunction) -> Self:
        import cloudpickle

        structure = Structure()
        sheets = [
            (s.path, s.folder) for s in game.declaration.rules.values() if isinstance(s, Sheet)
        ]
        identity = structure.digest([game.function, game.bots, _without_sheets(game.declaration)])
        sources = {file: linecache.getlines(file) for file in structure.files}
        new = [
            m
            for m in structure.modules
            if m.__name__ not in cloudpickle.list_registry_pickle_by_value()
        ]
        try:
            for module in new:  # a worker must play these as they are here, and not their files
                cloudpickle.register_pickle_by_value(module)
            pickled = cloudpickle.dumps((game, sources))
        except (pickle.PicklingError, TypeError) as error:
            raise InputError(
                f"{game.__name__} uses something that cannot be sent to another process ({error}). "
                "Put the game into a file, and run that by its path"
            ) from None
        finally:
            for module in new:
                cloudpickle.unregister_pickle_by_value(module)
        content = f"{identity} {digest(repr(sheets).encode())}".encode()
        return cls(f"{game.__name__}()", content, game=game, pickled=pickled)

    @property
    def identity(self) -> str:
        return self.content.split()[0].decode()

    def saved(self) -> Path:
        path = scratch_folder() / f"{self.digest}{PICKLED}"
        path.write_bytes(self.pickled)
        return path


def _without_sheets(game: Declaration) -> Declaration:
    rules = {name: about for name, about in game.rules.items() if not isinstance(about, Sheet)}
    return replace(game, rules=rules)


def discover(
    function: GameFunction, entry: Path, folder: Path, identity: str = ""
) -> tuple[PlainGame, list[Path]]:
    """Return the game, and all the files that it is made of.

    `entry` is its script, which runs in `folder`. For a pickled game, `identity` is its hash.
    """
    warm_up(2)
    game = function.declaration
    declared = {name: about for name, about in game.rules.items() if isinstance(about, Sheet)}
    sheets = {name: DataFile.read(sheet.path, sheet.folder) for name, sheet in declared.items()}
    sheet_paths = [sheet.folder / sheets[name].path for name, sheet in declared.items()]
    parameters = parameters_of(game, sheets)
    paths = (str(folder if identity else entry.parent),)
    script = Script(game.name, str(entry), str(folder), paths, "", game.seconds)
    script, found = _surveyed(script, list(_orders(game, parameters)), may_move=not identity)
    parcel = parcel_of(script, found, game.files, sheet_paths, identity)
    sources = (content for path, content in parcel.files.items() if path.endswith(".py"))
    with located(game.name):
        vocabulary = vocabulary_of(game, found, list(endings_in(sources)))
    files = [Path(parcel.root, path) for path in parcel.files if not path.endswith(PICKLED)]
    return plain_game(Blueprint(game, sheets, parcel, vocabulary), parameters), [
        *files,
        *sheet_paths,
    ]


def rebuilt(blueprint: Blueprint) -> PlainGame:
    """Return the game of a blueprint that has come from another process."""
    return plain_game(blueprint, parameters_of(blueprint.declaration, blueprint.sheets))


def _surveyed(script: Script, orders: list[Order], may_move: bool) -> tuple[Script, Survey]:
    """Survey the script. It runs in its own folder if it opens a file that lies only there."""
    home = Path(script.entry).parent
    with explained(script):
        try:
            return script, in_a_worker(run_unloaded, script, survey, orders)
        except Fault as fault:
            is_at_home = fault.missing_file and (home / fault.missing_file).exists()
            if not (may_move and is_at_home and script.folder != str(home)):
                raise
    return _surveyed(replace(script, folder=str(home)), orders, may_move=False)


def _orders(game: Declaration, parameters: type[Parameters]) -> Iterator[Order]:
    """Plan the survey: each player count, and then each switch and choice at the usual count."""
    usual = game.default_players or game.players[1]
    default = [BotOrder(name) for name in game.bots][:1]

    def order(settings: Mapping[str, Any], players: int, bot: BotOrder, games: int) -> Order:
        rules = pack(game, parameters.resolve(settings), players).rules
        assert isinstance(rules, PlainRules)
        return Order(rules.settings, {}, None, [bot], [[0] * players], _SURVEY_SEED, range(games))

    for players in dict.fromkeys([usual, *range(game.players[0], game.players[1] + 1)]):
        yield from (order({}, players, bot, _BOT_GAMES) for bot in default)
        yield order({}, players, BotOrder(), _RANDOM_GAMES)
    variants = [
        {name: value}
        for name, info in parameters.described().items()
        for value in ([not info.default] if info.annotation is bool else info.choices)
        if not info.is_list and value != info.default
    ]
    yield from (order(one, usual, BotOrder(), _VARIANT_GAMES) for one in variants[:_MOST_VARIANTS])
