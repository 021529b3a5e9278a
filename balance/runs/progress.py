"""What a run tells about itself while it goes."""

from collections.abc import Callable
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import pandas as pd

    from balance.runs.store import Store


class Progress:
    """Hears nothing. The command line's subclasses show it."""

    def notice(self, text: str) -> None:
        """Something that the user should know."""

    def compiling(self, title: str) -> None:
        """The loop for this game is not in the cache."""

    def opened(self, store: "Store") -> None:
        """Before playing. Its games so far may be analysed at any time, and from any thread."""

    def watch(self, summary_so_far: Callable[[], "pd.DataFrame"]) -> None:
        """Before playing. The function may be called at any time, and from any thread."""

    def start(self, games: int, stored: int, workers: int) -> None:
        """`games` are about to be played, and `stored` ones were played before."""

    def advance(self, games: int) -> None:
        """So many of them are done. Called several times a second."""

    def searched(self, candidates: int, done: float) -> None:
        """A tuning has tried so many candidates, and spent this share of its budget."""

    def trained(self, games: int, done: float) -> None:
        """A training has played so many games, which is this share of it. Called very often."""

    def stop(self) -> None:
        """Playing has ended, for whatever reason."""

    def heartbeat(self) -> None:
        """Work goes on that has nothing to show. Like the others, it may raise to stop the run."""


class Muted(Progress):
    """For the small runs inside a larger one, which still must be able to stop."""

    def __init__(self, outer: Progress) -> None:
        self._outer = outer

    def compiling(self, title: str) -> None:
        self._outer.compiling(title)

    def advance(self, games: int) -> None:
        self._outer.heartbeat()

    def trained(self, games: int, done: float) -> None:
        self._outer.heartbeat()

    def heartbeat(self) -> None:
        self._outer.heartbeat()
