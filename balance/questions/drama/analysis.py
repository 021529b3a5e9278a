"""The estimates that describe drama."""

from dataclasses import replace

import pandas as pd

from balance.analysis.estimates import summary_table
from balance.analysis.side_runs import own_players
from balance.runs.store import Store
from balance.views import RunView

_METRICS = ("decided", "leader_win", "lead_changes", "comeback", "margin", "margin.median")


def drama_table(store: Store, view: RunView) -> pd.DataFrame:
    """The summary's rows on leads, comebacks and margins, and `decided` if it was measured."""
    summary = summary_table(replace(view, cells=own_players(view).cells))
    return summary[summary.metric.isin(_METRICS)].reset_index(drop=True)
