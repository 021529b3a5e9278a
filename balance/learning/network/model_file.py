"""A model as a file: NumPy's .npz with plain arrays, and one of JSON. Nothing in it is ever run."""

import io
import json
import tokenize
import zipfile
import zlib
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise
from typing import Annotated, Any

import numpy as np
import pydantic

from balance.engine.authoring.contract import Game
from balance.engine.authoring.description import BaseGame
from balance.engine.authoring.records import Array
from balance.errors import InputError
from balance.learning.network.inputs import FEATURE_PREFIX, SHOWN, Input, Inputs, first_inputs_of
from balance.learning.network.layers import BLANK_ROW, MAX_ROWS, ROW_TABLES, Net
from balance.learning.network.model import Model, Training
from balance.learning.network.numbers import EXACT_MOVE

FORMAT = 1

_ABOUT = "about"  # the array of JSON, as bytes
_MOST_BYTES = 32 * 2**20  # the most bytes of an unpacked file
_LARGEST_WEIGHT = 1000.0
_BEFORE_FEATURES = 2  # the inputs of a table that come before the game's features
_DAMAGED = "it is damaged, or is not a model of balance"

_Mark = Annotated[int, pydantic.Field(gt=-(2**62), lt=2**62)]


class _Input(pydantic.BaseModel):
    name: str
    marks: tuple[_Mark, ...] = pydantic.Field(min_length=1)
    usual: _Mark | None
    ordered: bool


class _About(pydantic.BaseModel):
    game: str
    game_version: int
    is_advised: bool
    training: Training
    inputs: dict[str, list[_Input]]
    typical_margin: float = pydantic.Field(0.0, ge=0, allow_inf_nan=False)
    digest: str


@lru_cache(maxsize=8)
def model_bytes(model: Model) -> bytes:
    about = {"format": FORMAT, "digest": model.digest, **model.description}
    arrays: Any = {_ABOUT: np.frombuffer(json.dumps(about).encode(), np.uint8), **model.weights}
    file = io.BytesIO()
    np.savez_compressed(file, **arrays)
    return file.getvalue()


@lru_cache(maxsize=8)
def read_model(content: bytes, game: BaseGame) -> Model:
    """Read a model from the bytes of its file.

    Kernels check no index, so all that could lead one astray is checked here.
    """
    try:
        arrays = _arrays(content)
        keys = json.loads(arrays.pop(_ABOUT).tobytes())
        if keys["format"] > FORMAT:
            raise InputError("it was made by a later version of balance; upgrade balance")
        about = _About.model_validate(keys)
        inputs = {
            table: Inputs(Input(**dict(one)) for one in about.inputs[table]) for table in ROW_TABLES
        }
        weights = {name: arrays[name] for name in Net.fields}
    except InputError:
        raise
    except (
        *(zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, MemoryError),
        *(ValueError, KeyError, TypeError, tokenize.TokenError),
    ):
        raise InputError(_DAMAGED) from None
    identity = about.game, about.game_version, about.is_advised
    model = Model(*identity, inputs, weights, about.training, about.typical_margin)
    if not all(_soundness(model)) or model.digest != about.digest:
        raise InputError(_DAMAGED)
    _check_game(model, game)
    return model


def _arrays(content: bytes) -> dict[str, Array]:
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        if sum(member.file_size for member in archive.infolist()) > _MOST_BYTES:
            raise InputError(_DAMAGED)
    with np.load(io.BytesIO(content), allow_pickle=False) as arrays:
        return {name: np.asarray(arrays[name]) for name in arrays.files}


def _soundness(model: Model) -> Iterator[bool]:
    for name, spec in Net.fields.items():
        weights = model.weights[name]
        rows = model.inputs[name].rows if name in ROW_TABLES else spec.shape[0]
        yield weights.dtype == spec.dtype and weights.shape == (rows, spec.shape[1])
        yield rows <= spec.shape[0]
        if name in ROW_TABLES:
            yield not weights[BLANK_ROW].any()
        else:
            yield bool((abs(weights) < _LARGEST_WEIGHT).all())
    for inputs in model.inputs.values():
        for one in inputs.by_name.values():
            yield all(lower < higher for lower, higher in pairwise(one.marks))
            yield one.name != EXACT_MOVE or 0 <= one.marks[0] <= one.marks[-1] < 2**31


def _check_game(model: Model, game: BaseGame) -> None:
    if model.game != game.name:
        raise InputError(f"it is a model for {model.game}, not for {game.name}")
    if model.game_version != game.version:
        raise InputError(
            f"it is a model for version {model.game_version} of {game.name}, and this is version "
            f"{game.version}; train it again"
        )
    if (SHOWN in model.inputs["position"].by_name) == isinstance(
        game, Game
    ) and model.training.curve:
        raise InputError(f"it is a model for another program called {game.name}; train it again")
    for table, wanted in first_inputs_of(game).items():
        if not _fits_features(model.inputs[table], wanted):
            raise InputError(f"it was trained with other features of {game.name}; train it again")


def _fits_features(inputs: Inputs, wanted: list[Input]) -> bool:
    """Return whether the model's features are the game's first ones. A game may add to them."""
    known = list(inputs.by_name.values())
    later = [one for one in known[_BEFORE_FEATURES:] if one.name.startswith(FEATURE_PREFIX)]
    count = _BEFORE_FEATURES + len(later)
    rows = inputs.rows + sum(len(one.marks) for one in wanted[count:])
    return known[:count] == wanted[:count] and len(known) >= count and rows <= MAX_ROWS
