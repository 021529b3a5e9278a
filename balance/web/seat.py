"""A person's game against the bots of one version. It is stored after each move."""

import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, Literal

import pydantic

from balance.engine.playing.position import Option
from balance.errors import InputError
from balance.plugins import blamed_on_plugins
from balance.sections import Picture
from balance.sitting.menu import entries
from balance.sitting.review import review
from balance.sitting.saving import Request
from balance.sitting.session import Sitting
from balance.sitting.starting import lineup_in
from balance.study.spec import Source
from balance.web.history import History, SeatedGame
from balance.web.jobs import Job
from balance.web.problems import in_words
from balance.web.studies import code_of, source_of, study_of
from balance.words import capital


class Action(pydantic.BaseModel, extra="forbid"):
    kind: Literal["move", "hint", "undo", "review"]
    after: int  # the number of moves that the page has seen, so that no click counts twice
    move: int = 0


class Seat:
    def __init__(
        self, history: History, start: Callable[[], Source], keep: Callable[[SeatedGame], None]
    ) -> None:
        self._history, self._start, self._keep = history, start, keep
        self._sitting: Sitting | None = None  # it is dealt again from the history when needed
        self._notices: list[str] = []
        self._has_board = False
        self._lock = threading.RLock()

    def take(self, wanted: SeatedGame) -> dict[str, Any]:
        """Start a new game. If that is refused, the earlier one stays."""
        with self._lock, blamed_on_plugins():
            self._sit_down(wanted)
            return self.described()

    def _sit_down(self, game: SeatedGame) -> Sitting:
        start, listener = self._start(), Job()
        try:
            study = study_of(source_of(start, self._history.version(game.version), {}))
        except InputError as error:
            why = in_words(start.game, str(error))
            raise InputError(f"Version {game.version} cannot be played. {why}") from None
        request = Request(source=start.given, game=game.deal, seats=(game.seat,))
        sitting = Sitting(lineup_in(study, request, listener))
        sitting.follow(game.moves, game.chosen)
        sitting.play_on()
        notes = (text.removeprefix("Note: ") for text in listener.status()["notices"])
        self._notices = [text for text in notes if text not in sitting.lineup.setup.notices]
        self._sitting, self._has_board = sitting, bool(start.game.pictures)
        self._store(game.model_copy(update={"code": code_of(start)}), sitting)
        return sitting

    def _store(self, game: SeatedGame, sitting: Sitting) -> None:
        played = {"moves": list(sitting.position.moves), "chosen": list(sitting.chosen)}
        self._keep(game.model_copy(update=played))

    @contextmanager
    def _seated(self) -> Iterator[tuple[SeatedGame, Sitting]]:
        with self._lock, blamed_on_plugins():
            if not (game := self._history.seated):
                raise InputError("take a seat first")
            sitting, self._sitting = self._sitting or self._sit_down(game), None
            yield self._history.seated or game, sitting
            self._sitting = sitting  # a game that has failed between two choices is not kept

    def act(self, action: Action) -> dict[str, Any]:
        said: dict[str, Any] = {}
        with self._seated() as (game, sitting):
            kind = action.kind if action.after == len(sitting.position.moves) else None
            if kind == "move":
                sitting.choose(action.move)
            elif kind == "undo" and (words := sitting.undo()):
                said = {"said": [f"Took back “{words}”."]}
            elif kind == "hint" and (hint := sitting.hint()):
                said = {"said": [f"{capital(sitting.adviser_name)} would choose “{hint.text}”."]}
                said["hint"] = hint.move
            elif kind == "review" and sitting.position.is_over and (found := review(sitting)):
                said = {"said": list(found.lines())}
            self._store(game, sitting)
        return self.described() | said

    def described(self) -> dict[str, Any]:
        """Return what the person's seat can see, or nothing if no seat has been taken."""
        if not self._history.seated:
            return {}
        with self._seated() as (game, sitting):
            position = sitting.position
            return game.model_dump(exclude={"moves", "chosen"}) | {
                "after": len(position.moves),
                "round": position.round,
                "names": sitting.lineup.names,
                "news": list(sitting.news()),
                "lines": sitting.lines(),
                "menu": _menu(sitting.options()),
                "moves": list(map(_move, sitting.options())),
                "ending": list(sitting.ending().lines) if position.is_over else None,
                "has_chosen": bool(sitting.chosen),
                "has_adviser": sitting.adviser is not None,
                "notices": self._notices,
            }

    def picture(self) -> Picture | None:
        """Return the game's own board. A picture of piles would only repeat the words, smaller."""
        with self._seated() as (_, sitting):
            return sitting.picture(with_words=False) if self._has_board else None


def _move(option: Option) -> dict[str, Any]:
    return {"text": option.text, "remark": option.remark, "move": option.move}


def _menu(options: Sequence[Option]) -> list[dict[str, Any]]:
    """Return the moves as a tree, in which many are chosen in steps."""
    return [
        {"text": entry.text, "menu": _menu(entry.options)}
        if len(entry.options) > 1
        else _move(entry.options[0])
        for entry in entries(options)
    ]
