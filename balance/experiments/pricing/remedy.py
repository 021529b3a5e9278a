"""A short pricing in memory, with which a report looks for the remedy for a bad row."""

from dataclasses import replace

from balance.engine.authoring.components import copies_column, number_columns
from balance.engine.playing.deals import Deals
from balance.errors import InputError
from balance.experiments.pricing.column import PricedColumn, Values, priced_column
from balance.experiments.pricing.rounds import play_round
from balance.experiments.pricing.searching import Search
from balance.runs.manifest import Manifest
from balance.runs.options import RunOptions
from balance.runs.records import Round
from balance.study import Study
from balance.study.spec import PriceSpec
from balance.words import spaced


def priceable_column(study: Study, manifest: Manifest, table: str) -> PricedColumn | None:
    """Return the column by which to mend this table's rows, or None if it cannot be priced.

    That is its cost, price or points, or else its first column of numbers that is not the copies.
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
    try:
        return priced_column(plain, manifest, PriceSpec(table=table, column=name, free_total=True))
    except InputError:
        return None


def mended_values(
    column: PricedColumn, games: int, options: RunOptions
) -> tuple[dict[str, float], str]:
    """Return the new values of the rows that should change, and a few words on what was tried."""
    each = max(1, games // 2 // (1 if column.is_dealt else 2 * len(column.old)))

    def measure(values: Values, deals: int) -> Round:
        seed = (Deals.PRICE_SEARCH.seed(column.study.seed) + deals) % 2**63
        return play_round(column, Round(values=dict(values), seed=seed), each, options.muted)

    new = Search(column, measure).run()
    changed = {row: value for row, value in new.items() if value != column.old[row]}
    return changed, f"the {spaced(column.name)} of the {spaced(column.table)}"
