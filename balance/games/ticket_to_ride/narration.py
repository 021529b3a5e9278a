"""A game of Ticket to Ride in words."""

from collections.abc import Iterable

from balance.engine import NOTHING, Array, Narrator, detail_of, kind_of
from balance.games.ticket_to_ride.records import (
    CLAIM,
    DRAW_BLIND,
    DRAW_TICKETS,
    KEEP_TICKETS,
    LOCOMOTIVE,
    PAYMENTS,
    TAKE_FACE_UP,
    State,
)
from balance.games.ticket_to_ride.scoring import is_complete
from balance.words import amounts, counted, listed


class TicketNarrator(Narrator):
    def opening(self, state: State) -> list[str]:
        seats = range(self.rules.players)
        hands = [f"Seat {seat + 1} is dealt {self._cards(state.hand[seat])}." for seat in seats]
        return [*hands, f"Face up: {self._display(state)}."]

    def move(self, before: State, move: int, after: State) -> list[str]:
        seat, kind, detail = before.seat, kind_of(move), detail_of(move)
        if kind == TAKE_FACE_UP:
            deed = f"takes a face-up {self._card(before.display[detail])}"
            if after.resets == before.resets:
                deed += f"; face up now: {self._display(after)}"
        elif kind == DRAW_BLIND:
            card = int((after.hand[seat] - before.hand[seat]).argmax())
            deed = f"draws blind: {self._card(card)}"
        elif kind == DRAW_TICKETS:
            deed = f"draws {counted(after.offer_size[seat], 'ticket')}"
        elif kind == KEEP_TICKETS:
            deed = self._keeping(before, detail)
        elif kind == CLAIM:
            deed = self._claim(before, detail // PAYMENTS, after)
        else:
            deed = "has no legal move, and passes"
        return [deed, *self._consequences(before, after)]

    def result(self, state: State, seat: int) -> str:
        held = list(state.held[seat, : state.held_count[seat]])
        failed = [ticket for ticket in held if not is_complete(state, self.rules, seat, ticket)]
        parts = [
            f"routes {state.route_points[seat]}",
            f"{counted(len(held) - len(failed), 'ticket')} made {state.made_points[seat]:+}",
        ]
        if failed:
            parts.append(f"failed {self._tickets(failed)} {state.failed_points[seat]:+}")
        parts.append(f"longest path of {state.path_length[seat]} {state.path_points[seat]:+}")
        return ", ".join(parts)

    def _keeping(self, state: State, kept: int) -> str:
        offer = list(enumerate(state.offer[state.seat, : state.offer_size[state.seat]]))
        deed = f"keeps {self._tickets(t for at, t in offer if kept >> at & 1) or 'no ticket'}"
        returned = self._tickets(ticket for at, ticket in offer if not kept >> at & 1)
        return f"{deed}, and returns {returned}" if returned else deed

    def _claim(self, before: State, route: int, after: State) -> str:
        seat = before.seat
        paid = self._cards(before.hand[seat] - after.hand[seat])
        points = counted(after.route_points[seat] - before.route_points[seat], "point")
        trains = counted(after.trains[seat], "train")
        return f"claims {self.setup.members['routes'][route]} with {paid}: {points}, {trains} left"

    def _consequences(self, before: State, after: State) -> Iterable[str]:
        seat, rules = before.seat, self.rules
        if after.resets > before.resets:
            yield f"Too many locomotives came up, so the display is new: {self._display(after)}."
        for ticket in before.held[seat, : before.held_count[seat]]:
            was_complete = is_complete(before, rules, seat, ticket)
            if is_complete(after, rules, seat, ticket) and not was_complete:
                yield f"That completes {self._tickets([ticket])}."
        if after.ender != before.ender:
            yield "Everyone gets one more turn."

    def _card(self, card: int) -> str:
        return "locomotive" if card == LOCOMOTIVE else self.setup.facts["colors"][card]

    def _cards(self, counts: Array) -> str:
        locomotives = "locomotives" if counts[LOCOMOTIVE] > 1 else "locomotive"
        return (
            amounts(counts, [*self.setup.facts["colors"][:LOCOMOTIVE], locomotives]) or "no cards"
        )

    def _display(self, state: State) -> str:
        cards = [self._card(card) for card in state.display if card != NOTHING]
        return ", ".join(cards) or "nothing"

    def _tickets(self, tickets: Iterable[int]) -> str:
        names, points = self.setup.members["tickets"], self.rules.ticket_points
        return listed([f"{names[ticket]} ({points[ticket]})" for ticket in tickets])
