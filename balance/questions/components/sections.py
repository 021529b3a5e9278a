"""A section on each table of components: their effects, and how often they are taken."""

from collections.abc import Iterator, Sequence

from balance.analysis.components import Component, ComponentSet, component_sets
from balance.questions.components.changed import changed_rows
from balance.questions.components.findings import (
    untested_findings,
    use_findings,
    verdict_findings,
    why_not_tested,
)
from balance.questions.components.pictures import cost_picture, ranking_picture, taken_chart
from balance.questions.components.variants import in_variants
from balance.runs.manifest import Manifest
from balance.runs.store import Store
from balance.sections import Block, Entry, Picture, ReportTable, Section
from balance.views import Estimate, RunView
from balance.words import NO_VALUE, capital, counted, spaced

_MOST_PICTURED = 40
_MOST_ROWS_SHOWN = 20


def sections(store: Store, view: RunView) -> Iterator[Section]:
    manifest = store.manifest
    if not manifest.pricing:
        yield from changed_rows(manifest, view)
    by_table: dict[str, list[ComponentSet]] = {}
    for cell in sorted(view.baselines, key=lambda cell: cell is not view.main):
        for found in component_sets(manifest, cell):
            if not found.are_roles:  # they have a section of their own
                by_table.setdefault(found.table.table, []).append(found)
    for number, (main, *others) in enumerate(by_table.values(), 1):
        alike = [found for found in (main, *others) if found.method == main.method]
        picture = f"components-{number}"
        findings = [f for found in alike for f in verdict_findings(manifest, found, picture)]
        if manifest.pricing:  # its own findings say more
            findings = findings[:1]
        findings += [*untested_findings(manifest, main), *use_findings(main)]
        blocks = [*_blocks(manifest, main, picture), *_by_player_count(alike)]
        yield Section(f"Components: {main.title}", blocks, findings)
        if not manifest.pricing:
            yield from in_variants(manifest, view, main, f"{picture}-variant")


def _blocks(manifest: Manifest, found: ComponentSet, picture: str) -> Iterator[Block]:
    if found.judged and not manifest.is_random_play:
        yield _method(found)
        yield ranking_picture(picture, found)
        if len({component.cost for component in found.judged} - {None}) > 1:
            yield cost_picture(f"{picture}-cost", found)
    else:
        yield why_not_tested(manifest, found)
        taken = [component for component in found.components if component.taken.n]
        if 0 < len(taken) <= _MOST_PICTURED:
            caption = (
                f"How often each is taken when a seat could take it, {found.cell.with_players}."
            )
            yield Picture(picture, caption, taken_chart(taken))
    yield _table(found)


def _method(found: ComponentSet) -> str:
    if found.method == "dealt":
        text = "Chance alone deals these, so a seat's win share with one is its true effect."
    elif found.method == "drawn":
        text = (
            f"Seats get these by luck, so we watched the draws in {counted(found.games, 'game')}. "
            f"The effect is a seat's win share after drawing the {found.noun}, less that after all "
            f"draws that could have given it. It is judged against the median {found.noun}'s."
        )
    else:
        text = (
            f"For each {found.noun}, {counted(found.games, 'game')} were played twice on the same "
            "deals. In one, a seat had to take it once, from a random round on. In the other, "
            "it never might. The effect is the difference, in the games that offered it, "
            f"and is judged against the median {found.noun}'s."
        )
        if found.capped:
            text += f" Left out: {counted(found.capped, 'capped game')}."
    if any(component.holders_win.n for component in found.components):
        text += " The holders' win share is only a correlation: a seat that is winning anyway "
        text += "may be the one that gets it."
    return text


def _table(found: ComponentSet) -> ReportTable:
    """Tabulate the components, leaving out the columns that have nothing to show."""

    def entries(component: Component) -> dict[str, Entry]:
        cost = NO_VALUE if component.cost is None else f"{component.cost:g}"
        verdict = component.verdict if found.judged or component.verdict == "staple" else ""
        return {
            capital(found.noun): component.name,
            "Verdict": ", ".join(filter(None, (verdict, component.use))) or NO_VALUE,
            capital(spaced(found.table.cost_column)): cost,
            "Effect": component.effect,
            "Offers to a seat in a game": component.offered,
            "Taken": component.taken,
            "Holders win": component.holders_win if found.judged else NO_VALUE,
        }

    rows = [entries(component) for component in found.components]
    columns = [name for name in rows[0] if any(str(row[name]) != NO_VALUE for row in rows)]
    return ReportTable(
        columns,
        [[row[name] for name in columns] for row in rows],
        1 + ("Verdict" in columns),
        f"All {found.title}" if len(rows) > _MOST_ROWS_SHOWN else "",
    )


def _by_player_count(sets: Sequence[ComponentSet]) -> Iterator[Block]:
    if len(sets) > 1 and sets[0].judged:
        rising = sorted(sets, key=lambda found: found.cell.players)
        effects = [{c.name: c.effect for c in found.components} for found in rising]
        names = [component.name for component in sets[0].components]
        yield ReportTable(
            [capital(sets[0].noun), *(counted(found.cell.players, "player") for found in rising)],
            [[name, *(own.get(name, Estimate()) for own in effects)] for name in names],
            folded="The effects at each number of players",
        )
