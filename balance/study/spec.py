"""A study's keys as they are written, before they are checked against its game."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from os.path import isfile
from pathlib import Path
from typing import Annotated, Any, Self

import numpy as np
import pydantic

from balance.engine.authoring.description import BaseGame
from balance.engine.authoring.parameter_info import show_value
from balance.engine.authoring.parameters import checked_keys
from balance.errors import InputError, located
from balance.games import is_game, template_names
from balance.plain.authoring import GameFunction
from balance.plain.discovering import GameObject
from balance.plain.openspiel import PREFIX
from balance.plugins import game_with, games_of
from balance.plugins.folders import is_plugin_path, read_plugin
from balance.study.toml import check_size, parse_toml
from balance.tables import DataFile, decode, read_bytes

Given = str | Path | GameFunction  # a study file, a game's name, a plugin, or a game itself

_WRITTEN_BY_RUNS = ("suggested", "priced", "tuned")  # the studies in a result folder

COMPONENT_TOLERANCE = 0.03  # the allowed change in win share, up or down
DEFAULT_GAMES = 20_000
DEFAULT_MOST_GAMES = 2_000_000  # the cap on games under `precision`
MAX_GAMES = 10**9  # in one cell


def _whole(low: int, high: int) -> Any:
    def check(value: Any) -> int:
        if isinstance(value, bool) or not isinstance(value, int | float) or value % 1:
            raise ValueError(f"must be a whole number, not {show_value(value)}")
        if not low <= value <= high:
            raise ValueError(f"{value} is out of range ({low:,} to {high:,})")
        return int(value)

    return pydantic.BeforeValidator(check)


def _one_or_more(value: Any) -> Any:
    if value == []:
        raise ValueError("the list is empty")
    return value if isinstance(value, list) else [value]


def _precision(value: Any) -> float:
    if isinstance(value, bool) or not isinstance(value, int | float) or not 1e-5 <= value < 0.5:
        raise ValueError(f"must be a share from 0.00001 to below 0.5, not {show_value(value)}")
    return value


_Several = pydantic.BeforeValidator(_one_or_more)


def _positive(most: float) -> Any:
    def check(value: Any) -> float:
        if isinstance(value, bool) or not isinstance(value, int | float) or not 0 < value <= most:
            raise ValueError(f"must be a number above 0, up to {most:,g}, not {show_value(value)}")
        return float(value)

    return pydantic.BeforeValidator(check)


class PriceSpec(pydantic.BaseModel, frozen=True):
    """The keys of `[price]`."""

    table: str = ""
    column: str = ""
    fixed: Annotated[list[str], _Several] = []  # rows that keep their values
    only: Annotated[list[str], _Several] = []  # if any are named, the only rows that may change
    keep_total: pydantic.StrictBool = False

    @classmethod
    def checked(cls, keys: Mapping[str, Any]) -> Self:
        return checked_keys(cls, keys)


class StudySpec(pydantic.BaseModel):
    """The keys of a study file."""

    title: str = ""
    game: str
    plugins: Annotated[
        list[str], pydantic.BeforeValidator(lambda v: [v] if isinstance(v, str) else v)
    ] = []
    players: Annotated[list[Annotated[int, _whole(0, 1000)]], _Several] = []
    bots: Annotated[list[str], _Several] = []
    fixed_seats: pydantic.StrictBool = False
    games: Annotated[int, _whole(1, MAX_GAMES)] = DEFAULT_GAMES
    seed: Annotated[int, _whole(0, 2**63 - 1)] = 1
    precision: Annotated[float | None, pydantic.BeforeValidator(_precision)] = None
    max_games: Annotated[int, _whole(1, MAX_GAMES)] = DEFAULT_MOST_GAMES
    robust: pydantic.StrictBool = False
    panel: pydantic.StrictBool | None = None  # None plays it if a report is written
    panel_games: Annotated[int | None, _whole(1, MAX_GAMES)] = None
    skills: Annotated[list[str], _Several] = []  # those that the goals are for, if not all
    remedy: pydantic.StrictBool = True  # whether a report tries the game's levers on a problem
    experiments: pydantic.StrictBool = True  # whether to test the components that seats choose
    component_tolerance: Annotated[float, _positive(1)] = COMPONENT_TOLERANCE
    focus: Annotated[list[str], _Several] = []
    playtests: str = ""
    minutes_per_turn: Annotated[float | None, _positive(10_000)] = None
    # The budgets of `search` in the ladder.
    budgets: list[Annotated[int, _whole(1, 100_000)]] = [100, 400]
    rules: dict[str, Any] = {}
    sweep: dict[str, Any] = {}
    variants: dict[str, dict[str, Any]] = {}
    bot: dict[str, dict[str, Any]] = {}
    targets: dict[str, Any] = {}
    search: dict[str, Any] = {}
    learn: dict[str, Any] = {}
    price: dict[str, Any] = {}

    @classmethod
    def checked(cls, keys: Mapping[str, Any]) -> Self:
        return checked_keys(cls, keys)


@dataclass(frozen=True)
class Source:
    """A study file or a game's name, with the caller's overrides."""

    given: str
    keys: Mapping[str, Any]
    overrides: Mapping[str, Any] = field(default_factory=dict)
    file: Path | None = None
    plugins: tuple[DataFile, ...] = ()

    @property
    def game(self) -> BaseGame:
        with located(self.given if self.file else None):
            name = StudySpec.checked(self.keys).game
        games_of(self.plugins)  # load the plugins here, so their errors are not blamed on the study
        with located(self.given if self.file else None):
            return game_with(name, self.plugins)

    @property
    def name(self) -> str:
        """The name of its result folder. A file called `study.toml` goes by its directory.

        A study that a run wrote goes by that run's folder too, as in `river-suggested`.
        """
        if not self.file:
            return self.keys["game"]
        is_unnamed = self.file.stem == "study"
        named = self.file.resolve().parent if is_unnamed else self.file.absolute().with_suffix("")
        if named.name in _WRITTEN_BY_RUNS and named.with_name("manifest.json").is_file():
            return f"{named.parent.resolve().name}-{named.name}"
        return named.name or self.file.stem

    def spec(self) -> StudySpec:
        """The study's keys with the overrides applied. In a table they replace single entries."""
        with located(self.given if self.file else None):
            merged = StudySpec.checked(self.keys).model_dump(exclude_unset=True)
        rules = self.game.parameters.model_fields
        for key in self.overrides.keys() & rules.keys() - StudySpec.model_fields.keys():
            raise InputError(f"{key} is a rule; write rules={{'{key}': …}}")
        overrides = StudySpec.checked({"game": self.keys["game"], **self.overrides})
        for key, value in overrides.model_dump(exclude_unset=True).items():
            if key == "plugins":
                merged[key] = [plugin.name for plugin in self.plugins]
            elif key == "sweep":
                merged[key] = dotted(merged.get(key, {})) | dotted(value)
            elif key != "rules":  # overridden rules form their own layer over the file's
                merged[key] = merged.get(key, {}) | value if isinstance(value, dict) else value
        return StudySpec.model_validate(merged)

    def most_games(self, spec: StudySpec) -> int:
        """The cap under `precision`: `max_games`, or else a `games` given along with it."""
        for keys in (self.overrides, self.keys):
            if "max_games" in keys:
                return spec.max_games
            if "games" in keys and (keys is self.overrides or "precision" not in self.overrides):
                return spec.games
        return spec.max_games

    def place(self, key: str, entry: str | None = None) -> str:
        """Say where a key was set, for messages."""
        table = self.overrides.get(key)
        if table is not None and (entry is None or entry in {*table, *dotted(table)}):
            return key
        return f"{self.given}: {key}" if self.file else key

    def folder(self, key: str, entry: str | None = None) -> Path:
        """Return the folder to which the paths under a key are relative."""
        return self.file.parent if self.file and self.place(key, entry) != key else Path()


