"""What a move gives, and where a seat's points come from. The engine puts all else into words."""

from balance.engine import Narrator, detail_of, kind_of
from balance.words import counted

from .rules import SELL, State, majority_points


class DraftNarrator(Narrator):
    def remark(self, state: State, move: int) -> str:
        cards, card = self.rules.cards, detail_of(move)
        if kind_of(move) == SELL:
            return f"gives {counted(self.rules.sale_price, 'coin')}"
        sets = f"for each {cards.set_size[card]} of these"
        gains = [
            (cards.points[card], "point", ""),
            (cards.coins[card], "coin", ""),
            (cards.set_points[card], "point", sets),
            (cards.majority[card], "point", "for having most of these"),
        ]
        given = (f"{counted(n, unit)} {when}".strip() for n, unit, when in gains if n)
        return f"costs {counted(cards.cost[card], 'coin')}; gives {', '.join(given) or 'nothing'}"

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
