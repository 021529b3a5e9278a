"""What a run tells about itself while it goes."""

from collections.abc import Callable
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import pandas as pd


class Progress:
    """Hears nothing. The command line's subclasses show it."""

    def notice(self, text: str) -> None:
        """Something that the user should know."""

    def compiling(self, title: str) -> None:
        """The loop for this game is not in the cache."""

    def watch(self, summary_so_far: Callable[[], "pd.DataFrame"]) -> None:
        """Before playing. The function may be called at any time, and from any thread."""

    def start(self, games: int, stored: int, workers: int) -> None:
        """`games` are about to be played, and `stored` ones were played before."""

    def advance(self, games: int) -> None:
        """So many of them are done. Called several times a second."""

    def searched(self, trials: int, done: float) -> None:
        """A tuning has tried so many candidates, and spent this share of its budget."""

    def trained(self, games: int, done: float) -> None:
        """A training has played so many games, which is this share of it. Called very often."""

    def stop(self) -> None:
        """Playing has ended, for whatever reason."""
