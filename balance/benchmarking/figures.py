"""A measured figure, and its form in JSON: github-action-benchmark's `customSmallerIsBetter`.

That tracker takes one direction for a whole file. So every value is a cost, and rates are details.
"""

import json
import math
import re
import statistics
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self

from balance.errors import InputError, located
from balance.tables import decode, read_bytes

PER_GAME, PER_DECISION, CALIBRATED = "µs/game", "ns/decision", "calibration steps/game"

_TAIL = 0.025  # the share outside a 95% interval, on each side


@dataclass(frozen=True)
class Measurement:
    name: str
    unit: str
    value: float  # the median of the samples
    spread: float | None  # how far its interval reaches either way; None for a single sample
    details: Mapping[str, str] = field(default_factory=dict)

    @classmethod
    def of(cls, name: str, unit: str, samples: Sequence[float], details: Mapping[str, str]) -> Self:
        middle, (low, high) = statistics.median(samples), median_interval(samples)
        spread = max(middle - low, high - middle) if len(samples) > 1 else None
        return cls(name, unit, middle, spread, {**details, "samples": str(len(samples))})

    @property
    def checksum(self) -> str:
        return self.details.get("checksum", "")

    @property
    def noise(self) -> float:
        """The spread as a share of the value. One sample could be off by anything."""
        return math.inf if self.spread is None else self.spread / self.value

    def as_json(self) -> dict[str, Any]:
        entry = {"name": self.name, "unit": self.unit, "value": float(f"{self.value:.5g}")}
        if self.spread is not None:
            entry["range"] = f"± {float(f'{self.spread:.3g}'):g}"
        return entry | {"extra": "\n".join(f"{key}: {v}" for key, v in self.details.items())}


def median_interval(samples: Sequence[float]) -> tuple[float, float]:
    """A 95% interval that assumes no distribution. Under nine samples, it is their whole range."""
    ordered, count = sorted(samples), len(samples)
    left_out = 0
    while sum(math.comb(count, below) for below in range(left_out + 2)) <= _TAIL * 2**count:
        left_out += 1
    return ordered[left_out], ordered[-1 - left_out]


def as_json(figures: Sequence[Measurement]) -> str:
    return json.dumps([figure.as_json() for figure in figures], indent=2)


def read_figures(path: Path) -> list[Measurement]:
    content = read_bytes(path)
    with located(str(path)):
        return from_json(parsed(decode(content)))


def parsed(text: str) -> Any:
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        place = f" in line {error.lineno}" if "\n" in text.strip() else ""
        raise InputError(f"this is not JSON{place}: {error.msg}") from None
    except RecursionError:
        raise InputError("this JSON is nested too deeply") from None
    except ValueError:
        raise InputError("this JSON has a number that is too long") from None


def from_json(entries: Any) -> list[Measurement]:
    if not entries or not isinstance(entries, list):
        raise InputError("this is not a list of figures, as `balance bench --json` prints")
    figures: dict[str, Measurement] = {}
    for number, entry in enumerate(entries, 1):
        with located(f"figure {number}"):
            figure = _figure(entry)
            if figures.setdefault(figure.name, figure) is not figure:
                raise InputError(f"'{figure.name}' is there twice")
    return list(figures.values())


def merged(runs: Sequence[Sequence[Measurement]]) -> list[Measurement]:
    """Merge several runs' figures.

    Each run gives one sample, so the spread includes what differs from process to process.
    """
    by_name: dict[str, list[Measurement]] = {}
    for figure in (figure for run in runs for figure in run):
        by_name.setdefault(figure.name, []).append(figure)
    figures = []
    for name, same in by_name.items():
        checksums = "/".join(dict.fromkeys(figure.checksum for figure in same))
        values = [figure.value for figure in same]
        figures.append(Measurement.of(name, same[0].unit, values, {"checksum": checksums}))
    return figures


def _figure(entry: Any) -> Measurement:
    if not isinstance(entry, dict):
        raise InputError("it needs a name, a unit and a value")
    for key in ("name", "unit"):
        if not isinstance(entry.get(key), str):
            raise InputError(f"it has no {key}")
    value = entry.get("value")
    if isinstance(value, bool) or not isinstance(value, int | float) or not 1e-12 < value < 1e18:
        raise InputError(f"its value must be a number above 0, not {json.dumps(value)}")
    lines = (line.partition(":") for line in str(entry.get("extra", "")).splitlines())
    details = {key.strip(): text.strip() for key, _, text in lines}
    name, unit = (" ".join(entry[key].split()) for key in ("name", "unit"))
    return Measurement(name, unit, value, _spread(entry.get("range")), details)


def _spread(text: Any) -> float | None:
    if text is None:
        return None
    found = re.fullmatch(r"(?:±|\+/-)?\s*(\d+\.?\d*(?:e[-+]?\d+)?)", str(text).strip())
    if not found:
        raise InputError(f"its range must be like '± 1.5', not '{text}'")
    return float(found[1])
