"""The estimates that describe drama. The loop records them in every game."""

import pandas as pd

from balance.analysis.estimates import summary_table
from balance.runs.store import Store
from balance.views import RunView

_METRICS = ("leader_win", "lead_changes", "comeback", "margin", "margin.median")


def drama_table(store: Store, view: RunView) -> pd.DataFrame:
    """The summary's rows on leads, comebacks and margins."""
    summary = summary_table(view)
    return summary[summary.metric.isin(_METRICS)].reset_index(drop=True)
