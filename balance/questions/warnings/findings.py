"""Signs of a broken game: equal scores, games that stall, one ending only, moves never made."""

from collections.abc import Iterator
from dataclasses import replace

from balance.analysis.conditions import condition
from balance.analysis.verdicts import MOST_UNFINISHED, is_often_capped
from balance.decision.goals import NEARLY_ALL
from balance.runs.manifest import Manifest
from balance.runs.store import Store
from balance.sections import Example, Finding, Kind, Section
from balance.views import CellView, Fact, RunView
from balance.words import few_of, listed, rounded, sentence, spaced, spelled

_FEWEST_GAMES = 100  # before anything counts as never happening


def sections(store: Store, view: RunView) -> Iterator[Section]:
    manifest, findings = store.manifest, []
    for cell in view.baselines:
        findings += [*_equal_scores(cell), *_capped(cell), *_stalled(manifest, cell)]
    findings += [*_in_variants(manifest, view), *_flagged_measures(manifest, view)]
    findings += [f for cell in view.baselines for f in _one_ending(manifest, cell)]
    if view.main.games - view.main.capped >= _FEWEST_GAMES:
        findings += _unused_moves(manifest, view)
    yield Section("Warnings", [], [replace(finding, is_warning=True) for finding in findings])


def _equal_scores(cell: CellView) -> Iterator[Finding]:
    if not cell.is_degenerate:
        return
    scores = cell.histograms["score"]
    usual = max(scores, key=scores.__getitem__)
    if len(scores) == 1:
        what = f"every score is {rounded(usual)}"
    elif cell.get("top_score").estimate == cell.get("score").estimate:
        what = "all seats score the same in every game"
    else:
        what = f"nearly every score is {rounded(usual)}"
    text = f"{cell.with_players} {what}, so there the points decide nothing"
    yield Finding(
        sentence(f"{text}, and fairness is undecided"),
        Kind.BROKEN_GAME,
        [cell.get("score")],
        "degenerate",
        picture="scores",
        example=Example(cell, "A game in which the points decide nothing"),
    )


def _capped(cell: CellView) -> Iterator[Finding]:
    capped = cell.get("unfinished")
    if not is_often_capped(cell):
        return
    if cell.capped == cell.games:
        text = f"no game finished: all {cell.games:,} were capped, "
        text += "so nobody wins and fairness is undecided"
    else:
        text = (
            f"{capped} of games were capped unfinished, so fairness is undecided. "
            f"Win shares cover only the {cell.games - cell.capped:,} that finished"
        )
    yield Finding(
        sentence(f"{cell.with_players} {text}"),
        Kind.BROKEN_GAME,
        [capped],
        "undecided",
        picture="length",
        example=Example(cell, "A game that stalls", pick="capped"),
    )


def _stalls(manifest: Manifest, cell: CellView) -> list[Fact]:
    """Return the shares of the endings of last resort that surely end over 1% of the games."""
    shares, resorts = cell.all("end").values(), manifest.game.last_resorts or ()
    return [share for share in shares if share.of in resorts and share.low > MOST_UNFINISHED]


def _stalled(manifest: Manifest, cell: CellView) -> Iterator[Finding]:
    for share in _stalls(manifest, cell):
        what = f"of games stall, and end by “{spaced(share.of)}”"
        yield Finding(
            sentence(f"{cell.with_players} {share} {what}"),
            Kind.BROKEN_GAME,
            [share],
            "stalls",
            picture="endings",
            example=Example(cell, "A game that stalls", where=condition("end", share.of)),
        )


def _in_variants(manifest: Manifest, view: RunView) -> Iterator[Finding]:
    """Warn of the variants that break the game."""
    among = f"of {len(view.variants)} variant cells"
    if cells := [cell for cell in view.variants if is_often_capped(cell)]:
        worst = max(cells, key=lambda cell: cell.capped / cell.games)
        text = (
            f"Over 1% of games were capped in {len(cells)} {among}, so their fairness is "
            f"undecided. Most {worst.where}: {worst.get('unfinished')}."
        )
        example = Example(worst, "A game that stalls", pick="capped")
        yield Finding(
            text, Kind.MINOR_FAULT, [worst.get("unfinished")], "undecided", example=example
        )
    if stalled := [
        (cell, found[0]) for cell in view.variants if (found := _stalls(manifest, cell))
    ]:
        worst, share = max(stalled, key=lambda pair: pair[1].estimate)
        text = f"Over 1% of games stall in {len(stalled)} {among}. Most {worst.where}: {share}."
        example = Example(worst, "A game that stalls", where=condition("end", share.of))
        yield Finding(text, Kind.MINOR_FAULT, [share], "stalls", example=example)
    if cells := [
        c for c in view.variants if c.is_degenerate and not view.baseline_of(c).is_degenerate
    ]:
        text = f"The scores are all equal in {len(cells)} {among}, as {cells[0].where}."
        yield Finding(text, Kind.MINOR_FAULT, [cells[0].get("score")], "degenerate")


def _flagged_measures(manifest: Manifest, view: RunView) -> Iterator[Finding]:
    played = {cell.matchup: cell for cell in view.cells}.values()
    for measure in (measure for measure in manifest.game.measures if measure.warning):
        shares = [cell.get(measure.name) for cell in played]
        if count := round(sum(share.estimate * share.n for share in shares if share.n)):
            total = sum(share.n for share in shares)
            text = f"{measure.description}, in {count:,} of {total:,} {measure.table}"
            counts = sorted({share.players for share in shares if share.estimate > 0})
            if len(counts) < len(view.baselines):
                text += f", and only with {listed([*map(spelled, counts)], 'or')} players"
            yield Finding(f"{text}.", Kind.BROKEN_GAME, shares, "warning")


def _one_ending(manifest: Manifest, cell: CellView) -> Iterator[Finding]:
    """Warn if the game has several planned endings, and one of them crowds the others out."""
    resorts = manifest.game.last_resorts
    if resorts is None or cell.games - cell.capped < _FEWEST_GAMES:
        return
    shares = [share for share in cell.all("end").values() if share.of not in resorts]
    shares.sort(key=lambda share: -share.estimate)
    if len(shares) < 2 or shares[0].estimate < NEARLY_ALL:
        return
    usual, *others = shares
    often = "never" if not any(share.estimate for share in others) else "hardly ever"
    rest = listed([f"“{spaced(share.of)}”" for share in others], "or")
    what = f"of games end by “{spaced(usual.of)}”, and {often} by {rest}"
    yield Finding(
        sentence(f"{cell.with_players} {usual} {what}"),
        Kind.MINOR_FAULT,
        [usual, *others],
        "one ending",
    )


def _unused_moves(manifest: Manifest, view: RunView) -> Iterator[Finding]:
    """Name the kinds of move that no seat makes in any cell, though it may."""
    bans = [set(manifest.bots[bot].banned) for bot in manifest.line_up]
    excused = set.intersection(*bans) | {*(manifest.game.last_resorts or ()), *manifest.game.unused}
    never = [
        moves
        for kind, moves in view.main.all("moves_of_kind").items()
        if kind not in excused and not any(c.get(moves.metric, kind).estimate for c in view.cells)
    ]
    if never:
        kinds = few_of([f"“{spaced(moves.of)}”" for moves in never])
        noun = "moves" if len(never) > 1 else "move"
        text = f"No seat ever makes the {noun} {kinds}."
        yield Finding(text, Kind.MINOR_FAULT, never, "never used")
