"""Bots: a policy kernel, a record of weights, and a memory per seat."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from balance.engine.authoring.chance import Stream
from balance.engine.authoring.moves import is_banned, make_move
from balance.engine.authoring.records import Array, Field, Record, ints
from balance.engine.kernel import fast_kernel
from balance.errors import InputError, unknown

MAX_COMPONENT_BANS = 128

# policy(state, rules, bot, mind, whim, moves) -> move. `moves` is scratch space for legal moves.
Policy = Callable[[Any, Any, Any, Any, Stream, Array], int]


@dataclass(frozen=True)
class Weight:
    default: float
    description: str
    low: float
    high: float
    tuned: bool


def weight(default: float, description: str, *, low: float, high: float, tuned: bool = True) -> Any:
    """Declare a number that shapes a bot's play. Changing it needs no compiling.

    `tuned=False` keeps `balance tune --bot` off a weight that sets a style or an effort.
    """
    return Field(about=Weight(default, description, low, high, tuned))


class Bot(Record):
    """What every bot has. A policy's own weights go in a subclass."""

    policy: int
    banned: int  # a bit for each kind of move
    component_bans: int  # how many entries of `banned_takes` are in use
    banned_takes: Array = ints(MAX_COMPONENT_BANS)  # a kind of move and a component, as a move
    only_take: int  # if not 0, all components but the one with this number, from 1, are banned
    noise: float = weight(0.0, "Chance of making a random move instead", low=0, high=1, tuned=False)


class Mind(Record):
    """A seat's memory, blank at the start of each game.

    A policy must cope with finding it blank later too, and with the engine playing another move
    than the one it chose, as noise does.
    """


@fast_kernel
def may(bot: Bot, kind: int) -> bool:
    """Return whether the bot is free of a ban on this kind of move."""
    return not is_banned(bot.banned, kind)


@fast_kernel
def may_take(bot: Bot, kind: int, component: int) -> bool:
    """Return whether the bot is free to take this component with this kind of move."""
    for index in range(bot.component_bans):
        if bot.banned_takes[index] == make_move(kind, component):
            return False
    return may(bot, kind) and (bot.only_take == 0 or bot.only_take == component + 1)


def copy_bans(source: Bot, target: Bot) -> None:
    for name in ("banned", "component_bans", "banned_takes", "only_take"):
        setattr(target, name, source[name])


@dataclass(frozen=True)
class Strategy:
    """A bot that a study can name. Styles are strategies that share a policy.

    `weights` is a `Bot` class and `mind` a `Mind` class. Each bot has its own, whatever their
    fields are called. `prepare(rules, bot)` fills tables in the bot's record, once, in Python.
    """

    name: str
    description: str
    policy: Policy | None  # None plays at random
    weights: type[Bot] = Bot
    mind: type[Mind] = Mind
    # The weights that differ from their defaults
    values: Mapping[str, float] = field(default_factory=dict)
    # prepare(rules, bot) fills tables in the bot's record from the rules and its weights, in Python
    prepare: Callable[[Any, Any], None] | None = None

    def style(self, name: str, description: str, **values: float) -> "Strategy":
        """Return a strategy with the same policy and other weights."""
        return replace(self, name=name, description=description, values=values)

    @property
    def declared(self) -> dict[str, Weight]:
        fields = self.weights.fields.items()
        return {name: spec.about for name, spec in fields if isinstance(spec.about, Weight)}

    def weighted(self, changes: Mapping[str, Any]) -> dict[str, float]:
        """Return all of the strategy's weights, with `changes` checked and applied."""
        declared = self.declared
        for name, value in changes.items():
            if name not in declared:
                raise unknown("weight", name, declared)
            low, high = declared[name].low, declared[name].high
            if isinstance(value, bool) or not isinstance(value, int | float):
                raise InputError(f"{name}: must be a number from {low} to {high}")
            if not low <= value <= high:
                raise InputError(f"{name}: {value} is out of range ({low} to {high})")
            if self.weights.fields[name].dtype.kind == "i" and value != int(value):
                raise InputError(f"{name}: must be a whole number, not {value}")
        return {name: spec.default for name, spec in declared.items()} | {**self.values, **changes}


SEARCH, LEARNED = "search", "learned"
RANDOM = Strategy("random", "Picks uniformly among the legal moves", None)


@dataclass(frozen=True)
class Player:
    """A strategy with its weights and bans settled, ready to take a seat."""

    name: str
    strategy: Strategy
    weights: Mapping[str, float]
    banned: tuple[str, ...] = ()  # kinds of move, and components as TABLE.ROW
    model: Any = None  # what the learned bot has learned: a network.model.Model
    insists_on: str = ""  # a component as TABLE.ROW. Every move that does not take it is banned
    insists_by: tuple[str, ...] = ()  # the kinds of move that may take it, if not all
