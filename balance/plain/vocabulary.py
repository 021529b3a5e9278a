"""The names that a game never declares: its kinds of move, its measures and its endings."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import combinations

from balance.errors import InputError, unknown
from balance.plain.authoring import Declaration
from balance.plain.playing.orders import NUMBERS_OF_A_GAME, Kind, Played, Question
from balance.plain.playing.questions import NO_KIND
from balance.plain.playing.surveying import Asked, Survey
from balance.words import in_natural_order

PASS = "pass"  # the kind of move of the option None
MOST_LABELS = 200
_ENOUGH_PAIRS = 10  # of seats, so that they are not all turned round by chance
_MOST_WORDS = 12  # a question with more is one kind of move
# The first word of a question says whether a seat gets a row by it, unless the author does.
_GETTING = {"acquire", "add", "build", "buy", "claim", "collect", "draft", "draw", "gain", "hire"}
_GETTING |= {"keep", "pick", "purchase", "recruit", "take", "upgrade"}
_USING = {
    "attack",
    "discard",
    "give",
    "guess",
    "lead",
    "pass",
    "play",
    "reveal",
    "sell",
    "trash",
    "use",
}


@dataclass(frozen=True)
class Noted:
    is_of_seats: bool
    kind: Kind
    labels: tuple[str, ...] = ()


@dataclass(frozen=True)
class Vocabulary:
    """What a game's first games have shown. Its measures and endings may grow with later ones."""

    kinds: tuple[str, ...]
    questions: Mapping[str, Question]
    takes: Mapping[str, str]  # by kind of move: the table of the rows that it takes
    uses: tuple[str, ...]  # the kinds in `takes` by which a seat gets nothing
    unclear: tuple[str, ...]  # the questions that are counted among those only to be safe
    is_cooperative: bool
    has_scores: bool
    has_dealt_teams: bool
    has_rounds: bool  # the game counts its rounds itself
    has_standings: bool  # and gives each seat's points at the end of each
    lowest_leads: bool  # among those points
    may_return_an_order: bool  # its scores are always the seats' own numbers, in some order
    measures: Mapping[str, Noted]  # with `end`, and with `score` if that has fractions

    @property
    def endings(self) -> tuple[str, ...]:
        return self.measures["end"].labels

    def widened(self, played: Played) -> "Vocabulary":
        """Return the vocabulary with any new measures and labels of these games."""
        measures = dict(self.measures)
        for name, new in _noted_in(played, self.is_cooperative).items():
            measures[name] = _joined(name, measures.get(name, new), new)
        return self if measures == self.measures else replace(self, measures=measures)


def usual_ending(is_cooperative: bool, is_won: bool) -> str:
    """Return the ending of a game that notes none."""
    return ("won" if is_won else "lost") if is_cooperative else "finished"


def _noted_in(played: Played, is_cooperative: bool) -> dict[str, Noted]:
    found = {
        name: Noted(
            own.is_of_seats, own.kind, tuple(set(own.values)) if own.kind == "label" else ()
        )
        for name, own in played.columns.items()
    }
    placings = played.games[::NUMBERS_OF_A_GAME]
    noted = set(played.columns["end"].rows) if "end" in played.columns else set()
    others = (
        {index for row, index in enumerate(placings) if row not in noted}
        if len(noted) < len(placings)
        else ()
    )
    finished = (played.placings[index] for index in others if played.placings[index].finished)
    usual = {usual_ending(is_cooperative, any(placing.wins)) for placing in finished}
    found["end"] = Noted(False, "label", (*usual, *(found["end"].labels if noted else ())))
    if any(type(score) is float for placing in played.placings for score in placing.scores):
        found["score"] = Noted(True, "real")
    return found


def _joined(name: str, old: Noted, new: Noted) -> Noted:
    if old.is_of_seats != new.is_of_seats:
        raise InputError(f"{name} is noted of the game and of a seat; rename one")
    if (old.kind == "label") != (new.kind == "label"):
        raise InputError(f"{name} is noted as a name in some games, and as a number in others")
    labels = in_natural_order({*old.labels, *new.labels})
    if len(labels) > MOST_LABELS:
        raise InputError(
            f"{name} is noted with over {MOST_LABELS} different texts, such as '{labels[0]}'. "
            "Note a number, or one of a few names"
        )
    kind = max(old.kind, new.kind, key=["flag", "count", "real", "label"].index)
    return Noted(old.is_of_seats, kind, tuple(labels))


