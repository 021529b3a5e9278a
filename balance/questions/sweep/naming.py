"""Naming some of a study's variants, in a few words."""

from collections.abc import Collection, Iterator, Sequence
from itertools import groupby

from balance.analysis.labels import parameter_label, value_label
from balance.runs.manifest import Manifest
from balance.views import CellView, RunView
from balance.words import listed

_MOST_NAMED = 2
_MOST_SPANS = 3


def described(manifest: Manifest, view: RunView, names: Collection[str]) -> str:
    """Some variants in a few words: `river length 6 to 9`, their names, or their count."""
    cells = [cell for cell in view.variants if cell.players == view.main.players]
    spans = list(_spans(manifest, cells, names))
    if 0 < len(spans) <= _MOST_SPANS:
        return f"{parameter_label(manifest, manifest.swept[0])} {listed(spans, 'or')}"
    if len(names) <= _MOST_NAMED:
        return listed([cell.label for cell in cells if cell.variant in names], "or")
    return f"{len(names):,} of the {len(cells):,} variants"


def _spans(manifest: Manifest, cells: Sequence[CellView], names: Collection[str]) -> Iterator[str]:
    """The runs of neighbouring values, if one number is swept."""
    swept = manifest.swept[0] if len(manifest.swept) == 1 else ""
    if not all(type(cell.parameters.get(swept)) in (int, float) for cell in cells):
        return
    for family, own in groupby(cells, key=lambda cell: cell.family):
        where = "" if family == manifest.cells[0].family else f" in “{family}”"
        rising = sorted(own, key=lambda cell: cell.parameters[swept])
        for is_named, run in groupby(rising, key=lambda cell: cell.variant in names):
            first, *more = (value_label(cell.parameters[swept]) for cell in run)
            if is_named:
                yield (f"{first} to {more[-1]}" if more else first) + where
