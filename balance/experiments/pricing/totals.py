"""Bringing a column back to its old total, at the expense of the rows that mind least."""

from collections.abc import Mapping

from balance.experiments.pricing.column import PricedColumn, Values
from balance.experiments.pricing.curves import Effect


def with_the_old_total(
    column: PricedColumn, values: Values, effects: Mapping[str, Effect], slope: float
) -> Values:
    """Hand out the difference a unit at a time. `slope` is what 1 more does to a row's effect."""
    lacking = round((sum(column.old.values()) - sum(values.values())) / column.unit)
    step = column.unit if lacking > 0 else -column.unit
    (low, high), new = column.limits, dict(values)

    def effect_after_a_step(row: str) -> float:
        return abs(effects.get(row, (0, 0))[0] + slope * (new[row] + step - values[row]))

    for _ in range(abs(lacking)):
        rows = [row for row in column.movable if low <= round(new[row] + step, 9) <= high]
        if not rows:
            return column.old
        row = min(rows, key=effect_after_a_step)
        new[row] = column.tidy(new[row] + step)
    return new
