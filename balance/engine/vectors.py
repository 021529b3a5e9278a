"""Sixteen small numbers as one value, for a bot that weighs many places at once."""

from balance.engine.compiler.vectors import (
    SPAN,
    Vector,
    load_span,
    minimum,
    places_below,
    repeated,
    smallest,
    store_span,
)

__all__ = [
    "SPAN",
    "Vector",
    "load_span",
    "minimum",
    "places_below",
    "repeated",
    "smallest",
    "store_span",
]
