"""The manifest: all that is needed to read, report and repeat a run, without the game's code."""

import base64
import json
from collections.abc import Iterator
from functools import cached_property
from typing import Any, Literal

import pydantic

from balance.engine.authoring.base import MAX_SEATS
from balance.engine.authoring.measures import HOLDING_BITS, GameRow, SeatRow
from balance.errors import InputError
from balance.learning.records import Learning
from balance.runs.records import (
    Experiments,
    Pairs,
    Pricing,
    Rollouts,
    Stopping,
    TableOfComponents,
    Tuning,
)
from balance.runs.stored_keys import STORED_KEYS, stored_as
from balance.study.playtests import Playtests
from balance.study.spec import COMPONENT_TOLERANCE
from balance.words import in_natural_order

FORMAT_VERSION = 1

_ENGINES_MEASURES = {*GameRow.fields, *SeatRow.fields, "role", "team"}

OutcomeKind = Literal["ranked", "cooperative", "teams", "dealt teams", "payoff"]
Kind = Literal["count", "real", "flag", "label"]


class MeasureInfo(pydantic.BaseModel):
    name: str
    table: Literal["games", "seats"]
    kind: Kind
    description: str = ""
    unit: str = ""
    labels: list[str] = []
    source: bool = False
    out_of: str = ""
    warning: bool = False
    key: bool = False
    dealt: bool = False

    def joined(self, other: "MeasureInfo") -> "MeasureInfo":
        """Return the measure with the labels of both, and a kind that holds the values of both."""
        if self.table != other.table or (self.kind == "label") != (other.kind == "label"):
            raise InputError(f"the game notes {self.name} in two ways; give each a name of its own")
        kind = max(self.kind, other.kind, key=["flag", "count", "real", "label"].index)
        is_alike = self.labels == other.labels
        labels = self.labels if is_alike else in_natural_order({*self.labels, *other.labels})
        return self.model_copy(update={"kind": kind, "labels": labels})


class TallyInfo(pydantic.BaseModel):
    name: str
    description: str
    of: str
    share: bool
    scale: int
    dealt: bool = False


