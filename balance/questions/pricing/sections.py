"""The section on a pricing: the old and the new values, with their effects."""

from collections.abc import Iterator, Sequence

from balance.analysis.quantities import POINTS
from balance.charts import Axis, Chart, Dots
from balance.charts.colors import BLUE, ORANGE
from balance.charts.common import series_of
from balance.experiments.pricing.rounds import Effects, ranges_tried
from balance.questions.pricing.analysis import Priced, as_estimates, outcome, span
from balance.runs.manifest import Manifest
from balance.runs.store import Store
from balance.sections import Block, Entry, Finding, Kind, Picture, ReportTable, Section
from balance.views import Estimate, Fact, RunView
from balance.words import (
    NO_VALUE,
    capital,
    counted,
    few_of,
    listed,
    sentence,
    spaced,
)

_PICTURE = "prices"
_MOST_PICTURED = 64


def sections(store: Store, view: RunView) -> Iterator[Section]:
    manifest = store.manifest
    if manifest.pricing:
        found = outcome(manifest, manifest.pricing, view)
        findings = [_verdict(manifest, view, found), *_unmended(manifest, view, found)]
        yield Section("Prices", list(_blocks(manifest, found)), findings)


def _span_fact(view: RunView, effects: Effects, games: int, when: str) -> Fact:
    return view.main.fact(span(effects, games), "effect_span", when).in_unit(POINTS)


def _outside(effects: Effects, games: int, tolerance: float) -> dict[str, Estimate]:
    found = as_estimates(effects, games).items()
    return {row: e for row, e in found if e.is_above(tolerance) or e.is_below(-tolerance)}


def _verdict(manifest: Manifest, view: RunView, found: Priced) -> Finding:
    pricing = found.pricing
    title = spaced(found.pricing.table)
    column = spaced(found.pricing.column)
    if len(found.before) < 2:
        brief = f"too few games offered the {title} to measure their effects"
        return Finding(
            sentence(brief),
            Kind.SEARCH_RESULT,
            verdict="keep",
            brief=brief,
        )
    before, after = (
        _span_fact(view, e, found.games, w)
        for e, w in ((found.before, "before"), (found.after, "after"))
    )
    ranked = sorted(found.before, key=found.before.__getitem__)
    brief = f"the {title} lie {before} apart in win share"
    if _outside(found.before, found.games, manifest.component_tolerance):
        brief += f", from “{ranked[-1]}” down to “{ranked[0]}”"
    if not found.is_suggested:
        advice = f"Keep the column “{column}” as it is: {_why_keep(manifest, found)}."
        return Finding(
            advice,
            Kind.SEARCH_RESULT,
            [before],
            "keep",
            brief=brief,
            picture=_PICTURE,
        )
    changes = [
        f"“{row}” {_change(pricing.old[row], pricing.new[row])}"
        for row in sorted(pricing.old, key=lambda row: -abs(found.before.get(row, (1, 0))[0]))
        if pricing.old[row] != pricing.new[row]
    ]
    text = (
        f"We suggest changing the {column} of {len(changes):,} of the {len(pricing.old):,} {title}"
    )
    text += ", with the same total" if pricing.keeps_total else ""
    text += f": {few_of(changes, 3)}. On fresh deals they then lie {after} apart."
    return Finding(
        text,
        Kind.SEARCH_RESULT,
        [after, before],
        "priced",
        brief=brief,
        picture=_PICTURE,
    )


def _why_keep(manifest: Manifest, found: Priced) -> str:
    pricing = found.pricing
    if found.broken:
        return f"the values that we found do not give {listed(found.broken, 'or')}"
    if pricing.new != pricing.old:
        return "other values looked better, but did not prove so on fresh deals"
    if not pricing.moves_effects:
        return "that column is not shown to move their effects"
    if ranges_tried(pricing.rounds):
        within = " within the targets" if any(r.missed for r in pricing.rounds) else ""
        within += " with the same total" if pricing.keeps_total else ""
        return f"we found no values that do better{within}"
    off = _outside(found.before, found.games, manifest.component_tolerance)
    if any(row not in pricing.fixed and row in (pricing.only or off) for row in off):
        return "the search had too few games to be sure of any row, so play more"
    return "no row that may change is shown to be outside the tolerance"


