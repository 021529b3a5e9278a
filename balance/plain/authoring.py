"""What the author of a plain game writes: `@balance.game`, `balance.rule` and `balance.Sheet`."""

import inspect
import math
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from balance.words import capital, spaced

MOST_SEATS = 8
_RESERVED_BOTS = ("random", "search", "learned")
_RESERVED_WEIGHTS = ("noise", "base", "banned", "model")  # a study's [bot.NAME] has these keys


@dataclass(frozen=True)
class Rule:
    """A keyword of a game or of a bot, with all that its author says about it."""

    default: Any
    description: str = ""
    low: float | None = None
    high: float | None = None
    choices: tuple[str, ...] = ()
    per_seat: bool = False
    label: str = ""


def rule(
    default: Any,
    description: str = "",
    *,
    low: float | None = None,
    high: float | None = None,
    choices: Sequence[str] = (),
    per_seat: bool = False,
    label: str = "",
) -> Any:
    """Give a keyword a description, a range or a label, as in `coins=balance.rule(5, low=0)`.

    choices:  the texts that it may be.
    per_seat: the function gets a list with a whole number for each seat.
    label:    what a report's sentences call it, if not by its name.
    """
    for value in default if isinstance(default, list | tuple) else [default]:
        if choices and value not in choices:
            raise ValueError(f"the default {value!r} is not among the choices")
        if (low is not None and value < low) or (high is not None and value > high):
            raise ValueError(f"the default {value!r} lies outside its own range")
        if per_seat and type(value) is not int:
            raise TypeError("a rule with per_seat=True takes whole numbers")
    return Rule(default, description, low, high, tuple(choices), per_seat, label)


class Sheet:
    """A spreadsheet as the default of a keyword. The function gets its rows.

    The path is relative to the game's file. Each column's type follows from its cells, unless it
    is given, as in `Sheet("cards.csv", rank=str)`.
    """

    def __init__(self, path: str | Path, description: str = "", /, **types: type) -> None:
        if wrong := [name for name, kind in types.items() if kind not in (int, float, bool, str)]:
            raise TypeError(f"the type of the column {wrong[0]} must be int, float, bool or str")
        self.path, self.description, self.types = str(path), description, types
        author = sys._getframe(1).f_globals.get("__file__")
        self.folder = Path(author).absolute().parent if author else Path.cwd()

    def __iter__(self) -> Iterator[Any]:
        raise TypeError(
            "a Sheet has rows only as a keyword of the game, as in "
            f'def my_game(game, cards=balance.Sheet("{self.path}"))'
        )


@dataclass(frozen=True)
class BotDeclaration:
    name: str
    description: str
    weights: Mapping[str, Rule]


@dataclass(frozen=True)
class Declaration:
    """All that a game's author has declared. It holds none of the author's code."""

    name: str
    title: str
    version: int
    players: tuple[int, int]
    default_players: int | None
    roles: tuple[str, ...]
    teams: tuple[str, ...]
    payoff: tuple[float, float] | None
    acquires: tuple[str, ...]
    uses: tuple[str, ...]
    files: tuple[str, ...]
    move_cap: int
    seconds: float
    rules: Mapping[str, Rule | Sheet]
    bots: Mapping[str, BotDeclaration] = field(default_factory=dict)  # the default one is first


class GameFunction:
    """A function under `@balance.game`, with its bots."""

    def __init__(self, function: Callable[..., Any], declaration: Declaration) -> None:
        self.function, self.declaration = function, declaration
        self.bots: dict[str, Callable[..., Any]] = {}
        self.__name__, self.__doc__ = function.__name__, function.__doc__

    def __call__(self, *arguments: Any, **keywords: Any) -> Any:
        return self.function(*arguments, **keywords)

    def __repr__(self) -> str:
        return f"<game {self.declaration.name}>"

    def bot(self, function: Callable[..., Any] | None = None, *, default: bool = False) -> Any:
        """Add a bot: a function of (question, options, sees, rng) that returns one of the options.

        Its keywords are its weights. The first bot is the default, unless another says it is.
        """
        if function is None:
            return lambda function: self.bot(function, default=default)
        name = function.__name__
        if name in _RESERVED_BOTS:
            raise ValueError(f"there is a bot called {name} already")
        keywords = _keywords_of(function, "question, options, sees, rng")
        weights = {
            key: value
            for key, value in keywords.items()
            if isinstance(value, Rule) and isinstance(value.default, int | float)
        }
        if taken := weights.keys() & {*_RESERVED_WEIGHTS}:
            raise ValueError(f"every bot has the key {taken.pop()} already; rename that weight")
        summary = (inspect.getdoc(function) or "").partition("\n")[0].rstrip(".")
        new = {name: BotDeclaration(name, summary or f"The function {name}", weights)}
        bots = {**(new if default else {}), **self.declaration.bots, **new}
        self.bots[name], self.declaration = function, replace(self.declaration, bots=bots)
        return function


