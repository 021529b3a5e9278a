"""A short pricing in memory, with which a report looks for the remedy for a bad row."""

from collections.abc import Sequence
from dataclasses import replace

from balance.engine.authoring.components import copies_column, number_columns
from balance.errors import InputError
from balance.experiments.pricing.column import PricedColumn, priced_column
from balance.experiments.pricing.rounds import play_round, ranges_tried
from balance.experiments.pricing.searching import Search
from balance.runs.manifest import Manifest
from balance.runs.options import RunOptions
from balance.study import Study
from balance.study.spec import PriceSpec
from balance.words import few_of, spaced

_TIMES_THE_GAMES, _ROUNDS = 8, 12


def priceable_column(
    study: Study, manifest: Manifest, table: str, only: Sequence[str] = ()
) -> PricedColumn | None:
    """Return the column by which to mend this table's rows, or None if it cannot be priced.

    That is its cost, price or points, or else its first column of numbers that is not the copies.
    If `only` names rows, no other may change.
    """
    stored = next((found for found in manifest.component_tables if found.table == table), None)
    described = study.game.parameters.described().get(table)
    if not (stored and described and described.about.table):
        return None
    components = described.about.table.components
    others = (name for name in number_columns(components) if name != copies_column(components))
    if not (name := stored.cost_column or next(others, "")):
        return None
    plain = replace(study, precision=None, robust=False)
    asked = PriceSpec(table=table, column=name).model_copy(update={"only": list(only)})
    try:
        return priced_column(plain, manifest, asked)
    except InputError:
        return None


def mended_values(
    column: PricedColumn, games: int, options: RunOptions
) -> tuple[dict[str, float], str]:
    """Return the new values of the rows that should change, and a few words on what was tried."""
    each = _TIMES_THE_GAMES * games // (_ROUNDS * len(column.study.cells))
    search = Search(column, lambda wanted: play_round(column, wanted, each, options.muted), _ROUNDS)
    changes = column.changes(search.run())
    ranges = [
        f"{row} from {low:g} to {high:g}"
        for row, (low, high) in ranges_tried(search.rounds).items()
    ]
    rows = few_of(ranges, 3) if ranges else f"the {spaced(column.table)}, with no row surely off"
    return changes, f"the {spaced(column.name)} of {rows}"
