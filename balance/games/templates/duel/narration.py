"""The heroes and their orders in words. The engine tells the moves."""

from balance.engine import Narrator, seat_label
from balance.words import counted

from .rules import FEINT, GUARD, ORDERS, SPECIAL, STRIKE, State, damage

ANSWERS = {STRIKE: "a strike", FEINT: "a feint", GUARD: "a guard", SPECIAL: "a special"}


class DuelNarrator(Narrator):
    def position(self, state: State, viewer: int | None) -> list[str]:
        lines, heroes = [], self.rules.heroes
        for seat in range(2):
            hero = state.role[seat]
            orders = [f"{order} {heroes[order][hero]}" for order in (*ORDERS[:SPECIAL], "special")]
            lines.append(
                f"{seat_label(seat, viewer)}: {self.setup.members['heroes'][hero]}; health "
                f"{state.score[seat]}; {counted(state.specials[seat], 'special')} left; "
                f"damage of {', '.join(orders)}."
            )
        return lines

    def remark(self, state: State, move: int) -> str:
        hits = {a: damage(self.rules, state.role[state.seat], move, a) for a in ANSWERS}
        return ", ".join(f"{hit} against {ANSWERS[answer]}" for answer, hit in hits.items() if hit)

    def result(self, state: State, seat: int) -> str:
        return f"the health that is left of {self.rules.heroes.health[state.role[seat]]}"
