"""The section that sets the player counts side by side."""

from collections.abc import Iterator

from balance.questions.player_counts.analysis import at_each_count
from balance.runs.store import Store
from balance.sections import Block, Entry, ReportTable, Section
from balance.views import RunView
from balance.words import NO_VALUE, counted, spelled

_MOST_ROWS_SHOWN = 16


def sections(store: Store, view: RunView) -> Iterator[Section]:
    if len(view.baselines) < 2:
        return
    levels: dict[str, dict[int, Entry]] = {}
    differences: dict[str, dict[int, Entry]] = {}
    for one in at_each_count(store.manifest, view, view.baselines):
        quantity, players = one.quantity, one.cell.players
        levels.setdefault(quantity.title, {})[players] = quantity.entry(quantity.level(one.cell))
        differences.setdefault(quantity.title, {})[players] = one.difference
    counts, main = [cell.players for cell in view.baselines], view.main.players
    blocks: list[Block] = [
        _table("The present rules", levels, counts),
        "A difference has its 95% interval, taken alone. Shares differ by percentage points (pp).",
        _table(f"Difference from {spelled(main)}", differences, [n for n in counts if n != main]),
    ]
    yield Section("Player counts", blocks)


def _table(heading: str, figures: dict[str, dict[int, Entry]], counts: list[int]) -> ReportTable:
    rows = [[title, *(own.get(n, NO_VALUE) for n in counts)] for title, own in figures.items()]
    folded = heading if len(rows) > _MOST_ROWS_SHOWN else ""
    return ReportTable([heading, *(counted(n, "player") for n in counts)], rows, folded=folded)
