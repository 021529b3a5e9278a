"""The kind of move that each option of a question is."""

from collections.abc import Mapping
from enum import Enum
from typing import Any

from balance.plain.playing.orders import Question
from balance.plain.playing.rows import Row, rows_in

NO_KIND = 30  # for a question that the game's kinds of move do not cover


def head_of(option: Any) -> Any:
    """Return the part of an option that says what kind of move it is."""
    return option[0] if isinstance(option, tuple) and option else option


def word_of(head: Any) -> str | None:
    """Return the name by which an option goes, if it is a text or a member of an enum."""
    if isinstance(head, Enum):
        return head.name
    return str(head) if isinstance(head, str) and type(head) is not Row else None


class Kinds(dict[Any, int]):
    """One question's kinds of move, by the heads of its options."""

    def __init__(self, question: Question) -> None:
        self.question = question
        self.has_rows = bool(question.tables)
        # The table of its rows, if they all stand alone and are of one table
        is_simple = len(question.tables) == 1 and not question.has_parts
        self.only_table = next(iter(question.tables)) if is_simple else ""

    def __missing__(self, head: Any) -> int:
        kind = self._worked_out(head)
        if head is None or isinstance(head, str | int | Enum):  # other objects may not last
            self[head] = kind
        return kind

    def of(self, option: Any) -> int:
        try:
            return self[head_of(option)]
        except TypeError:  # a list or a dict has no hash
            return self._worked_out(head_of(option))

    def _worked_out(self, head: Any) -> int:
        question = self.question
        if rows := rows_in(head):
            return question.tables.get(rows[0]._table, question.other)
        if head is None or word_of(head) is not None:
            return question.words.get(word_of(head), question.other)
        return question.other


class Questions(dict[str, Kinds]):
    def __init__(self, known: Mapping[str, Question]) -> None:
        super().__init__({text: Kinds(question) for text, question in known.items()})
        self._unknown = Kinds(Question(NO_KIND))

    def __missing__(self, question: Any) -> Kinds:
        if not isinstance(question, str):
            raise TypeError(
                f'choose needs a question such as "buy" after the seat, not {question!r}'
            )
        return self._unknown
