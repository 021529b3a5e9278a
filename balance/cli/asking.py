"""The answer of `balance ask` in a terminal."""

from collections.abc import Sequence

import click
import pandas as pd

from balance.analysis.asking import is_a_cause, is_share
from balance.cli.terminal import show_table
from balance.results import Results
from balance.views import Estimate
from balance.words import listed


def show_estimates(
    results: Results, table: pd.DataFrame, measure: str, by: Sequence[str], where: Sequence[str]
) -> None:
    if not results.complete:
        click.echo("Note: This run is partial.", err=True)
    if table.empty:
        click.echo(
            f"No game {'like that ' if where else ''}has a value for {listed([measure, *by])}."
        )
        return
    varying = [name for name in ("variant", "players") if table[name].nunique() > 1]
    keys = list(dict.fromkeys([*varying, *by, *(["of"] if table["of"].any() else [])]))
    counts = ["n", "capped"] if table["capped"].any() else ["n"]
    share = is_share(results.manifest, measure)
    rows = [
        [
            *(str(row[key]) for key in keys),
            str(Estimate(row["estimate"], row["low"], row["high"], share=share)),
            *(f"{row[count]:,}" for count in counts),
        ]
        for row in table.to_dict("records")
    ]
    title = f"{measure} where {' and '.join(where)}" if where else measure
    headings = [measure if key == "of" else key for key in keys]
    show_table(title, [*headings, "estimate (95% interval)", *counts], rows)
    if len(rows) > 1:
        click.echo("Each interval holds taken alone. Among many, one in twenty misses by chance.")
    if not is_a_cause(results.manifest, by, where):
        click.echo(
            "This is a correlation: the course of the game, not chance alone, forms these groups."
        )
