"""Picking one game's plays out of a log that may hold many different games."""

import re
from collections import Counter
from collections.abc import Sequence

from balance.engine.authoring.description import BaseGame
from balance.errors import InputError, located, unknown
from balance.tables import DataFile
from balance.words import counted, few_of

ONLY = "only"  # as in `plays.csv#only=Zug um Zug`

_MOST_LISTED = 12


def are_numbered(names: Sequence[str]) -> bool:
    """Whether the names differ in their numbers alone, as `G1` and `G2` do: they are no titles."""
    stems = {re.sub(r"\d", "", _key(name)) for name in names if name}
    return len(stems) == 1 and all(re.search(r"\d", name) for name in names if name)


def is_title_of(game: BaseGame, name: str) -> bool:
    return _key(name) in (_key(game.title), _key(game.name))


def own_plays(
    file: DataFile, game: BaseGame, titles: Sequence[str], other_way: str = ""
) -> tuple[list[bool], list[str]]:
    """Say for each play's title whether it is the game that is studied, and give the notices.

    `other_way` ends the refusal of a log in which no title is the game's.
    """
    named = [title for title, _ in Counter(filter(None, titles)).most_common()]
    is_one_game = len({_key(title) for title in named}) <= 1
    if chosen := file.headings.get(ONLY):
        own = {title for title in named if _key(title) == _key(chosen)}
        if not own:
            with located(file.name):
                raise unknown("game", chosen, named) if named else _without_titles()
    else:
        own = {title for title in named if is_title_of(game, title)}
    if is_one_game:
        taken = (
            f"{file.name}: Its games of '{named[0]}' are taken as {game.title}." if named else ""
        )
        return [True] * len(titles), [taken] if named and not own else []
    if not own:
        raise InputError(
            f"{file.name}: it holds several games, and none is called {game.title}. Choose one, "
            f"as in '{file.name}#{ONLY}=TITLE'. Its titles are {_quoted(named)}{other_way}"
        )
    others = [title for title in titles if title not in own]
    names = _quoted([title or "no title" for title in dict.fromkeys(others)])
    notice = f"{file.name}: Left out: {counted(len(others), 'play')} of other games ({names})."
    return [title in own for title in titles], [notice] if others else []


def _without_titles() -> InputError:
    return InputError("no column has the games' titles. Name it, as in #title=HEADING")


def _quoted(titles: Sequence[str]) -> str:
    return few_of([f"'{title}'" for title in titles], _MOST_LISTED)


def _key(title: str) -> str:
    return re.sub(r"[\W_]", "", title).casefold()