def read_source(study: Given, overrides: Mapping[str, Any]) -> Source:
    check_size(overrides)
    overrides = {key: _plain(value) for key, value in overrides.items() if value is not None}
    if "game" in overrides:
        raise InputError("the game cannot be overridden; name it as the study")
    named = StudySpec.checked({"game": "", "plugins": overrides.get("plugins", [])}).plugins
    plugins = read_plugins(named)
    if isinstance(study, GameFunction):
        own = GameObject.of(study)
        return Source(
            own.name, {"game": study.declaration.name}, overrides, plugins=(own, *plugins)
        )
    if callable(study):
        raise InputError(f"{study.__name__} is no game yet; put @balance.game(players=…) above it")
    given, path = str(study), Path(study)
    if _is_plugin(given, plugins):
        name, plugins = game_in(given, plugins)
        return Source(given, {"game": name}, overrides, plugins=plugins)
    is_path = isfile(path) or path.suffix or len(path.parts) != 1  # noqa: PTH113 (never raises)
    if is_game(given) or given in games_of(plugins) or not is_path:
        return Source(given, {"game": game_with(given, plugins).name}, overrides, plugins=plugins)
    keys = read_keys(study)
    with located(given):
        spec = StudySpec.checked(keys)
        listed = [str(path.parent / name) for name in spec.plugins]
        if spec.game.startswith(PREFIX):
            keys["game"], listed = game_in(spec.game, ())[0], [*listed, spec.game]
        files = read_plugins(listed)
    return Source(given, keys, overrides, path, read_plugins([*(p.name for p in files), *named]))