def game(
    function: None = None,
    /,
    *,
    players: int | Sequence[int] | None = None,
    title: str = "",
    name: str = "",
    default_players: int | None = None,
    roles: Sequence[str] = (),
    teams: Sequence[str] = (),
    payoff: tuple[float, float] | None = None,
    acquires: Sequence[str] = (),
    uses: Sequence[str] = (),
    files: Sequence[str] = (),
    move_cap: int = 100_000,
    seconds: float = 10,
    version: int = 1,
) -> Callable[[Callable[..., Any]], GameFunction]:
    """Make a game of a function that plays it once. Its keywords are the rules.

    players:  their number, or the fewest and the most.
    roles:    names that are dealt evenly to the seats, as `game.roles`.
    teams:    their names. Seats take them in turn, unless the game notes each seat's `team`.
    payoff:   the least and the most that a seat can score, in a game for points and not for a win.
    acquires, uses: the questions by which a seat gets a sheet's row, or only plays one that it has.
    files:    patterns of data files that the game reads only now and then, such as "maps/*.csv".
    move_cap: the decisions after which a game is stopped unfinished.
    seconds:  how long the function may run without a decision before it counts as stuck.

    `title` is for reports and `name` for study files; both default to the function's name.
    `default_players` is played unless a study says otherwise. Raise `version` to refuse the learned
    bot's older models.
    """
    if function is not None or players is None:
        raise TypeError("say how many can play, as in @balance.game(players=(2, 4))")
    counts = [players] if isinstance(players, int) else list(players)
    if not counts or not all(type(count) is int and 1 <= count <= MOST_SEATS for count in counts):
        raise ValueError(f"players must be a number, or (fewest, most), from 1 to {MOST_SEATS}")
    fewest, most = min(counts), max(counts)
    if default_players is not None and not fewest <= default_players <= most:
        raise ValueError(f"default_players must be from {fewest} to {most}")
    if payoff is not None and not -math.inf < payoff[0] < payoff[1] < math.inf:
        raise ValueError("payoff needs the least score that a seat can get, and then the most")
    if teams and payoff:
        raise ValueError("a game has teams or a payoff, but not both")
    if not (move_cap >= 1 and seconds > 0):
        raise ValueError("move_cap and seconds must be above 0")

    def decorate(function: Callable[..., Any]) -> GameFunction:
        rules = _keywords_of(function, "game")
        if inspect.isgeneratorfunction(function) or inspect.iscoroutinefunction(function):
            raise TypeError("a game is an ordinary function, without yield or async")
        declaration = Declaration(
            name=name or function.__name__.replace("_", "-"),
            title=title or capital(spaced(name or function.__name__)),
            version=version,
            players=(fewest, most),
            default_players=default_players,
            roles=_names("roles", roles, range(max(2, most), 25)),
            teams=_names("teams", teams, range(2, MOST_SEATS + 1)),
            payoff=payoff,
            acquires=_texts(acquires),
            uses=_texts(uses),
            files=_texts(files),
            move_cap=move_cap,
            seconds=seconds,
            rules=rules,
        )
        return GameFunction(function, declaration)

    return decorate


def _texts(given: Sequence[str]) -> tuple[str, ...]:
    return (given,) if isinstance(given, str) else tuple(map(str, given))


def _names(what: str, given: Sequence[str], allowed: range) -> tuple[str, ...]:
    names = _texts(given)
    if names and not (len(set(names)) == len(names) and len(names) in allowed):
        raise ValueError(f"{what} must list {allowed[0]} to {allowed[-1]} different names")
    return names


def _keywords_of(function: Callable[..., Any], positional: str) -> dict[str, Rule | Sheet]:
    """Return the keywords that a study can set, and leave the function with their plain defaults.

    Any other keyword, such as one that holds a function, keeps its default.
    """
    signature, count = inspect.signature(function), len(positional.split(","))
    try:
        signature.bind(*range(count))
    except TypeError:
        raise TypeError(
            f"{function.__name__} must take ({positional}), and then only keywords with defaults"
        ) from None
    found: dict[str, Rule | Sheet] = {}
    for keyword in list(signature.parameters.values())[count:]:
        default = keyword.default
        if isinstance(default, Rule) and not is_setting(default.default):
            raise TypeError(f"the rule {keyword.name} needs a number, a switch, a text or a list")
        if isinstance(default, Rule | Sheet) or is_setting(default):
            found[keyword.name] = default if isinstance(default, Rule | Sheet) else Rule(default)
    if inspect.isfunction(function):  # so that the author's own code can call it too
        function.__defaults__ = tuple(map(_plain_default, function.__defaults__ or ()))
        keywords = (function.__kwdefaults__ or {}).items()
        function.__kwdefaults__ = {name: _plain_default(value) for name, value in keywords}
    return found


def _plain_default(value: Any) -> Any:
    return value.default if isinstance(value, Rule) else value


def is_setting(value: Any) -> bool:
    """Whether a study file can give this value: a scalar, a list of one type, or a table."""
    if isinstance(value, list | tuple):
        types = set(map(type, value))
        return types == {str} or types <= {int, float}
    if isinstance(value, dict):
        has_names = all(type(key) is str and key and "." not in key for key in value)
        return bool(value) and has_names and all(map(is_setting, value.values()))
    return type(value) in (bool, int, float, str)
