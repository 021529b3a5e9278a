"""What a study can set about a training."""

from collections.abc import Mapping
from typing import Annotated, Any, Self

import pydantic

from balance.engine.authoring.parameter_info import show_value
from balance.engine.authoring.parameters import checked_keys


def _effort(value: Any) -> float:
    if isinstance(value, bool) or not isinstance(value, int | float) or not 1e-4 <= value <= 1000:
        raise ValueError(f"must be a number from 0.0001 to 1000, not {show_value(value)}")
    return float(value)


class LearnSpec(pydantic.BaseModel, frozen=True):
    """The keys of a study's `[learn]` table."""

    effort: Annotated[float, pydantic.BeforeValidator(_effort)] = 1.0  # times the usual length
    unadvised: pydantic.StrictBool = False  # without the default bot's advice
    fresh: pydantic.StrictBool = False  # from nothing, even where a model is shipped

    @classmethod
    def checked(cls, keys: Mapping[str, Any]) -> Self:
        return checked_keys(cls, keys)
