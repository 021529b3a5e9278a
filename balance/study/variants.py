"""The baseline, the named variants and the sweep, as layers of changes to the rules."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import product
from pathlib import Path
from typing import Any

from balance.engine.authoring.description import BaseGame
from balance.errors import InputError, located
from balance.study.flags import flag_value
from balance.study.spec import Source, StudySpec, dotted

BASELINE = "baseline"
MAX_CELLS = 2_000

_BASELINE_LAYERS = 2  # the file's rules, and the caller's
_FOR_PLAYERS = re.compile(r"players\.([^.]+)\.(.+)")


@dataclass(frozen=True)
class Layer:
    """Checked settings, some of which hold only at one player count."""

    settings: Mapping[str, Any]
    by_players: Mapping[int, Mapping[str, Any]] = field(default_factory=dict)

    def at(self, players: int) -> dict[str, Any]:
        return {**self.settings, **self.by_players.get(players, {})}


@dataclass(frozen=True)
class Variant:
    name: str
    family: str  # the named variant, or the baseline, that a sweep's point lies on
    layers: tuple[Layer, ...]
    is_swept: bool = False

    def overridden(self, players: int) -> list[str]:
        """Return the parameters that a named variant sets but the sweep replaces."""
        if not self.is_swept or self.family == BASELINE:
            return []
        own, swept = self.layers[_BASELINE_LAYERS:]
        kept = layered([own.at(players), swept.settings]).keys() - swept.settings.keys()
        return [name for name in own.at(players) if name not in kept]

    def settings(self, players: int) -> dict[str, Any]:
        return layered(layer.at(players) for layer in self.layers)


def layered(layers: Iterable[Mapping[str, Any]]) -> dict[str, Any]:
    """Merge layers of settings.

    Later ones win and come last. A whole list or table also replaces earlier settings of its parts.
    """
    settings: dict[str, Any] = {}
    for layer in layers:
        wholes = tuple(f"{name}." for name in layer)
        kept = (name for name in settings if name not in layer and not name.startswith(wholes))
        settings = {**{name: settings[name] for name in kept}, **layer}
    return settings


def read_layer(game: BaseGame, table: Mapping[str, Any], folder: Path) -> Layer:
    settings: dict[str, Any] = {}
    by_players: dict[int, dict[str, Any]] = {}
    for key, value in dotted(table).items():
        if value == {} and key.split(".")[0] == "players":
            continue
        if scoped := _FOR_PLAYERS.fullmatch(key):
            with located(f"players.{scoped[1]}"):
                if scoped[1] not in map(str, game.player_counts):
                    raise InputError(
                        f"{game.title} takes {game.players[0]} to {game.players[1]} players"
                    )
                checked = game.checked({scoped[2]: value}, folder)
            by_players.setdefault(int(scoped[1]), {}).update(checked)
        elif key in StudySpec.model_fields and key not in game.parameters.described():
            raise InputError(
                f"{key} is a key of the study, not a rule; put it above the first table"
            )
        else:
            settings.update(game.checked({key: value}, folder))
    return Layer(settings, by_players)


def read_variants(game: BaseGame, source: Source, spec: StudySpec, counts: int) -> list[Variant]:
    """Return the variants, baseline first.

    With a sweep, a named variant is played at the sweep's points only.
    """
    _check_count(spec, counts)
    with located(f"{source.given}: rules"):
        base = [read_layer(game, spec.rules, source.file.parent if source.file else Path())]
    base.append(read_layer(game, source.overrides.get("rules", {}), Path()))
    families = [Variant(BASELINE, BASELINE, tuple(base))]
    for name, table in spec.variants.items():
        with located(f"{source.place('variants', name)}.{name}"):
            if name == BASELINE or not name.strip() or not name.isprintable():
                raise InputError("a variant needs a printable name other than 'baseline'")
            layer = read_layer(game, table, source.folder("variants", name))
        families.append(Variant(name, name, (*base, layer)))
    axes = list(_read_axes(game, source, spec))
    if not axes:
        return families
    variants = families[:1]
    for family, point in product(families, product(*axes)):
        names = [name for name, _ in point]
        if family.name != BASELINE:
            names.insert(0, family.name)
        swept = {name: value for _, layer in point for name, value in layer.settings.items()}
        layers = (*family.layers, Layer(swept))
        variants.append(Variant(", ".join(names), family.name, layers, is_swept=True))
    return variants


def _check_count(spec: StudySpec, counts: int) -> None:
    """Refuse too many variants before any is read, since reading very many takes long."""
    axes = [len(values) for values in dotted(spec.sweep).values() if isinstance(values, list)]
    cells = counts * (1 + len(spec.variants)) * math.prod(axes) + (counts if axes else 0)
    if cells > MAX_CELLS:
        many = f"{cells:,}" if cells < 10**12 else "over a trillion"
        raise InputError(f"the study has {many} cells, and the limit is {MAX_CELLS:,}")


def _read_axes(
    game: BaseGame, source: Source, spec: StudySpec
) -> Iterator[list[tuple[str, Layer]]]:
    for name, values in dotted(spec.sweep).items():
        with located(source.place("sweep", name)):
            if not isinstance(values, list) or not values:
                raise InputError(f"{name}: needs a list of at least one value")
            folder = source.folder("sweep", name)
            layers = [Layer(game.checked({name: value}, folder)) for value in values]
            if game.parameters.info(name).is_list and not all(
                isinstance(value, list) for value in values
            ):
                raise InputError(f"{name}: is a list itself, so its sweep is a list of lists")
            names = [f"{name}={flag_value(value)}" for value in values]
            if repeated := next((text for text, n in Counter(names).items() if n > 1), None):
                raise InputError(f"{repeated} is listed twice")
        yield list(zip(names, layers, strict=True))
