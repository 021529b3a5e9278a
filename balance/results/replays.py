"""One stored game: in words, as its final board, and as a curve of each seat's chance."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import pandas as pd

from balance.charts import Axis, Chart, Curves, Point, Series
from balance.engine.authoring.bots import LEARNED, Player
from balance.engine.authoring.story import BaseStory, Story
from balance.learning.chances import Chances, judge
from balance.learning.curriculum import self_play, was_trained_on
from balance.learning.model_cache import shipped_models
from balance.learning.network.model import Model
from balance.learning.settings import LearnSpec
from balance.learning.teaching import finished_model
from balance.plugins import blamed_on_plugins
from balance.runs.progress import Progress
from balance.runs.replaying import stored_player
from balance.runs.store import Store
from balance.sections import Picture


@dataclass(frozen=True)
class Replay:
    """One game in words. `str()` gives the text."""

    story: BaseStory
    bots: Sequence[str]
    cell: int  # its place in the manifest
    store: Store | None = None
    progress: Progress = field(default_factory=Progress)
    game: int = 0  # its number in its cell
    judge: Model | None = None  # the model that gives the chances, if not the usual one

    def __str__(self) -> str:
        return str(self.story)

    def picture(self, step: int | None = None, with_words: bool = True) -> bytes | None:
        """The position as a PNG, if the game has one: at the end, or after one of `story.steps`."""
        from balance.charts.files import render
        from balance.games.position_pictures import draw_position

        if not isinstance(self.story, Story):
            return None
        match = self.story.match if step is None else self.story.match_after(step)
        with blamed_on_plugins():
            picture = draw_position(match, self.bots, None, with_words)
            return render(picture) if picture else None

    def position(self, step: int | None = None) -> list[str]:
        """The position in words: at the end, or after one of `story.steps`."""
        with blamed_on_plugins():
            return self.story.position_after(len(self.story.steps) - 1 if step is None else step)

    @property
    def chances(self) -> pd.DataFrame | None:
        """Each seat's chance to win, by round or by move. None if no model is at hand."""
        if not (found := self._judged):
            return None
        seats = pd.RangeIndex(1, len(self.bots) + 1, name="seat")
        return pd.DataFrame(found.shares, pd.Index(found.times, name=found.unit), seats)

    @property
    def turning_points(self) -> list[str]:
        """The turning points as lines of text, under a heading."""
        if not (self._judged and self._model):
            return []
        lines = list(self._judged.lines())
        if not was_trained_on(self._model, self.story.game, self.story.setup.rules):
            lines.append("  Its model was trained on other rules, so take these as rough.")
        return lines

    def chances_picture(self) -> bytes | None:
        """Return each seat's chance to win as a PNG, with the turning points marked."""
        from balance.charts.files import render

        chart = self.chances_chart
        return render(Picture("chances", "Each seat's chance to win", chart)) if chart else None

    @property
    def chances_chart(self) -> Chart | None:
        """The chart of each seat's chance to win, which the file and the page share."""
        return _chart(self._judged, self.bots) if self._judged else None

    @property
    def expert(self) -> Player | None:
        """The learned bot with the model that judges this game, if there is one."""
        model = self._model
        return replace(self.story.game.player(LEARNED), model=model) if model else None

    @cached_property
    def _judged(self) -> Chances | None:
        with blamed_on_plugins():
            return judge(self.story, self._model, self.progress) if self._model else None

    @cached_property
    def _model(self) -> Model | None:
        """The model that judges: the run's own, a cached one for these rules, or a shipped one."""
        if self.judge:
            return self.judge
        game, rules = self.story.game, self.story.setup.rules
        if self.store:
            for name, bot in self.store.manifest.bots.items():
                if bot.model:
                    return stored_player(self.store, game, name).model
        if LEARNED in game.own_strategies or game.lacks(LEARNED):
            return None
        cached = finished_model(self_play(game, [rules], LearnSpec()))
        return cached or next(iter(shipped_models(game)), None)


def _chart(found: Chances, bots: Sequence[str]) -> Chart:
    names = [f"Seat {seat + 1}: {bot}" for seat, bot in enumerate(bots)]
    names = ["The table"] if found.is_shared else names
    times, shares = found.times.tolist(), found.shares.T.tolist()
    curves = [[*map(Point, times, shares[seat])] for seat in range(len(names))]
    for number, turn in enumerate(found.turning_points, 1):
        curve = curves[turn.seat]
        curve[turn.place] = replace(curve[turn.place], sign="ring", label=str(number))
    places = Axis(f"{found.unit.capitalize()}; the last point is the result", "whole")
    values = Axis("Chance to win", "percent", limits=(-0.03, 1.03))
    return Chart([Curves([*map(Series, curves, names)], places, values)])
