"""The section on a tournament."""

import math
from collections.abc import Iterator

from balance.analysis.quantities import in_words
from balance.charts.common import (
    share_matrix,
)
from balance.questions.tournament.analysis import (
    CLEAR_WIN,
    Tournament,
    leader_of,
    tournaments,
    whole_tables,
)
from balance.runs.manifest import Manifest
from balance.runs.store import Store
from balance.sections import Block, Finding, Kind, Picture, ReportTable, Section
from balance.views import CellView, Estimate, Fact, RunView
from balance.words import NO_VALUE, listed, number, round_percent, sentence


def sections(store: Store, view: RunView) -> Iterator[Section]:
    for found in (found for found in tournaments(view) if len(found.ratings) > 1):
        title = f"Tournament {found.cell.where}"
        yield Section(title, list(_blocks(found)), list(_findings(store.manifest, found)))
    for cell, results in whole_tables(view):
        yield _whole_tables(cell, results)


def _whole_tables(cell: CellView, results: dict[str, tuple[Fact, Fact]]) -> Section:
    best, *others = results
    facts = [results[best][0]]
    text = f"{cell.where} a table of {best} wins most, {facts[0]}"
    if others:
        facts.append(results[others[0]][1])
        text += f". The next, {others[0]}, differs from it by {in_words(facts[1])}"
    verdict = "one dominates" if leader_of(results) else "undecided"
    rows = [[bot, success, behind] for bot, (success, behind) in results.items()]
    blocks: list[Block] = [
        "The seats win together, so each bot plays the same deals at a table of its own.",
        ReportTable(["Bot", "Games won", "Against the best"], rows),
    ]
    brief = f"{cell.where} a table of {best} wins most, {facts[0].plain} of its games"
    finding = Finding(sentence(text), Kind.MAIN_ANSWER, facts, verdict, brief=brief)
    return Section(f"Tournament {cell.where}", blocks, [finding])


def _blocks(found: Tournament) -> Iterator[Block]:
    bots, cell = list(found.ratings), found.cell
    alone = cell.fair
    matrices = {
        "pairs": (
            found.pairs,
            0.5,
            "The row's share of the wins against the column, with half the seats each over all "
            "seatings, and its 95% interval.",
        ),
        "fields": (
            found.fields,
            alone,
            f"The row's win share alone among the column; fair is {round_percent(alone)}.",
        ),
    }
    for name, (shares, fair, caption) in matrices.items():
        if shares:
            yield Picture(f"{name}-{cell.number}", caption, share_matrix(bots, shares, fair))
            rows = [[a, *(shares.get((a, b), NO_VALUE) for b in bots)] for a in bots]
            yield ReportTable(
                ["Bot", *bots], rows, folded="The same as a table" if name == "fields" else ""
            )
    if found.capped:
        notes = [f"{name}: {match.capped_note}" for name, match in found.capped.items()]
        yield f"Shares are of finished games. {'; '.join(notes)}."
    yield (
        f"A bot beats another if it surely takes over {CLEAR_WIN:.0%} of their wins, allowing for "
        "the number of matches. It dominates if it beats every other, and none of them gets a fair "
        "share alone among its kind. Ratings are on Elo's scale, where 100 points mean 64% of the "
        "wins; they cannot show a cycle."
    )
    if any(map(_is_open, found.ratings.values())):
        yield (
            "Some bots never took a win from the others, so the games do not show how far apart "
            "they are. Read the ratings as an order: more games would spread them further."
        )
    yield ratings_table(found)


def ratings_table(found: Tournament) -> ReportTable:
    rows = [
        [
            bot,
            listed([other for other in found.ratings if found.beats(bot, other)]) or NO_VALUE,
            number(rating.estimate, 0, signed=True),
            _interval(rating),
        ]
        for bot, rating in found.ratings.items()
    ]
    return ReportTable(["Bot", "Beats", "Rating", "95% interval"], rows, 2)


def _interval(rating: Estimate) -> str:
    if not rating.n:
        return "no finished game"
    low, high = (number(end, 0, signed=True) for end in (rating.low, rating.high))
    if math.isfinite(rating.low):
        return f"{low} to {high}" if math.isfinite(rating.high) else f"{low} or more"
    if math.isfinite(rating.high):
        return f"{high} or less"
    return "open at both ends" if _is_open(rating) else "too few deals"


def _is_open(rating: Estimate) -> bool:
    return math.isinf(rating.low) or math.isinf(rating.high)


def _is_all_round(manifest: Manifest, found: Tournament, bot: str) -> bool:
    """Say whether the bot is the game's usual one, and has one-sided styles among its rivals."""
    own, rivals = manifest.bots[bot], (manifest.bots[b] for b in found.ratings if b != bot)
    is_usual = own.base == manifest.game.default_bot and not own.changed and not own.banned
    return (
        is_usual
        and len(own.weights) > 1
        and any(r.weights.keys() == own.weights.keys() for r in rivals)
    )


def _findings(manifest: Manifest, found: Tournament) -> Iterator[Finding]:
    where, best = found.cell.where, found.dominant or next(iter(found.ratings))
    rivals = [bot for bot in found.ratings if found.pairs.get((best, bot), Estimate()).n]
    closest = min(rivals, key=lambda bot: found.pairs[best, bot].estimate, default="")
    if not found.dominant:
        is_sure = found.verdict == "none dominates"
        lead = "no bot dominates" if is_sure else "no bot is shown to dominate"
        lead += f"; the best rated, {best}," if rivals else ""
    elif _is_all_round(manifest, found, best):
        lead = f"no one-sided strategy pays: the all-round {best} beats every other bot, and"
    else:
        lead = f"{best} dominates: it beats every other bot, and"
    text = brief = f"{where} {lead}"
    if rivals:
        share = found.pairs[best, closest]
        against = f"of the wins against its closest rival, {closest}"
        text, brief = f"{text} takes {share} {against}", f"{brief} takes {share.plain} {against}"
    if found.doubtful:
        text += f". Pairs with over 1% of games capped ({len(found.doubtful) // 2}) are undecided"
    facts = [found.pairs[best, closest], found.ratings[best]] if rivals else []
    picture = f"pairs-{found.cell.number}"
    yield Finding(
        sentence(text),
        Kind.MAIN_ANSWER,
        facts,
        found.verdict,
        found.cell,
        brief=brief,
        picture=picture,
    )
    if ring := found.cycle:
        steps = list(zip(ring, ring[1:] + ring[:1], strict=True))
        text = f"{where} there is a cycle: {listed([f'{a} beats {b}' for a, b in steps])}"
        facts = [found.pairs[step] for step in steps]
        yield Finding(
            sentence(text), Kind.SECOND_ANSWER, facts, "cycle", brief=text, picture=picture
        )