class HoldingInfo(pydantic.BaseModel):
    name: str
    of: str
    dealt: bool

    def columns(self, matchup: "Matchup") -> list[str]:
        """Name the holding's columns in the stored seats. Each has bits for 64 components."""
        words = -(-len(matchup.members.get(self.of, ())) // HOLDING_BITS)
        return [f"{self.name}.{word}" for word in range(words)]


class ParameterInfo(pydantic.BaseModel):
    name: str
    default: Any
    description: str
    provenance: str
    label: str = ""


class CellOfTable(pydantic.BaseModel):
    """A cell that the study sets, with its row as the reports name it."""

    table: str
    members: str  # the `of` of the tallies that count its rows
    row: str
    column: str

    @property
    def name(self) -> str:
        return f"{self.table}.{self.row}.{self.column}"


class GameInfo(pydantic.BaseModel):
    name: str
    title: str
    version: int
    endings: list[str]
    outcome: OutcomeKind = "ranked"
    roles: list[str] = []
    payoffs: tuple[int | float, int | float] | None = (
        None  # the least and the most, in a game for a payoff
    )
    parameters: list[ParameterInfo] = []
    readings: list[tuple[str, str]] = []
    measures: list[MeasureInfo]
    tallies: list[TallyInfo] = []
    holdings: list[HoldingInfo] = []
    last_resorts: list[str] | None = None  # None if the folder is too old to say
    unused: list[str] = []  # as `Setup.unused`, in all cells
    gifts: list[str] = []  # the parameters that can help one seat
    default_bot: str = "planner"
    tallied_tables: list[str] = []  # each has the tallies TABLE_offered, _taken and _win
    pictures_of: str | None = None  # the built-in game whose pictures fit these results
    plugin_pictures: bool = False  # its plugin has pictures, for a report that names the plugin

    lacks: list[str] = []  # what it cannot offer, such as "rollouts"
    has_open_measures: bool = False  # its measures and endings grow with the games that are played

    def joined(self, other: "GameInfo") -> "GameInfo":
        """Return the description with the measures, labels and endings of both."""
        if not self.has_open_measures:
            return self
        measures = {measure.name: measure for measure in self.measures}
        for new in other.measures:
            measures[new.name] = measures.get(new.name, new).joined(new)
        engines = [m for m in measures.values() if m.name in _ENGINES_MEASURES]
        noted = [measures[name] for name in sorted(measures.keys() - _ENGINES_MEASURES)]
        ordered = sorted([*engines, *noted], key=lambda measure: measure.table)
        endings = in_natural_order({*self.endings, *other.endings})
        return self.model_copy(update={"measures": ordered, "endings": endings})

    def measures_of(self, table: str) -> Iterator[MeasureInfo]:
        return (measure for measure in self.measures if measure.table == table)


class BotInfo(pydantic.BaseModel):
    base: str
    description: str = ""
    weights: dict[str, float] = {}
    changed: list[str] = []  # the weights that differ from those of its base
    banned: list[str] = []
    model: str = pydantic.Field("", pattern="^[0-9a-f]*$")  # the digest of a learned bot's model


class TargetInfo(pydantic.BaseModel):
    name: str
    metric: str
    of: str
    min: float | None = None
    max: float | None = None
    change: str = ""  # such as "lower", if the metric is a change from the baseline
    skills: list[str] = []  # those that it is for, if not the study's


class Matchup(pydantic.BaseModel):
    """Rules and seatings that are played. Cells with equal ones share a matchup."""

    players: int
    seatings: list[list[str]]
    deals: int  # the planned deals
    rules_digest: str = ""
    bots_digest: str = ""  # version 0.1 wrote none
    members: dict[str, list[str]] = {}

    @property
    def bots(self) -> list[str]:
        return list(dict.fromkeys(bot for seating in self.seatings for bot in seating))


class Purpose(pydantic.BaseModel, frozen=True):
    """What a cell is for, if a question added it to the study's own."""

    kind: str  # the question's own word, such as "pair" or "ban"
    parent: int  # the study's own cell whose rules it plays
    bots: tuple[str, ...] = ()  # the bot in question first, then its opponent
    detail: str = ""  # the kind of move, or the step of the ladder
    skills: tuple[str, ...] = ()  # at a mixed table, the skill of each of `bots`
    is_stand_in: bool = False  # its learned bot was trained on other rules


class CellInfo(pydantic.BaseModel):
    model_config = STORED_KEYS

    variant: str
    players: int
    matchup: int = stored_as("play")
    family: str
    is_swept: bool = False
    parameters: dict[str, Any] = {}  # a data file is {"file", "sheet", "built_in", "digest"}
    edited: list[str] = []  # the names in `set_cells` that this cell sets itself
    facts: dict[str, Any] = {}
    notices: list[str] = []
    purpose: Purpose | None = stored_as("role", default=None)


class StoredFile(pydantic.BaseModel):
    encoding: Literal["utf-8", "base64"]
    content: str

    @classmethod
    def of(cls, content: bytes) -> "StoredFile":
        try:
            return cls(encoding="utf-8", content=content.decode())
        except UnicodeDecodeError:
            return cls(encoding="base64", content=base64.b64encode(content).decode())

    def to_bytes(self) -> bytes:
        return self.content.encode() if self.encoding == "utf-8" else base64.b64decode(self.content)


class Manifest(pydantic.BaseModel):
    model_config = STORED_KEYS

    format_version: int = FORMAT_VERSION
    status: Literal["partial", "complete"] = "partial"
    name: str
    title: str
    command: str = ""
    verb: str = "run"  # the command's verb, which says what the reader asked
    seed: int
    swept: list[str] = []
    set_cells: dict[str, CellOfTable] = {}  # by their names among each cell's parameters
    targets: list[TargetInfo] = []
    focus: list[TargetInfo] = []  # the measures that the study is about, without limits
    skills: list[str] = []  # those that the goals are for, if not all
    levers_tried: list[str] = []  # by the search for a remedy, in words
    levers_tried_for: str = ""  # the wish of the one goal that a report's own search was for
    minutes_per_turn: float | None = None
    playtests: Playtests | None = None
    rollouts: list[Rollouts] = stored_as("forks", default=[])
    component_tables: list[TableOfComponents] = []
    component_tolerance: float = COMPONENT_TOLERANCE
    experiments: list[Experiments] = []
    pairs: list[Pairs] = []
    pricing: Pricing | None = None
    stopping: Stopping | None = None
    tuning: Tuning | None = None
    learning: Learning | None = None
    versions: dict[str, str] = {}
    plugins: list[str] = []  # their paths as they were given; nothing ever runs them from here
    fingerprint: dict[str, str] = {}
    game: GameInfo
    bots: dict[str, BotInfo]
    cells: list[CellInfo]
    matchups: list[Matchup] = stored_as("plays")
    data_files: dict[str, StoredFile] = {}  # by digest
    models: dict[str, StoredFile] = {}  # by digest. A folder keeps them as files of their own

    @classmethod
    def parse(cls, content: bytes) -> "Manifest":
        try:
            version = json.loads(content)["format_version"]
            is_newer = version > FORMAT_VERSION
            manifest = None if is_newer else cls.model_validate_json(content)
        except (ValueError, KeyError, TypeError, RecursionError):
            raise InputError("it is damaged, or is not a manifest of balance") from None
        if manifest is None:
            raise InputError(
                f"it has format version {version}, and this balance reads up to "
                f"{FORMAT_VERSION}; upgrade balance"
            )
        if contradiction := next(manifest._contradictions(), ""):
            raise InputError(f"it is damaged: {contradiction}")
        return manifest

    def _contradictions(self) -> Iterator[str]:
        """Yield each contradiction that no run would have written, and that readers rule out."""
        if not self.cells or self.cells[0].purpose:
            yield "it has no cell of the study's own"
        for matchup in self.matchups:
            if matchup.deals < 1 or not 1 <= matchup.players <= MAX_SEATS or not matchup.seatings:
                yield "a matchup has no deals, players or seatings"
            if any(len(seating) != matchup.players for seating in matchup.seatings):
                yield "a seating does not fit its number of players"
            if not self.bots.keys() >= set(matchup.bots):
                yield "a seating names an unknown bot"
        for cell in self.cells:
            if (
                not 0 <= cell.matchup < len(self.matchups)
                or self.matchups[cell.matchup].players != cell.players
            ):
                yield f"the cell {cell.variant} has no matchup"
            if cell.purpose and not 0 <= cell.purpose.parent < len(self.cells):
                yield f"the cell {cell.variant} has no parent"
            named = {*self.swept, *self.set_cells, *cell.edited}
            named |= {parameter.name for parameter in self.game.parameters}
            if not cell.parameters.keys() >= named:
                yield f"the cell {cell.variant} lacks a parameter"
        if not all(bot.weights.keys() >= set(bot.changed) for bot in self.bots.values()):
            yield "a bot lacks one of its weights"

    @property
    def own_cells(self) -> list[CellInfo]:
        """The study's own cells, which come before any that a question added."""
        return [cell for cell in self.cells if cell.purpose is None]

    @property
    def game_object(self) -> str:
        """The name of the function that was played, if it was handed over as an object."""
        return next((name.removesuffix("()") for name in self.plugins if name.endswith("()")), "")

    @property
    def is_a_search(self) -> bool:
        """Whether its variants are what a tuning or a pricing found."""
        return bool(self.tuning or self.pricing)

    @property
    def is_random_play(self) -> bool:
        """Whether the study's own bots make nothing but random choices."""
        bots = (self.bots[name] for name in self.line_up)
        return all(bot.base == "random" or bot.weights.get("noise") == 1 for bot in bots)

    @cached_property
    def line_up(self) -> list[str]:
        """The bots of the study's own cells. A report asks for them anew in each cell."""
        matchups = (self.matchups[cell.matchup] for cell in self.own_cells)
        return list(dict.fromkeys(bot for matchup in matchups for bot in matchup.bots))


def model_file(digest: str) -> str:
    """Return the path of a model's file within a result folder."""
    return f"models/{digest[:16]}.npz"


def shown(value: Any) -> Any:
    """Return a stored parameter as users know it: a data file by its name."""
    if isinstance(value, dict):
        return f"{value['file']} (built in)" if value["built_in"] else value["file"]
    return value