def read_keys(study: str | Path) -> dict[str, Any]:
    """Read a study file's keys without checking them."""
    content = read_bytes(Path(study))
    with located(str(study)):
        # Text pasted from a web page has no-break spaces.
        return parse_toml(decode(content).replace("\xa0", " "))


def read_plugins(paths: Iterable[Given] | Given) -> tuple[DataFile, ...]:
    """Read each plugin once, however its path is written."""
    given = [paths] if isinstance(paths, str | Path | GameFunction) else paths
    files = (
        GameObject.of(one) if isinstance(one, GameFunction) else read_plugin(one) for one in given
    )
    return tuple({Path(file.name).resolve(): file for file in files}.values())


def _is_plugin(name: str, plugins: tuple[DataFile, ...]) -> bool:
    """Whether the name means a plugin.

    A game wins over a folder of its name; a template does not.
    """
    is_built_in = is_game(name) and name not in template_names()
    if is_built_in or not is_plugin_path(name):
        return False
    try:
        return name not in games_of(plugins)
    except InputError:  # a bot may import this plugin. Any other error comes again beside it
        return True


def game_in(name: str, plugins: tuple[DataFile, ...]) -> tuple[str, tuple[DataFile, ...]]:
    """Return the game's name and the plugins. If a plugin is named as the game, it joins them."""
    if not _is_plugin(name, plugins):
        return name, plugins
    (plugin,) = read_plugins([name])
    if not (own := games_of([plugin])):
        raise InputError(f"{name} has no game of its own. Name a game, and add --plugin {name}")
    return next(iter(own)), read_plugins([*(other.name for other in plugins), name])


def dotted(table: Mapping[str, Any], prefix: str = "") -> dict[str, Any]:
    """Flatten nested tables into one, with dotted keys."""
    flat: dict[str, Any] = {}
    for key, value in table.items():
        is_table = isinstance(value, Mapping) and value
        entries = dotted(value, f"{prefix}{key}.") if is_table else {f"{prefix}{key}": value}
        for name in entries.keys() & flat.keys():
            raise InputError(f"{name} is set twice")
        flat.update(entries)
    return flat


def _plain(value: Any) -> Any:
    """Convert a Python caller's value to the types that TOML gives."""
    if isinstance(value, Mapping):
        return {str(key): _plain(item) for key, item in value.items()}
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    if isinstance(value, list | tuple | range):
        return [_plain(item) for item in value]
    return str(value) if isinstance(value, Path) else value
