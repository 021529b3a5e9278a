"""What a run tells about itself while it goes."""

from collections.abc import Callable
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import pandas as pd

    from balance.runs.store import Store


class Progress:
    """Receives a run's progress, and ignores it. The command line's subclasses show it."""

    def notice(self, text: str) -> None:
        """Report something that the user should know."""

    def compiling(self, title: str) -> None:
        """Report that the loop for this game is not in the cache, and has to be compiled."""

    def opened(self, store: "Store") -> None:
        """Receive the store before play.

        Its games so far may be analysed at any time, from any thread.
        """

    def watch(self, summary_so_far: Callable[[], "pd.DataFrame"]) -> None:
        """Receive a summary function before play.

        It may be called at any time, and from any thread.
        """

    def start(self, games: int, stored: int, workers: int) -> None:
        """Report that `games` are about to be played, and that `stored` ones were played before."""

    def advance(self, games: int) -> None:
        """Report how many of the games are done. A run calls this several times a second."""

    def searched(self, candidates: int, done: float) -> None:
        """Report how many candidates a tuning has tried, and the share of its budget spent."""

    def trained(self, games: int, done: float) -> None:
        """Report a training's games so far, and the share of it done. It is called very often."""

    def stop(self) -> None:
        """Report that playing has ended, for whatever reason."""

    def played(self, store: "Store") -> None:
        """Receive the store once the main run is over, before its follow-ups."""

    def heartbeat(self) -> None:
        """Report work that has nothing to show.

        Like the other methods, it may raise to stop the run.
        """


class Muted(Progress):
    """The progress of a small run inside a larger one, which still must be able to stop."""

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
