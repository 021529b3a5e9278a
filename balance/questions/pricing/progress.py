"""What a pricing's search tells as it goes: a line for each round, and a forecast."""

from balance.experiments.pricing.column import PricedColumn
from balance.runs.forecast import LONG_SECONDS
from balance.runs.progress import Muted, Progress
from balance.runs.records import Round
from balance.system.pace import Pace
from balance.words import counted, duration, few_of

_LARGE_TABLE = 48  # rows, above which each round shows its games too


class SearchProgress(Muted):
    """Reports the progress of a search for prices.

    `first` and `usual` are the games of the first round and of a later one.
    """

    def __init__(
        self, outer: Progress, column: PricedColumn, first: int, usual: int, most_rounds: int
    ) -> None:
        super().__init__(outer)
        self._column, self._is_large = column, len(column.judged) > _LARGE_TABLE
        self._most_games, self._usual = first + (most_rounds - 1) * usual, usual
        self._pace: Pace | None = Pace(self._most_games)
        self._rounds = self._played = self._in_this_run = 0
        self._shows_games = False
        outer.notice(
            f"Searching in up to {most_rounds} rounds of about {counted(usual, 'game')}."
            + (f" The first tries every row, and has {first:,}." if first > usual else "")
        )

    def start(self, games: int, stored: int, workers: int) -> None:
        self._played, self._in_this_run = self._played + self._in_this_run, 0
        self._shows_games = (
            self._is_large and games > self._usual / len(self._column.study.cells) / 2
        )
        if self._shows_games:
            self._outer.start(games, stored, workers)

    def advance(self, games: int) -> None:
        self._in_this_run = games
        if self._shows_games:
            self._outer.advance(games)
        self._outer.heartbeat()
        if self._pace and (seconds := self._pace.seconds_left(self._played + games)) is not None:
            self._pace = None
            if seconds >= LONG_SECONDS:
                each = seconds * self._usual / (self._most_games - self._played - games)
                self._outer.notice(
                    f"Expect about {duration(each)} for a round, "
                    f"and up to {duration(seconds)} for the search."
                )

    def stop(self) -> None:
        if self._shows_games:
            self._outer.stop()

    def ended(self, found: Round) -> None:
        self._rounds += 1
        changes = [f"{row} at {v:g}" for row, v in self._column.changes(found.values).items()]
        text = f"Round {self._rounds}, with {few_of(changes, 3) if changes else 'the old values'}: "
        if found.illegal:
            text += f"these values are illegal. {found.illegal}"
        elif effects := [effect for effect, _ in found.effects.values()]:
            text += f"the effects of {counted(len(effects), 'row')} span "
            text += f"{100 * (max(effects) - min(effects)):.1f} percentage points."
        else:
            text += "too few games to measure an effect."
        self._outer.notice(text)
