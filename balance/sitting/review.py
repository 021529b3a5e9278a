"""The few moves of a game at which the adviser's choice would have gained most.

Each choice that the adviser would not have made is played out beside the adviser's, in the same
worlds. The best few are then measured in fresh worlds, since the best of many is flattered by luck.
A game that cannot be played out gets the choices on which the adviser is surest instead.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from balance.sitting.session import Choice, Sitting
from balance.stats.intervals import Ratios, change
from balance.words import capital, counted, with_interval

_CONFIRMED = 5  # the moves that are measured again
_SHARE_OF_THE_BENCH = 1 / 10  # the worlds of the first look, so that a slow game gets fewer
_FEWEST_WORLDS, _MOST_WORLDS = 32, 200
_MORE_WORLDS = 10  # the second look has this many times the worlds of the first
_TRIES = 64  # of the adviser's choice, where nothing can be played out


def _what_was_chosen(choice: Choice) -> str:
    position = choice.position
    return (
        f"Move {len(position.moves) + 1}, in round {position.round}: seat {position.seat + 1} "
        f"chose “{choice.in_words(choice.move)}”."
    )


@dataclass(frozen=True)
class Objection:
    """A move that the adviser seldom makes. Nothing is known of what it costs."""

    choice: Choice
    tries: Counter[int]  # how often the adviser made each move

    @property
    def better(self) -> int:
        return self.tries.most_common(1)[0][0]

    def __str__(self) -> str:
        times, better = self.tries[self.better], self.choice.in_words(self.better)
        how_often = f" in {times} of {_TRIES} tries" if times < _TRIES else ""
        return f"{_what_was_chosen(self.choice)} The bot chose “{better}”{how_often}."


@dataclass(frozen=True)
class Tip:
    """A move at which the adviser's choice gains so much of a win."""

    choice: Choice
    better: int
    gain: float
    low: float
    high: float
    worlds: int

    def __str__(self) -> str:
        gain = with_interval(100 * self.gain, 100 * self.low, 100 * self.high)
        better = self.choice.in_words(self.better)
        return f"{_what_was_chosen(self.choice)} “{better}” would have gained {gain}."


@dataclass(frozen=True)
class Review:
    adviser: str
    choices: int
    differing: int  # the choices that the adviser would have made otherwise
    tips: Sequence[Tip]  # those that surely gain, the largest first
    objections: Sequence[Objection] = ()  # in their place, if nothing can be played out

    def lines(self) -> Iterator[str]:
        yield (
            f"{capital(self.adviser)} would have chosen otherwise in {self.differing} of "
            f"{counted(self.choices, 'choice')}."
        )
        if self.objections:
            reason = self.objections[0].choice.position.why_no_playouts
            yield f"What that would have gained is not measured, since {reason}."
            yield f"{capital(self.adviser)} is surest of these:"
            yield from (f"  {number}. {one}" for number, one in enumerate(self.objections, 1))
        elif self.tips:
            first = self.tips[0]
            yield (
                "These would have gained most, in percentage points of the chance to win. Each was "
                f"played out {first.worlds:,} times both ways by {self.adviser}."
            )
            yield from (f"  {number}. {tip}" for number, tip in enumerate(self.tips, 1))
        elif self.differing:
            yield "Played out, none of its moves was clearly better."


def review(sitting: Sitting, heartbeat: Callable[[], None] = lambda: None) -> Review | None:
    """Review the people's choices. It is None if they made none, or no bot can advise them."""
    adviser, choices = sitting.adviser, sitting.choices
    if adviser is None or not choices:
        return None
    if sitting.position.why_no_playouts:
        asked = (Objection(c, Counter(c.position.choices(adviser, _TRIES))) for c in choices)
        others = [one for one in asked if one.tries[one.better] > one.tries[one.choice.move]]
        others.sort(key=lambda one: one.tries[one.choice.move] - one.tries[one.better])
        return Review(sitting.adviser_name, len(choices), len(others), (), others[:_CONFIRMED])
    usual = round(_SHARE_OF_THE_BENCH * sitting.lineup.game.bench_games)
    few = min(max(usual, _FEWEST_WORLDS), _MOST_WORLDS)

    def measured(choice: Choice, better: int, worlds: range, comparisons: int = 1) -> Tip:
        heartbeat()
        wins = (
            choice.position.playouts(adviser, m, worlds)[:, None] for m in (better, choice.move)
        )
        new, old = (Ratios([""], one, np.ones_like(one), len(one), share=True) for one in wins)
        gain, low, high = (float(figure[0]) for figure in change(new, old, comparisons))
        return Tip(choice, better, gain, low, high, len(worlds))

    advice = [(choice, choice.position.choices(adviser, 1)[0]) for choice in choices]
    looks = [measured(choice, move, range(few)) for choice, move in advice if move != choice.move]
    best = sorted(looks, key=lambda look: -look.gain)[:_CONFIRMED]
    fresh = range(few, few * (1 + _MORE_WORLDS))
    confirmed = (measured(look.choice, look.better, fresh, len(best)) for look in best)
    tips = sorted((one for one in confirmed if one.low > 0), key=lambda one: -one.gain)
    return Review(sitting.adviser_name, len(choices), len(looks), tips)
