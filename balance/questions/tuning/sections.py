"""The section on a tuning."""

from collections.abc import Iterator, Sequence

from balance.charts import Axis, Bars, Chart, Dots, Point, Series
from balance.questions.targets.analysis import Judged, by_variant, judged, overall
from balance.questions.targets.findings import suggestion, unmet
from balance.questions.tuning.analysis import Tuned, outcome, strengths, trade_offs
from balance.runs.manifest import Manifest
from balance.runs.records import Candidate, Tuning
from balance.runs.store import Store
from balance.sections import Block, Entry, Finding, Kind, Picture, ReportTable, Section
from balance.study.flags import flag_value
from balance.views import RunView
from balance.words import counted, sentence


def sections(store: Store, view: RunView) -> Iterator[Section]:
    manifest = store.manifest
    if tuning := manifest.tuning:
        found = outcome(manifest, tuning, view)
        if tuning.bot:
            finding = _about_weights(tuning, found, view)
        else:
            finding = _about_rules(manifest, found, view)
        findings = [finding, *_about_the_search(tuning)]
        yield Section("Tuning", list(_blocks(manifest, tuning, found, view)), findings)


def _about_weights(tuning: Tuning, found: Tuned, view: RunView) -> Finding:
    gains = strengths(tuning, view)
    if not found.winner:
        facts = list(gains.values())
        text = brief = f"on fresh deals no fit is shown to be stronger than {tuning.bot}"
    else:
        facts = [gains[found.winner.name].in_unit("times")]
        told = f"on fresh deals the fitted {tuning.bot} wins {{}} a fair share against its old self"
        text, brief = (
            told.replace("{}", x) for x in (str(facts[0]), f"{facts[0].estimate:.2f} times")
        )
    return Finding(sentence(text), Kind.SEARCH_RESULT, facts, found.result, brief=brief)


def _about_rules(manifest: Manifest, found: Tuned, view: RunView) -> Finding:
    verdicts = by_variant(judged(manifest, view))
    usual = told = verdicts[view.main.variant]
    if found.winner:
        told = verdicts[found.winner.name]
        outlook = suggestion(manifest, view, told, usual)
        text = f"We suggest {told[0][0].label}: on fresh deals {outlook}."
    elif found.result == "already met":
        text = "Keep the present rules: they already meet every target."
    else:
        text = "Keep the present rules: on fresh deals no candidate is shown to do better on "
        text += f"{unmet(manifest, usual)}."
    facts = [verdict.estimate for _, verdict in told]
    return Finding(text, Kind.SEARCH_RESULT, facts, found.result)


def _about_the_search(tuning: Tuning) -> Iterator[Finding]:
    for one, other in list(trade_offs(tuning.candidates))[:2]:
        yield Finding(f"Among the candidates, coming nearer to {one} cost {other}.", Kind.PROBLEM)
    if illegal := [candidate.illegal for candidate in tuning.candidates if candidate.illegal]:
        text = f"{len(illegal):,} of {len(tuning.candidates):,} candidates were illegal rules"
        yield Finding(
            f"{text} and were skipped; the first: {illegal[0].rstrip('.')}.",
            Kind.NO_PROBLEM,
        )


def _blocks(manifest: Manifest, tuning: Tuning, found: Tuned, view: RunView) -> Iterator[Block]:
    played = [candidate for candidate in tuning.candidates if candidate.loss is not None]
    yield (
        f"The search tried {counted(len(tuning.candidates), 'candidate')} on shared deals, "
        f"and ended as {tuning.stopped}. The best of many looks better than it is, so every figure "
        "in this report comes from fresh deals, but for the search's pictures here. The result "
        "is the study file tuned.toml."
    )
    yield (
        _weights_table(manifest, tuning, found, view)
        if tuning.bot
        else _finalists_table(manifest, tuning, found, view)
    )
    if tuning.importances and (tuning.bot or tuning.is_by_undoing):
        caption = "How much each weight set the best candidates apart from the rest, in the search."
        if not tuning.bot:
            caption = (
                "What each change does for the search's best candidate: what is lost when it alone "
                "is undone, as a share of all such losses."
            )
        yield Picture("importance", caption, _importance_chart(tuning.importances))
    if played and not tuning.bot:
        pair = next(trade_offs(played), None)
        caption = "The search's candidates; larger dots got more games. Lower left is better."
        yield Picture("trade-off", caption, _trade_off_chart(played, pair))


def _finalists_table(
    manifest: Manifest, tuning: Tuning, found: Tuned, view: RunView
) -> ReportTable:
    verdicts = judged(manifest, view)
    distances = {view.main.variant: 0.0} | {f.name: f.distance for f in tuning.finalists}
    chosen = found.winner.name if found.winner else view.main.variant
    rows = [
        [
            name,
            "chosen" if name == chosen else "",
            _short_of(manifest, [pair for pair in verdicts if pair[0].variant == name]),
            f"{d:.0%}",
        ]
        for name, d in distances.items()
    ]
    return ReportTable(["Rules", "", "Targets on fresh deals", "Size of the change"], rows, 3)


def _short_of(manifest: Manifest, verdicts: Sequence[Judged]) -> str:
    words = {"missed": "missed for", "undecided": "undecided for"}.get(overall(verdicts))
    return f"{words} {unmet(manifest, verdicts)}" if words else "all met"


def _weights_table(manifest: Manifest, tuning: Tuning, found: Tuned, view: RunView) -> ReportTable:
    usual, gains = manifest.bots[tuning.bot or ""].weights, strengths(tuning, view)
    names = list(tuning.finalists[0].settings) if tuning.finalists else []
    rows: list[list[Entry]] = [["Times a fair share", 1, *gains.values()]]
    rows += [
        [n, f"{usual[n]:g}", *(flag_value(f.settings[n]) for f in tuning.finalists)] for n in names
    ]
    heads = [
        f"Fit {n}, chosen" if f == found.winner else f"Fit {n}"
        for n, f in enumerate(tuning.finalists, 1)
    ]
    return ReportTable(["Weight", "Before", *heads], rows)


def _importance_chart(importances: dict[str, float]) -> Chart:
    series = Series([Point(place, share) for place, share in enumerate(importances.values())])
    places, values = Axis(names=list(importances)), Axis("Importance", "percent")
    return Chart([Bars([series], places, values, in_rows=True)])


def _trade_off_chart(candidates: Sequence[Candidate], pair: tuple[str, str] | None) -> Chart:
    """Chart two targets that conflict, or else all targets against the size of the change."""
    if pair:
        x, y = ([candidate.misses.get(name, 0) for candidate in candidates] for name in pair)
        across, up = (f"{name}: beyond its limit" for name in pair)
    else:
        x, y = [c.distance for c in candidates], [sum(c.misses.values()) for c in candidates]
        across, up = "Size of the change (share of the ranges)", "Beyond the limits, in all"
    most = max(candidate.games for candidate in candidates)
    points = [Point(x[n], y[n], size=0.4 + 1.8 * c.games / most) for n, c in enumerate(candidates)]
    return Chart([Dots([Series(points)], Axis(across, "percent"), Axis(up, "percent"))])
