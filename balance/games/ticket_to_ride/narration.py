"""A game of Ticket to Ride in words."""

from collections.abc import Iterable

from balance.engine import detail_of, kind_of
from balance.games.ticket_to_ride.cards import locomotives_for
from balance.games.ticket_to_ride.networks import serves
from balance.games.ticket_to_ride.position import PositionNarrator
from balance.games.ticket_to_ride.records import (
    BUILD_STATION,
    CARD_KINDS,
    CLAIM,
    DRAW_BLIND,
    DRAW_TICKETS,
    GIVE_UP_TUNNEL,
    KEEP_TICKETS,
    LOCOMOTIVE,
    NO_ROUTE,
    OPENING,
    PAY_SURCHARGE,
    PAYMENTS,
    TAKE_FACE_UP,
    State,
)
from balance.games.ticket_to_ride.scoring import is_complete, unused_station_points
from balance.games.ticket_to_ride.stations import station_cost, stations_left
from balance.games.ticket_to_ride.tunnels import can_pay_surcharge
from balance.words import counted

_OPTIONS = {
    DRAW_BLIND: "draw a card blind",
    DRAW_TICKETS: "draw tickets",
    GIVE_UP_TUNNEL: "take the cards back",
}


class TicketNarrator(PositionNarrator):
    def opening(self, state: State) -> list[str]:
        seats = range(self.rules.players)
        hands = [f"Seat {seat + 1} is dealt {self._cards(state.hand[seat])}." for seat in seats]
        return [*hands, f"Face up: {self._display(state)}."]

    def move(self, before: State, move: int, after: State) -> list[str]:
        return self.move_seen_by(None, before, move, after)

    def move_seen_by(self, viewer: int | None, before: State, move: int, after: State) -> list[str]:
        seat, kind, detail = before.seat, kind_of(move), detail_of(move)
        sees_all = viewer in (None, seat)
        if kind == TAKE_FACE_UP:
            deed = f"takes a face-up {self._card(before.display[detail])}"
            if after.resets == before.resets:
                deed += f"; face up now: {self._display(after)}"
        elif kind == DRAW_BLIND:
            card = int((after.hand[seat] - before.hand[seat]).argmax())
            deed = f"draws blind: {self._card(card)}" if sees_all else "draws blind"
        elif kind == DRAW_TICKETS:
            deed = f"draws {counted(after.offer_size[seat], 'ticket')}"
        elif kind == KEEP_TICKETS and not sees_all:
            deed = f"keeps {detail.bit_count()} of {counted(before.offer_size[seat], 'ticket')}"
        elif kind == KEEP_TICKETS:
            deed = self._keeping(before, detail)
        elif kind == CLAIM and self.rules.route_tunnel[detail // PAYMENTS]:
            deed = self._tunnel(before, detail // PAYMENTS, after)
        elif kind == CLAIM:
            ferry = "the ferry " if self.rules.route_ferry[detail // PAYMENTS] else ""
            route, paid = self._route(detail // PAYMENTS), self._paid(before, after)
            deed = f"claims {ferry}{route} with {paid}: {self._gains(before, after)}"
        elif kind == PAY_SURCHARGE:
            paid, route = self._paid(before, after), self._route(before.tunnel)
            deed = f"pays {paid} more, and claims {route}: {self._gains(before, after)}"
        elif kind == GIVE_UP_TUNNEL:
            why = "will not" if can_pay_surcharge(before) else "cannot"
            deed = f"{why if sees_all else 'does not'} pay, and takes the cards back"
        elif kind == BUILD_STATION:
            city = self.setup.members["cities"][detail // PAYMENTS]
            deed = f"builds a station in {city} with {self._paid(before, after)}"
        else:
            deed = "has no legal move, and passes"
        return [deed, *self._consequences(viewer, before, after)]

    def option(self, state: State, move: int) -> list[str]:
        kind, detail = kind_of(move), detail_of(move)
        place, card = divmod(detail, PAYMENTS)
        if kind == TAKE_FACE_UP:
            return [f"take the {self._card(state.display[detail])} in place {detail + 1}"]
        if kind == KEEP_TICKETS:
            offer = enumerate(state.offer[state.seat, : state.offer_size[state.seat]])
            return ["keep", self._tickets(t for at, t in offer if detail >> at & 1) or "no ticket"]
        if kind == CLAIM:
            price, ferry = self.rules.route_length[place], self.rules.route_ferry[place]
            return ["claim", self._route(place), f"with {self._payment(state, card, price, ferry)}"]
        if kind == BUILD_STATION:
            city, price = self.setup.members["cities"][place], station_cost(state)
            return ["build a station", f"in {city}", f"with {self._payment(state, card, price)}"]
        if kind == PAY_SURCHARGE:
            return [f"pay {self._payment(state, state.tunnel_card, state.surcharge)} more"]
        return [_OPTIONS.get(kind, "pass")]

    def remark(self, state: State, move: int) -> str:
        if kind_of(move) != CLAIM:
            return ""
        route = detail_of(move) // PAYMENTS
        points = counted(self.rules.length_points[self.rules.route_length[route]], "point")
        return f"a tunnel, {points}" if self.rules.route_tunnel[route] else points

    def _payment(self, state: State, card: int, price: int, ferry: int = 0) -> str:
        counts, locomotives = [0] * CARD_KINDS, locomotives_for(state, card, price, ferry)
        counts[card] = price - locomotives
        counts[LOCOMOTIVE] = locomotives
        return self._cards(counts)

    def result(self, state: State, seat: int) -> str:
        held = list(state.held[seat, : state.held_count[seat]])
        failed = [ticket for ticket in held if not serves(state.served[seat], self.rules, ticket)]
        parts = [
            f"routes {state.route_points[seat]}",
            f"{counted(len(held) - len(failed), 'ticket')} made {state.made_points[seat]:+}",
        ]
        if failed:
            parts.append(f"failed {self._tickets(failed)} {state.failed_points[seat]:+}")
        for station in range(state.stations_built[seat]):
            city = self.setup.members["cities"][state.station_city[seat, station]]
            route = state.lent[seat, station]
            use = "is of no use" if route == NO_ROUTE else f"lends {self._route(route)}"
            parts.append(f"the station in {city} {use}")
        if unused := stations_left(state, self.rules, seat):
            points = unused_station_points(state, self.rules, seat)
            parts.append(f"{counted(unused, 'unused station')} {points:+}")
        parts.append(f"longest path of {state.path_length[seat]} {state.path_points[seat]:+}")
        return ", ".join(parts)

    def _keeping(self, state: State, kept: int) -> str:
        offer = list(enumerate(state.offer[state.seat, : state.offer_size[state.seat]]))
        deed = f"keeps {self._tickets(t for at, t in offer if kept >> at & 1) or 'no ticket'}"
        returned = self._tickets(ticket for at, ticket in offer if not kept >> at & 1)
        verb = "discards" if state.stage == OPENING and self.rules.long_tickets else "returns"
        return f"{deed}, and {verb} {returned}" if returned else deed

    def _tunnel(self, before: State, route: int, after: State) -> str:
        deed = f"lays {self._paid(before, after)} for the tunnel {self._route(route)}"
        deed += f", and turns up {self._cards(after.turned)}"
        if after.surcharge:
            return f"{deed}: it costs {after.surcharge} more"
        return f"{deed}: no surcharge, {self._gains(before, after)}"

    def _paid(self, before: State, after: State) -> str:
        return self._cards(before.hand[before.seat] - after.hand[before.seat])

    def _gains(self, before: State, after: State) -> str:
        seat = before.seat
        points = counted(after.route_points[seat] - before.route_points[seat], "point")
        return f"{points}, {counted(after.trains[seat], 'train')} left"

    def _consequences(self, viewer: int | None, before: State, after: State) -> Iterable[str]:
        if after.resets > before.resets:
            yield f"Too many locomotives came up, so the display is new: {self._display(after)}."
        for seat in range(self.rules.players if after.builds > before.builds else 0):
            if viewer in (None, seat) and (seat == before.seat or after.stations_built[seat]):
                yield from self._completions(before, after, seat)
        if after.ender != before.ender:
            yield "Everyone gets one more turn."

    def _completions(self, before: State, after: State, seat: int) -> Iterable[str]:
        earlier, now = self._served(before, seat), self._served(after, seat)
        whose = "" if seat == before.seat else f"seat {seat + 1}'s "
        for ticket in (ticket for ticket in now if ticket not in earlier):
            how = "" if is_complete(after, self.rules, seat, ticket) else ", by a station"
            yield f"That completes {whose}{self._tickets([ticket])}{how}."
        if lost := [ticket for ticket in earlier if ticket not in now]:
            yield f"The station then no longer serves {self._tickets(lost)}."
