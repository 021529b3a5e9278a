"""Where a seat's points come from. The engine puts all else into words."""

from balance.engine import Narrator

from .rules import State, majority_points


class DraftNarrator(Narrator):
    def result(self, state: State, seat: int) -> str:
        cards, town = self.rules.cards, state.town[seat]
        kinds = range(cards.kinds)
        sources = {
            "cards": sum(town[card] * cards.points[card] for card in kinds),
            "sets": sum(town[c] // cards.set_size[c] * cards.set_points[c] for c in kinds),
            "majorities": sum(majority_points(state, self.rules, seat, card) for card in kinds),
            "coins": state.coins[seat] // self.rules.coins_per_point,
        }
        return ", ".join(f"{source} {points}" for source, points in sources.items() if points)
