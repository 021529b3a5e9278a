"""A model's first weights, and how it keeps what it knows when it gains inputs."""

from dataclasses import replace

import numpy as np

from balance.engine.authoring.description import BaseGame
from balance.engine.authoring.records import Array
from balance.learning.network.inputs import Inputs, first_inputs_of
from balance.learning.network.layers import (
    ALWAYS_ROW,
    BLANK_ROW,
    DENSE_LAYERS,
    KIND_ROWS,
    LOOK,
    ROW_TABLES,
    ROW_UNIT,
    Net,
)
from balance.learning.network.model import Model
from balance.learning.network.numbers import (
    OWN_SEAT,
)
from balance.learning.training.optimiser import FULL_PACE_LEVELS


def blank_model(game: BaseGame, is_advised: bool, seed: int) -> Model:
    """Return an untrained model, which follows its prior alone."""
    rng = np.random.default_rng(seed)
    inputs = {table: Inputs(first) for table, first in first_inputs_of(game).items()}
    weights = {name: np.zeros(spec.shape, spec.dtype) for name, spec in Net.fields.items()}
    for table in ROW_TABLES:
        weights[table] = weights[table][: inputs[table].rows].copy()
    weights["position"][ALWAYS_ROW] = 0.1 * ROW_UNIT
    kinds = rng.normal(0.3, 0.5, (ALWAYS_ROW + 1 - KIND_ROWS, LOOK))
    weights["moves"][KIND_ROWS : ALWAYS_ROW + 1] = kinds * ROW_UNIT
    for name in DENSE_LAYERS[:2]:
        weights[name][:] = rng.normal(0, 0.12, weights[name].shape)
    return Model(game.name, game.version, is_advised, inputs, weights)


def with_inputs(model: Model, inputs: dict[str, Inputs], seed: int) -> Model:
    """Return the model with other inputs. A blank model also gets its first random weights."""
    grown = model.with_inputs(inputs)
    weights = dict(grown.weights)
    if OWN_SEAT not in model.inputs["position"].by_name:
        rng = np.random.default_rng(seed)
        for table in ROW_TABLES:
            weights[table] += _first_noise(inputs[table], weights[table].shape[1], rng)
    return replace(grown, weights=weights)


def _first_noise(inputs: Inputs, width: int, rng: np.random.Generator) -> Array:
    """Return random first weights, so that the units start out noticing different things."""
    noise = rng.normal(0, 0.04 * ROW_UNIT, (inputs.rows, width))
    noise[BLANK_ROW] = 0
    for name, one in inputs.by_name.items():
        rows = noise[inputs.first_row[name] :][: len(one.marks)]
        if one.ordered:
            rows[:] = rows.cumsum(axis=0) * min(1, np.sqrt(FULL_PACE_LEVELS / len(rows)))
        if one.usual is not None:
            rows -= rows[one.level_of(one.usual)].copy()
    return noise.astype(np.int16)
