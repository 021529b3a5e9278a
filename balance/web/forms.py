"""What the page's controls need to know of a version: its rules, its bots and its measures."""

from typing import Any, get_args

from balance.analysis.labels import value_label
from balance.analysis.picks import PICKS
from balance.analysis.quantities import quantities
from balance.engine.authoring.bots import LEARNED
from balance.engine.authoring.description import CHOICES, BaseGame
from balance.engine.authoring.parameter_info import ParameterInfo, as_list, for_seats
from balance.runs.describing import describe_game
from balance.study.paths import parameter_of
from balance.web.history import History
from balance.web.versions import Version
from balance.words import capital, spaced

SEATING = ("players", "bots", "games", "seed", "panel", "remedy")

_LEVERS = 4  # how many parameters to show first, if the game names none
_MOST_LEVERS = 6
_WHOLE_RANGE = 20  # a slider spans a range up to this wide, and else the part around its value
_KINDS = {bool: "switch", int: "whole", float: "real", str: "text"}
_SHARES = {"success", "team_win", "seat_gap", "seat_win", "role_win", "bot_win", "end"}
_ANYTHING = "any value"
_SOURCES = {"rules": "from the rules", "sourced": "from another source", "assumed": "assumed"}
_PICKS_AMONG_RIVALS = ("closest", "comeback")


def form_of(game: BaseGame, history: History) -> dict[str, Any]:
    """Describe the page's controls. It holds no values, so it stays the same while they change."""
    present, about = history.present, describe_game(game)
    usual = history.baseline.seated_like(present)
    own_bots = dict.fromkeys(present.keys.get("bot", {}), "A bot that the study defines")
    has_rivals = about.outcome != "cooperative" and present.players > 1
    return {
        "title": game.title,
        "players": list(game.player_counts),
        "bots": own_bots | {name: bot.description for name, bot in game.strategies.items()},
        "levers": _levers(game, history),
        "controls": [_control(info, usual) for info in rules_of(game)],
        "measures": [
            {"name": q.name, "title": q.title, "share": q.metric in _SHARES}
            for q in quantities(about, [game.default_bot])
            if q.key and q.metric != "unfinished"
        ],
        "picks": [pick for pick in PICKS if has_rivals or pick not in _PICKS_AMONG_RIVALS],
        "why_no_choices": game.lacks(CHOICES),
        "has_targets": bool(present.keys.get("targets")),
        "has_search": bool(present.keys.get("search")),
    }


def values_of(game: BaseGame, version: Version) -> dict[str, Any]:
    """Return what the controls show, and the settings that have no control."""
    rules = {info.name: shown_value(info, version) for info in rules_of(game)}
    return {
        "rules": rules,
        "seating": {key: version.keys[key] for key in SEATING},
        "model": version.keys.get("bot", {}).get(LEARNED, {}).get("model", ""),
        "others": {key: value for key, value in version.rules_in_play.items() if key not in rules},
    }


def rules_of(game: BaseGame) -> list[ParameterInfo]:
    return [info for info in game.parameters.described().values() if not info.is_file]


def label_of(info: ParameterInfo) -> str:
    return capital(info.about.label or spaced(info.name.replace(".", ": ")))


def value_in_words(value: Any) -> str:
    return value_label(value).replace("“", "").replace("”", "")


def shown_value(info: ParameterInfo, version: Version) -> Any:
    value = version.rules_in_play.get(info.name, info.default)
    is_by_seat = info.about.per_seat and not info.choices
    return for_seats(as_list(value), version.players) if is_by_seat else value


def _levers(game: BaseGame, history: History) -> list[str]:
    """Pick the rules to show first: those that the study varies, and then the game's own choice."""
    first = history.steps[0]
    usual = history.version(first.baseline)
    named = [*usual.keys.get("sweep", {}), *usual.keys.get("search", {})]
    for version in map(history.version, first.pins.values()):
        changed = (key for key, value in version.rules.items() if usual.rules.get(key) != value)
        named += map(parameter_of, changed)
    plain = [info.name for info in rules_of(game)]
    named += game.levers or plain[:_LEVERS]
    return [name for name in dict.fromkeys(named) if name in plain][:_MOST_LEVERS]


def kind_of(info: ParameterInfo) -> str:
    element = next(iter(get_args(info.annotation)), info.annotation)
    return "choice" if info.choices else _KINDS.get(element, "text")


def _control(info: ParameterInfo, baseline: Version) -> dict[str, Any]:
    usual = shown_value(info, baseline)
    shape = "seats" if info.about.per_seat else "list" if info.is_list else "one"
    has_numbers = kind_of(info) in ("whole", "real") and shape != "list"
    return {
        "name": info.name,
        "label": label_of(info),
        "hint": _hint(info),
        "kind": kind_of(info),
        "choices": list(info.choices),
        "low": info.about.low,
        "high": info.about.high,
        "shape": shape,
        "usual": usual,
        "is_optional": info.is_optional,
        "span": span_of(info, usual) if has_numbers and usual is not None else None,
    }


def _hint(info: ParameterInfo) -> str:
    """Describe a rule. One that declares nothing but its name and its value needs no words."""
    sentences = [] if info.description == label_of(info) else [info.description]
    if kind_of(info) in ("switch", "choice") and not info.is_list:  # it shows what is allowed
        sentences += [capital(_SOURCES[info.about.provenance])] * bool(sentences)
    elif not info.allowed.endswith(_ANYTHING):
        sentences.append(f"{capital(info.allowed)}; {_SOURCES[info.about.provenance]}")
    return " ".join(f"{sentence}." for sentence in sentences)


def span_of(info: ParameterInfo, around: Any) -> tuple[float, float]:
    """Return the range of a slider."""
    low, high = info.about.low, info.about.high
    if low is not None and high is not None and high - low <= _WHOLE_RANGE:
        return low, high
    value = max((one for one in as_list(around) if isinstance(one, int | float)), default=0)
    reach = (abs(value) or 1) if kind_of(info) == "real" else max(abs(value), _WHOLE_RANGE // 2)
    first, last = value - reach, value + reach
    if low is None and value >= 0:  # a count is the usual case, and a negative one can be typed
        low = 0
    return first if low is None else max(first, low), last if high is None else min(last, high)
