"""How often each component is offered and taken, and how its takers do."""

from collections.abc import Iterator
from functools import partial

from matplotlib.figure import Figure

from balance import drawing
from balance.questions.components.changed import changed_rows
from balance.questions.components.dealt import dealt_sections
from balance.runs.store import Store
from balance.sections import EFFECT, WARNING, Block, Claim, Finding, Picture, ReportTable, Section
from balance.views import CellView, Fact, RunView, extremes
from balance.words import few_of, round_percent, sentence

_MOST_PICTURED = 40
_ENOUGH_OFFERS = 100  # to name a component in a finding


def sections(store: Store, view: RunView) -> Iterator[Section]:
    yield from changed_rows(store.manifest, view)
    yield from dealt_sections(store.manifest.game, view)
    cell = view.main
    for table in store.manifest.game.tallied_tables:
        offers = [share for share in cell.all(f"{table}_taken").values() if share.n]
        taken = {share.of: share for share in sorted(offers, key=lambda share: -share.estimate)}
        if taken:
            title = table.replace("_", " ").capitalize()
            findings = list(_findings(cell, table, taken))
            yield Section(title, list(_blocks(cell, table, taken)), findings)


def _blocks(cell: CellView, table: str, taken: dict[str, Fact]) -> Iterator[Block]:
    if len(taken) <= _MOST_PICTURED:
        caption = f"How often each is taken when a seat could take it, {cell.with_players}."
        draw = partial(_draw, taken=taken)
        yield Picture(f"taken-{table}", caption, draw, 0.9 + 0.24 * len(taken))
    yield (
        f"A fair share of wins is {round_percent(cell.fair)}{cell.aside}. The takers' win share "
        "is a correlation: a seat that is winning anyway may be the one that can afford it."
    )
    names = dict.fromkeys([*taken, *cell.all(f"{table}_offered")])
    metrics = [f"{table}_{what}" for what in ("offered", "taken", "win")]
    rows = [[name, *(cell.get(metric, name) for metric in metrics)] for name in names]
    yield ReportTable(["Name", "Offers to a seat in a game", "Taken", "Takers' win share"], rows)


def _findings(cell: CellView, table: str, taken: dict[str, Fact]) -> Iterator[Finding]:
    noun = table.replace("_", " ")
    never = [s for s in taken.values() if s.estimate == 0 and s.n >= _ENOUGH_OFFERS]
    used = {name: share for name, share in taken.items() if share.estimate > 0}
    if ends := extremes(used, _ENOUGH_OFFERS):
        most, least = (taken[name] for name in ends)
        text = (
            f"of the {noun}, {most.of} is taken most readily, at {most} of its offers, and "
            f"{least.of} {'least of those that are taken' if never else 'least'}, at {least}"
        )
        yield Finding(sentence(f"{cell.with_players}, {text}"), EFFECT + 2, [most, least])
    if never:
        text = f"these bots never take {few_of([share.of for share in never])}"
        claims = [
            Claim(s, f"the share of offers at which {s.of} is taken", high=0.05) for s in never
        ]
        text = sentence(f"{cell.with_players} {text}")
        yield Finding(text, WARNING - 0.2, never, "never taken", is_warning=True, claims=claims)


def _draw(figure: Figure, taken: dict[str, Fact]) -> None:
    axes = figure.subplots()
    drawing.ranked_bars(axes, taken)
    axes.set_xlabel("Share of offers")
