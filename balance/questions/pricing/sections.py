"""The section on a pricing: the old and the new values, with their effects."""

from collections.abc import Iterator, Sequence

from balance.analysis.quantities import POINTS
from balance.analysis.side_runs import own_table
from balance.charts import Axis, Chart, Dots
from balance.charts.colors import BLUE, ORANGE
from balance.charts.common import (
    series_of,
)
from balance.experiments.pricing.rounds import Effects
from balance.questions.pricing.analysis import PRICED, Priced, as_estimates, outcome, span
from balance.questions.targets.findings import cost_of
from balance.runs.manifest import Manifest
from balance.runs.store import Store
from balance.sections import (
    Block,
    Claim,
    Entry,
    Finding,
    Kind,
    PanelCheck,
    Picture,
    ReportTable,
    Section,
)
from balance.views import Estimate, Fact, RunView
from balance.words import (
    NO_VALUE,
    capital,
    counted,
    few_of,
    listed,
    rounded,
    sentence,
    spaced,
    spelled,
)

_PICTURE = "prices"
_MOST_PICTURED = 64


def sections(store: Store, view: RunView) -> Iterator[Section]:
    manifest = store.manifest
    if manifest.pricing:
        found = outcome(manifest, manifest.pricing, view)
        findings = [_verdict(manifest, view, found), *_unmended(manifest, view, found)]
        yield Section(
            "Prices", [*_blocks(manifest, found), *_panel_blocks(manifest, found)], findings
        )


def _points(share: float) -> str:
    return f"{rounded(round(100 * share, 1), 2)} points"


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
            advice="Play more games.",
        )
    before, after = (
        _span_fact(view, e, found.games, w)
        for e, w in ((found.before, "before"), (found.after, "after"))
    )
    ranked = sorted(found.before, key=found.before.__getitem__)
    brief = f"the {title} lie {_points(before.estimate)} of win share apart"
    if _outside(found.before, found.games, manifest.component_tolerance):
        brief += f", from “{ranked[-1]}” down to “{ranked[0]}”"
    if not found.is_suggested:
        advice = f"Keep every {column} as it is: {_why_keep(manifest, found)}."
        return Finding(
            advice,
            Kind.SEARCH_RESULT,
            [before],
            "keep",
            brief=brief,
            advice=advice,
            picture=_PICTURE,
        )
    changed = sum(pricing.old[row] != value for row, value in pricing.new.items())
    lead = f"We suggest changing the {column} of {changed:,} of the {len(pricing.old):,} {title}"
    lead += ", with the same total" if pricing.keeps_total else ""
    cost = cost_of(manifest, view, view.cell(PRICED, view.main.players) or view.main)
    return Finding(
        f"{lead}. On fresh deals that takes the span of their effects from {before} to {after}.",
        Kind.SEARCH_RESULT,
        [after, before],
        "priced",
        brief=brief,
        advice=f"{lead}: on fresh deals they then lie {_points(after.estimate)} apart, and {cost}.",
        picture=_PICTURE,
        panel=_with_other_players(manifest, view, found, after),
    )


def _why_keep(manifest: Manifest, found: Priced) -> str:
    pricing = found.pricing
    if found.broken:
        return f"the values that we found miss the target for {listed(found.broken)}"
    if pricing.new != pricing.old:
        return "other values looked better, but did not prove so on fresh deals"
    if not pricing.moves_effects:
        return "that column is not shown to move their effects"
    if len(pricing.rounds) > 1:
        within = " within the targets" if any(r.missed for r in pricing.rounds) else ""
        return f"we found no values that do better{within}"
    if _outside(found.before, found.games, manifest.component_tolerance).keys() - {*pricing.fixed}:
        return "the search had too few games to be sure of any row, so play more"
    return "no row that may change is shown to be outside the tolerance"


def _with_other_players(
    manifest: Manifest, view: RunView, found: Priced, after: Fact
) -> PanelCheck | None:
    """Check the new prices with other kinds of player.

    A kind contradicts them if its span is surely wider than both the tolerance and the study's.
    """
    spans = {
        name: _span_fact(view, new.effects, found.games, "after")
        for name, (_, new) in found.pricing.panel.items()
        if new.effects
    }
    if not spans:
        return None
    most, own = max(2 * manifest.component_tolerance, after.high), own_table(manifest)
    claim = Claim(after, "the span of the new effects", high=most, is_graded=False)
    figures = {own: after, **spans}
    against = sorted((n for n in spans if spans[n].low > most), key=lambda n: -spans[n].estimate)
    if against:
        old = span(found.pricing.panel[against[0]][0].effects, found.games)
        text = f"depends on the players: with {against[0]} they then lie "
        text += f"{_points(spans[against[0]].estimate)} apart, instead of {_points(old.estimate)}"
        return PanelCheck("depends", claim, figures, against, text, text)
    text = f"is not contradicted by any of {spelled(len(figures))} kinds of player"
    return PanelCheck("undecided", claim, figures, [], text, text)


