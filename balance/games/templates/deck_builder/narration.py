"""Where a seat's points come from. The engine puts all else into words."""

from balance.engine import Narrator

from .rules import State


class DeckNarrator(Narrator):
    def result(self, state: State, seat: int) -> str:
        owned = state.deck[seat] + state.hand[seat] + state.played[seat] + state.discards[seat]
        points = owned * self.rules.cards.points
        return ", ".join(
            f"{points[card]} for {owned[card]} {name}"
            for card, name in enumerate(self.setup.members["cards"])
            if points[card]
        )