def vocabulary_of(
    game: Declaration, survey: Survey, endings_in_the_source: Collection[str]
) -> Vocabulary:
    placings = [(order, played.placings[0]) for order, played in survey.games]
    finished = [placing for _, placing in placings if placing.finished]
    is_cooperative = finished[0].is_cooperative
    if any(placing.is_cooperative != is_cooperative for placing in finished):
        raise InputError("the game returns True or False in some games, and scores in others")
    endings = {*endings_in_the_source} - {"capped"}
    if is_cooperative and not any("end" in played.columns for _, played in survey.games):
        endings |= {"won", "lost"}
    kinds, questions, takes = _moves(survey.asked)
    uses, unclear = _using(game, survey.asked, kinds, questions)
    line_ups = {(order, placing.teams) for order, placing in placings if placing.finished}
    vocabulary = Vocabulary(
        kinds=kinds,
        questions=questions,
        takes=takes,
        uses=uses,
        unclear=unclear,
        is_cooperative=is_cooperative,
        has_scores=any(placing.has_scores for placing in finished),
        has_dealt_teams=len(line_ups) > len({order for order, _ in line_ups}),
        has_rounds=survey.ends_rounds or any("rounds" in own.columns for _, own in survey.games),
        has_standings=bool(survey.standings),
        lowest_leads=_lowest_leads(survey),
        may_return_an_order=any(len(own.scores) > 2 for own in finished)
        and all(sorted(own.scores) == list(range(len(own.scores))) for own in finished),
        measures={"end": Noted(False, "label", tuple(in_natural_order(endings)))},
    )
    for _, played in survey.games:
        vocabulary = vocabulary.widened(played)
    return vocabulary


def _lowest_leads(survey: Survey) -> bool:
    """Whether the last standings are the result turned round, as with penalty points."""
    agreements, are_negated = list[float](), True
    for game, standings in survey.standings.items():
        if (placing := survey.games[game][1].placings[0]).finished:
            seats = [seat for seat, is_out in enumerate(placing.out) if not is_out]
            are_negated &= all(standings[seat] == -placing.scores[seat] for seat in seats)
            agreements += [
                (standings[one] - standings[other]) * (placing.ranks[other] - placing.ranks[one])
                for one, other in combinations(seats, 2)
            ]
    against = sum(agreement < 0 for agreement in agreements)
    return max(agreements, default=0) <= 0 and against >= (1 if are_negated else _ENOUGH_PAIRS)


def _moves(
    asked: Mapping[str, Asked],
) -> tuple[tuple[str, ...], dict[str, Question], dict[str, str]]:
    """Name the kinds of move: each of a question's few words, and its other options together."""
    commonest = sorted(asked, key=lambda question: -asked[question].times)[: NO_KIND // 2]
    wording = {
        q: [*asked[q].words] if len(asked[q].words) <= _MOST_WORDS else [] for q in commonest
    }
    shared = Counter([*commonest, *(word for words in wording.values() for word in words)])
    kinds: dict[str, int] = {}

    def kind(name: str) -> int:
        return (
            kinds.setdefault(name, len(kinds)) if len(kinds) < NO_KIND else kinds.get(name, NO_KIND)
        )

    questions, takes = {}, dict[str, str]()
    for question in (question for question in asked if question in commonest):
        own, words = asked[question], wording[question]
        by_table = {t: question if len(own.tables) == 1 else f"{question} {t}" for t in own.tables}
        tables = {table: kind(name) for table, name in by_table.items()}
        takes |= {name: table for table, name in by_table.items() if name in kinds}
        other = kind(question) if own.has_others or len(words) < len(own.words) else NO_KIND
        names = {word: _kind_name(question, word, shared, own) for word in words}
        by_word = {word: kind(name) for word, name in names.items()}
        questions[question] = Question(other, by_word, tables, own.has_parts)
    return tuple(kinds), questions, takes


def _kind_name(question: str, word: str | None, shared: Counter[str | None], own: Asked) -> str:
    if word is None or word == PASS:
        return PASS
    is_its_own = word == question and not (own.tables or own.has_others)
    is_clear = shared[word] - is_its_own == 1 and re.search(r"[^\W\d]", word)
    return word if is_clear and word.casefold() not in ("yes", "no") else f"{question} {word}"


def _using(
    game: Declaration,
    asked: Mapping[str, Asked],
    kinds: Sequence[str],
    questions: Mapping[str, Question],
) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """Return the kinds of move by which a seat gets no row, and the questions that are unclear."""
    with_rows = [question for question in questions if asked[question].tables]
    for question in (*game.acquires, *game.uses):
        if question not in with_rows:
            raise InputError(
                f"acquires or uses: {unknown('question with rows', question, with_rows)}"
            )
    undeclared = [q for q in with_rows if q not in (*game.acquires, *game.uses)]
    unclear = [q for q in undeclared if _verb(q) not in _GETTING | _USING]
    using = [*game.uses, *(q for q in undeclared if _verb(q) not in _GETTING)]
    numbers: Iterable[int] = (kind for q in using for kind in questions[q].tables.values())
    return tuple(kinds[kind] for kind in numbers if kind != NO_KIND), tuple(unclear)


def _verb(question: str) -> str:
    return next(iter(re.findall(r"[^\W_]+", question.casefold())), "")
