"""Every component's figures as a pandas table."""

import pandas as pd

from balance.analysis.components import component_sets
from balance.analysis.estimates import figures, place
from balance.runs.store import Store
from balance.views import RunView

_COLUMNS = [
    *("variant", "players", "table", "name", "cost", "experiment", "effect", "low", "high", "n"),
    *("typical", "verdict", "offered", "taken", "use", "holders_win"),
]


def components_table(store: Store, view: RunView) -> pd.DataFrame:
    rows = [
        {
            **place(cell),
            "table": found.table.table,
            "name": component.name,
            "cost": component.cost,
            "experiment": found.method,
            **figures(component.effect, "effect"),
            "typical": found.typical,
            "verdict": component.verdict,
            "offered": component.offered.estimate,
            "taken": component.taken.estimate,
            "use": component.use,
            "holders_win": component.holders_win.estimate,
        }
        for cell in view.cells
        for found in component_sets(store.manifest, cell)
        for component in found.components
    ]
    return pd.DataFrame(rows, columns=_COLUMNS).astype({"cost": float})
