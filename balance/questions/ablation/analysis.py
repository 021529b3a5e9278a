"""What a seat loses by a ban, and what it gains by what chance deals it."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from balance.analysis.estimates import changes_of, figures, place
from balance.questions.components.dealt import dealt_effects
from balance.runs.store import Store
from balance.views import CellView, Fact, RunView

NEGLIGIBLE = 0.01  # of win share


class AblationTables(NamedTuple):
    bans: pd.DataFrame
    dealt: pd.DataFrame


@dataclass(frozen=True)
class Ban:
    kind: str
    cell: CellView
    win: Fact  # of the banned seat
    change: Fact  # against the same games with no ban
    never_applied: bool  # the games came out exactly as with no ban

    @property
    def verdict(self) -> str:
        if self.never_applied:
            return "never applied"
        if self.change.is_above(-NEGLIGIBLE) and self.change.is_below(NEGLIGIBLE):
            return "hardly matters"
        if self.change.has_moved:
            return "matters" if self.change.estimate < 0 else "the bot does better without it"
        return "undecided"


def bans(view: RunView) -> Iterator[tuple[CellView, list[Ban]]]:
    """For each of the study's cells, its bans from the costliest on."""
    for cell, added in view.with_added("control", "ban"):
        control, *banned = added
        if control.role.kind != "control" or not banned:
            continue  # a partial run
        usual, found = control.bot_wins.pick([control.role.bots[0]]), []
        for other in banned:
            wins = other.bot_wins.pick([other.role.bots[0]])
            (change,) = changes_of(wins, usual, len(banned)).values()
            same = (
                np.array_equal(wins.amounts, usual.amounts)
                and other.histograms == control.histograms
            )
            kind, win = other.role.detail, other.get("bot_win", wins.of[0])
            found.append(Ban(kind, other, win, cell.fact(change, "ban_effect", kind), same))
        yield cell, sorted(found, key=lambda ban: ban.change.estimate if ban.change.n else 1)


def ablation_tables(store: Store, view: RunView) -> AblationTables:
    banned = [
        {
            **place(cell),
            "move": ban.kind,
            "win": ban.win.estimate,
            **figures(ban.change, "change"),
            "capped": ban.cell.capped,
            "verdict": ban.verdict,
        }
        for cell, found in bans(view)
        for ban in found
    ]
    dealt = [
        {
            **place(cell),
            "kind": what,
            "of": of,
            **figures(effect, "effect"),
            "flagged": effect.has_moved,
        }
        for cell in view.cells
        for what, effects in dealt_effects(store.manifest.game, cell)
        for of, effect in effects.items()
    ]
    return AblationTables(pd.DataFrame(banned), pd.DataFrame(dealt))