def _unmended(manifest: Manifest, view: RunView, found: Priced) -> Iterator[Finding]:
    """Name the rows that stay outside the tolerance, at every value tried or at the best."""
    pricing, column = found.pricing, spaced(found.pricing.column)
    off = _outside(found.effects, found.games, manifest.component_tolerance)
    rows = sorted(off.keys() - {*pricing.fixed}, key=lambda row: -abs(off[row].estimate))
    if len(pricing.rounds) == 1:
        return

    def is_hopeless(row: str) -> bool:
        side = 1 if off[row].estimate > 0 else -1
        seen = (played.effects[row][0] for played in pricing.rounds if row in played.effects)
        return all(side * effect > manifest.component_tolerance for effect in seen)

    def finding(some: Sequence[str], text: str, brief: str, verdict: str) -> Finding:
        facts = [view.main.fact(off[row], "effect_after", row) for row in some]
        return Finding(
            sentence(text), Kind.UNMENDED_PRICE, facts, verdict, brief=brief, picture=_PICTURE
        )

    if hopeless := list(filter(is_hopeless, rows)):
        first, tried = hopeless[0], [played.values[hopeless[0]] for played in pricing.rounds]
        side = "too strong" if off[first].estimate > 0 else "too weak"
        brief = f"no {column} that we tried mends {_names(hopeless)}"
        text = f"{brief}. For “{first}” we tried {min(tried):g} to {max(tried):g}, and it stays "
        text += f"{side}, at {off[first].text(POINTS)}. Change something else about it"
        yield finding(hopeless, text, brief, "cannot mend")
    if found.is_suggested and (others := [row for row in rows if row not in hopeless]):
        brief = f"even our best values leave {_names(others)} outside the tolerance"
        text = f"{brief}, by up to {off[others[0]].text(POINTS)}. A step of this column is too "
        text += "coarse for them, or mending them unsettles other rows"
        text += ". It may help to let the total change" if pricing.keeps_total else ""
        yield finding(others, text, brief, "compromise")


def _names(rows: Sequence[str]) -> str:
    return few_of([f"“{row}”" for row in rows], 3)


def _ranked(found: Priced) -> list[str]:
    return sorted(found.pricing.old, key=lambda row: -found.before.get(row, (-2, 0))[0])


def _blocks(manifest: Manifest, found: Priced) -> Iterator[Block]:
    pricing, tolerance = found.pricing, manifest.component_tolerance
    before, after = (as_estimates(effects, found.games) for effects in (found.before, found.after))
    has_new = pricing.new != pricing.old
    yield (
        f"The search took {counted(len(pricing.rounds), 'round')}. These figures are from other "
        "deals. An effect is what a row does to a seat's win share, beyond a typical row's"
        f"{', on average over the player counts' if len(manifest.own_cells) > 1 + has_new else ''}."
    )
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
        for row in _ranked(found)
    ]
    effects = ["Effect before", "After"] if has_new else ["Effect"]
    yield ReportTable(
        [capital(spaced(pricing.table)), capital(spaced(pricing.column)), *effects], rows
    )


def _change(old: float, new: float) -> str:
    return f"{old:g}" if old == new else f"{old:g} → {new:g}"


def _panel_blocks(manifest: Manifest, found: Priced) -> Iterator[Block]:
    others = {name: (old.effects, new.effects) for name, (old, new) in found.pricing.panel.items()}
    if not others:
        return
    kinds = {own_table(manifest): (found.before, found.after), **others}
    spans = [
        [name, *(span(e, found.games).text("pp") for e in both)] for name, both in kinds.items()
    ]
    yield "The other kinds of player played fewer games, and noise widens a span."
    yield ReportTable(["Kind of player", "Span before", "After"], spans)

    def told(effects: Effects, row: str) -> str:
        return f"{100 * effects[row][0]:+.1f}".replace("-", "−") if row in effects else NO_VALUE

    rows = [
        [row, *(f"{told(old, row)} → {told(new, row)}" for old, new in kinds.values())]
        for row in _ranked(found)
    ]
    yield ReportTable(
        [capital(spaced(found.pricing.table)), *kinds],
        rows,
        folded="Each effect with each kind of player, in points",
    )