def _unmended(manifest: Manifest, view: RunView, found: Priced) -> Iterator[Finding]:
    """Name the rows that stay outside the tolerance, and what was tried for those past help."""
    pricing, column = found.pricing, spaced(found.pricing.column)
    off = _outside(found.effects, found.games, manifest.component_tolerance)
    rows, tried = sorted(off, key=lambda row: -abs(off[row].estimate)), ranges_tried(pricing.rounds)

    def is_hopeless(row: str) -> bool:
        side = 1 if off[row].estimate > 0 else -1
        seen = (played.effects[row][0] for played in pricing.rounds if row in played.effects)
        return row in tried and all(side * e > manifest.component_tolerance for e in seen)

    def finding(some: Sequence[str], text: str, brief: str, verdict: str) -> Finding:
        facts = [view.main.fact(off[row], "effect_after", row) for row in some]
        return Finding(
            sentence(text), Kind.SECOND_ANSWER, facts, verdict, brief=brief, picture=_PICTURE
        )

    if hopeless := list(filter(is_hopeless, rows)):
        first, (low, high) = hopeless[0], tried[hopeless[0]]
        side = "too strong" if off[first].estimate > 0 else "too weak"
        brief = f"no {column} that we tried mends {_names(hopeless)}"
        text = f"{brief}. For “{first}” we tried {low:g} to {high:g}, and it stays {side}, "
        yield finding(hopeless, f"{text}at {off[first].text(POINTS)}", brief, "cannot mend")
    if found.is_suggested and (others := [row for row in rows if row not in hopeless]):
        brief = f"the new values leave {_names(others)} outside the tolerance"
        text = f"{brief}, with “{others[0]}” at {off[others[0]].text(POINTS)}"
        yield finding(others, text, brief, "compromise")


def _names(rows: Sequence[str]) -> str:
    return few_of([f"“{row}”" for row in rows], 3)


def _ranked(found: Priced) -> list[str]:
    return sorted(found.pricing.old, key=lambda row: -found.before.get(row, (-2, 0))[0])


def _is_listed(found: Priced, row: str) -> bool:
    """A large table is confirmed only on the rows in doubt, and shows only those."""
    old, new = found.pricing.old, found.pricing.new
    return len(old) <= _MOST_PICTURED or row in found.before | found.after or old[row] != new[row]


def _blocks(manifest: Manifest, found: Priced) -> Iterator[Block]:
    pricing, tolerance = found.pricing, manifest.component_tolerance
    before, after = (as_estimates(effects, found.games) for effects in (found.before, found.after))
    has_new = pricing.new != pricing.old
    yield (
        f"The search took {counted(len(pricing.rounds), 'round')}. These figures are from other "
        "deals. An effect is what a row does to a seat's win share, beyond a typical row's"
        f"{', on average over the player counts' if len(manifest.own_cells) > 1 + has_new else ''}."
    )
    listed_rows = [row for row in _ranked(found) if _is_listed(found, row)]
    if left_out := len(pricing.old) - len(listed_rows):
        yield f"The table leaves out {counted(left_out, 'unchanged row')} without such a figure."
    shown = [row for row in _ranked(found) if row in before | after][:_MOST_PICTURED]
    if shown:
        caption = f"Each effect with the old {spaced(pricing.column)}"
        caption += " and with the new" if has_new else ""
        names = [f"{row} ({_change(pricing.old[row], pricing.new[row])})" for row in shown]
        series = [series_of((before.get(row, Estimate()) for row in shown), "Before", ORANGE)]
        if has_new:
            series += [series_of((after.get(row, Estimate()) for row in shown), "After", BLUE)]
        values = Axis("Win share (points)", "points", target=(-tolerance, tolerance))
        chart = Chart([Dots(series, Axis(names=names), values, in_rows=True)])
        yield Picture(_PICTURE, f"{caption}. Green is within the tolerance.", chart)
    rows: list[list[Entry]] = [
        [
            row + (" (fixed)" if row in pricing.fixed else ""),
            _change(pricing.old[row], pricing.new[row]),
            *(effects.get(row, NO_VALUE) for effects in ([before, after] if has_new else [before])),
        ]
        for row in listed_rows
    ]
    effects = ["Effect before", "After"] if has_new else ["Effect"]
    yield ReportTable(
        [capital(spaced(pricing.table)), capital(spaced(pricing.column)), *effects], rows
    )


def _change(old: float, new: float) -> str:
    return f"{old:g}" if old == new else f"{old:g} → {new:g}"
