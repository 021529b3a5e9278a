"""A model: what the learned bot has learned of one game."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property, lru_cache
from typing import Any

import numpy as np
import pydantic

from balance.engine.authoring.base import BaseRules
from balance.engine.authoring.contract import Game
from balance.engine.authoring.records import Array
from balance.learning.network.choosing import learner_layouts
from balance.learning.network.inputs import Inputs, first_inputs_of
from balance.learning.network.layers import ROW_TABLES, Net
from balance.learning.network.noting import fill_glossary
from balance.learning.network.seeing import fill_view


class Checkpoint(pydantic.BaseModel, frozen=True):
    """How the bot did after so many games of training."""

    games: int
    wins: float  # the bot's win share, with the other seats taken by fixed bots
    error: float  # the standard error of that
    played: int  # the games behind that share
    is_kept: bool  # the checkpoint did no worse than the best so far


class Training(pydantic.BaseModel, frozen=True):
    """How a model came to be."""

    rules: tuple[str, ...] = ()  # a key for each cell that it was trained on
    seed: int = 0
    started_from: str = ""  # the digest of another model
    decisions: int = 0  # the decisions that the whole training was to take
    curve: tuple[Checkpoint, ...] = ()


@dataclass(frozen=True, eq=False)
class Model:
    game: str
    game_version: int
    is_advised: bool
    inputs: Mapping[str, Inputs]  # the inputs of each table of rows
    weights: Mapping[str, Array]  # by field of the net
    training: Training = field(default_factory=Training)
    typical_margin: float = 0.0  # in points, or 0 if the model has no use for it

    @property
    def description(self) -> dict[str, Any]:
        """All of the model but its weights, as JSON."""
        inputs = {
            table: [asdict(one) for one in inputs.by_name.values()]
            for table, inputs in self.inputs.items()
        }
        return {
            "game": self.game,
            "game_version": self.game_version,
            "is_advised": self.is_advised,
            "training": self.training.model_dump(),
            "inputs": inputs,
        } | ({"typical_margin": self.typical_margin} if self.typical_margin else {})

    @cached_property
    def digest(self) -> str:
        hashed = hashlib.sha256(json.dumps(self.description, sort_keys=True).encode())
        for name in Net.fields:
            hashed.update(np.ascontiguousarray(self.weights[name]).tobytes())
        return hashed.hexdigest()

    def with_inputs(self, inputs: Mapping[str, Inputs]) -> "Model":
        """Return the model with other inputs. A row takes the weights of the one most like it."""
        rows = {t: self.weights[t][inputs[t].rows_in(self.inputs[t])] for t in ROW_TABLES}
        return replace(self, inputs=inputs, weights={**self.weights, **rows})

    def fill_net(self, net: Net) -> None:
        for name, weights in self.weights.items():
            net[name][: len(weights)] = weights

    def fit_into(self, bot: Any, game: Game, rules: BaseRules) -> None:
        """Copy the model into the record of a `learned` bot that is to play under these rules."""
        model = with_all_features(self, game)
        model.fill_net(bot.net)
        model.fill_learner(bot.learner, game, rules)

    def fill_learner(self, learner: Any, game: Game, rules: BaseRules) -> None:
        layout: Any = type(rules)
        fitted = _fitted(self, game, layout, rules.raw.tobytes())
        learner.viewpoint, learner.glossary = fitted.viewpoint, fitted.glossary
        learner.typical_margin = self.typical_margin
        has_adviser = game.own_strategies[game.default_bot].policy is not None
        learner.is_advised = self.is_advised and has_adviser
        learner.uses_features = self.is_advised or not has_adviser


@lru_cache(maxsize=8)
def with_all_features(model: Model, game: Game) -> Model:
    """Return the model with blank rows for the features that the game has gained since.

    Kernels know a feature's rows by number, so each must be there. Blank ones change no choice.
    """
    inputs = {}
    for table, first in first_inputs_of(game).items():
        known = model.inputs[table].by_name
        inputs[table] = Inputs(({one.name: one for one in first} | known).values())
    is_whole = all(inputs[table].rows == model.inputs[table].rows for table in inputs)
    return model if is_whole else model.with_inputs(inputs)


@lru_cache(maxsize=32)
def _fitted(model: Model, game: Game, layout: type[BaseRules], packed: bytes) -> Any:
    """Fit a model to some rules, and cache the result.

    Every part of a run asks again, and this takes longer than many games.
    """
    rules, learner = layout(np.frombuffer(packed, layout.dtype)), learner_layouts(game)[0]()
    fill_view(learner.viewpoint, game, rules, model.inputs["position"])
    fill_glossary(learner.glossary, game, rules, model.inputs["moves"])
    return learner
