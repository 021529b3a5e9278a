"""Fields whose keys in a result folder differ from their names in the code."""

from typing import Any

import pydantic

# A model with this configuration is built by its fields' names, and written under its stored keys.
STORED_KEYS = pydantic.ConfigDict(validate_by_name=True, serialize_by_alias=True)


def stored_as(key: str, **options: Any) -> Any:
    """Declare the key that a field has in stored files. The options go to `pydantic.Field`."""
    return pydantic.Field(validation_alias=key, serialization_alias=key, **options)
