"""A study's targets: limits on any measure, judged in every cell."""

import math
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

from balance.engine import Cooperative
from balance.engine.authoring.description import BaseGame
from balance.engine.authoring.measures import ROLLOUT_STAGES, Measure
from balance.errors import InputError, located, unknown
from balance.study.skills import read_skills

EACH = "*"
_LIMITS = ("min", "max")
_KEYS = (*_LIMITS, "change", "by", "skills")
_CHANGES = ("lower", "higher", "no lower", "no higher")
_QUANTILE = re.compile(r"median|p[1-9]\d?")


@dataclass(frozen=True)
class Target:
    name: str  # as written
    metric: str
    of: str  # a seat, bot, ending or component; EACH for all; empty if the metric has none
    min: float | None = None
    max: float | None = None
    change: str = (
        ""  # if it is set, the metric is a change from the baseline, as in `rounds_change`
    )
    skills: tuple[str, ...] = ()  # those that it is for, if not the study's


def read_targets(table: Mapping[str, Any], metrics: "Metrics") -> Iterator[Target]:
    for name, keys in _entries(table, ""):
        with located(name):
            numbers = _numbers_in(keys)
            with located("skills"):
                skills = read_skills(keys.get("skills", []))
        metric, of = metrics.find(name)
        if metric in metrics.shares and not all(0 <= x <= 1 for x in numbers.values()):
            raise InputError(f"{name}: is a share, so its limits lie from 0 to 1 (4% is 0.04)")
        if limits := {key: numbers[key] for key in _LIMITS if key in numbers}:
            yield Target(name, metric, of, limits.get("min"), limits.get("max"), skills=skills)
        if "change" in keys:
            with located(name):
                yield _relative(
                    Target(name, metric, of, skills=skills), keys["change"], numbers.get("by", 0)
                )


def without_changes(table: Mapping[str, Any]) -> dict[str, Any]:
    """Return a study's targets without those that ask for a change from its baseline."""
    kept = {}
    for name, keys in _entries(table, ""):
        if any(limit in keys for limit in _LIMITS):
            kept[name] = {key: value for key, value in keys.items() if key not in ("change", "by")}
    return kept


def _numbers_in(keys: Mapping[str, Any]) -> dict[str, float]:
    for key in keys:
        if key not in _KEYS:
            raise unknown("key", key, _KEYS)
    numbers = {key: keys[key] for key in (*_LIMITS, "by") if key in keys}
    for key, number in numbers.items():
        if isinstance(number, bool) or not isinstance(number, int | float):
            raise InputError(f"{key} must be a number")
        if not math.isfinite(number):
            raise InputError(f"{key} must be finite")
    if numbers.get("min", -math.inf) > numbers.get("max", math.inf):
        raise InputError("min is above max")
    if "change" not in keys and ("by" in keys or not numbers):
        raise InputError('needs min, max, or a change such as change = "lower"')
    if numbers.get("by", 0) < 0:
        raise InputError("by must not be negative")
    return numbers


def _relative(target: Target, change: Any, by: float) -> Target:
    """Turn a wish such as "lower by 2" into limits on the change from the baseline."""
    if change not in _CHANGES:
        raise unknown("change", change, _CHANGES)
    if "." in target.metric:
        raise InputError("a quantile has no paired change; use the mean, or give min or max")
    limit = by if change in ("higher", "no higher") else -by or 0
    is_a_floor = change in ("higher", "no lower")
    low, high = (limit, None) if is_a_floor else (None, limit)
    return replace(target, metric=f"{target.metric}_change", min=low, max=high, change=change)


def _entries(table: Mapping[str, Any], prefix: str) -> Iterator[tuple[str, dict[str, Any]]]:
    """Flatten the targets, since TOML nests a key such as `rounds.p90` if it has no quotes."""
    for key, value in table.items():
        if not isinstance(value, Mapping) or not value:
            raise InputError(f"{prefix}{key}: needs limits, such as {{ min = 10, max = 20 }}")
        nested = {name: item for name, item in value.items() if isinstance(item, Mapping)}
        if limits := {name: item for name, item in value.items() if name not in nested}:
            yield prefix + key, limits
        yield from _entries(nested, f"{prefix}{key}.")


class Metrics:
    """The metrics that a study's summary will have, each with the members that it is given for."""

    def __init__(
        self, game: BaseGame, players: int, bots: list[str], members: Mapping[str, list[str]]
    ) -> None:
        seats = [str(seat + 1) for seat in range(players)]
        self.members: dict[str, list[str]] = {
            "seat_win": seats,
            "bot_win": bots,
            "bot_seat_win": [f"{bot}@{seat}" for bot in bots for seat in seats],
            "end": list(game.endings),
            "decided": [f"{stage}%" for stage in ROLLOUT_STAGES],
            **{name: [] for name in ("seat_gap", "unfinished", "tie")},
        }
        if isinstance(game.outcome, Cooperative):
            self.members["success"] = []
        self.shares = set(self.members)
        self.members |= {"top_score": [], "minutes": []}
        self.with_quantiles: set[str] = set()
        for layout, by_seat in ((game.game_row, False), (game.seat_row, True)):
            for name, spec in layout.fields.items():
                if isinstance(spec.about, Measure):
                    self._add(name, spec.about, spec.dtype.kind, seats if by_seat else [], bots)
        for name, spec in game.tallies.fields.items():
            self.members[name] = members.get(spec.about.of, [])
            self.shares |= {name} if spec.about.share else set()

    def _add(self, name: str, about: Measure, kind: str, seats: list[str], bots: list[str]) -> None:
        added = {name: list(about.labels)}
        if seats and about.labels:
            added[f"{name}_win"] = list(about.labels)
        elif seats:
            added |= {f"seat_{name}": seats} | ({f"bot_{name}": bots} if len(bots) > 1 else {})
        if about.labels or kind == "b":
            self.shares |= set(added)
        elif kind == "i":
            self.with_quantiles.add(name)
        if about.out_of:
            added[f"{name}_rate"] = []
            self.shares.add(f"{name}_rate")
        self.members |= added

    def find(self, name: str) -> tuple[str, str]:
        """Split a target's name into its metric and the member that it is about."""
        metric, _, of = name.partition(".")
        if metric not in self.members:
            raise unknown("measure", metric, self.members)
        members = self.members[metric]
        if metric in self.with_quantiles and _QUANTILE.fullmatch(of):
            return name, ""
        if members and of in ("", EACH):
            return metric, EACH
        if of and of not in members:
            quantiles = ["median", "p90"] if metric in self.with_quantiles else []
            raise unknown(
                "measure", name, [f"{metric}.{x}" for x in members or quantiles] or [metric]
            )
        return metric, of
