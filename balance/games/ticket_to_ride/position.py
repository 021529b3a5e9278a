"""Ticket to Ride's cards, tickets and positions in words."""

from collections.abc import Iterable, Iterator

from balance.engine import NOTHING, Array, Narrator, seat_label
from balance.games.ticket_to_ride.networks import serves
from balance.games.ticket_to_ride.records import IN_TUNNEL, LOCOMOTIVE, SECOND_CARD, Loans, State
from balance.games.ticket_to_ride.scoring import unused_station_points
from balance.games.ticket_to_ride.stations import stations_left, use_stations
from balance.games.ticket_to_ride.ways import routes_needed
from balance.words import amounts, counted, listed


class PositionNarrator(Narrator):
    """The part of the game's narrator that tells positions."""

    def position(self, state: State, viewer: int | None) -> list[str]:
        lines = [
            f"Face up: {self._display(state)}.",
            f"The deck has {counted(state.deck_size, 'card')} and the discards "
            f"{state.discards_size}, and {counted(state.tickets_left, 'ticket')} can be drawn.",
        ]
        for seat in range(self.rules.players):
            lines.append(f"{seat_label(seat, viewer)}: {'; '.join(self._stock(state, seat))}.")
            if claimed := list(state.claimed[seat, : state.claimed_count[seat]]):
                lines.append(f"- Routes: {', '.join(sorted(map(self._route, claimed)))}.")
            if viewer in (None, seat):
                lines += self._secrets(state, seat)
            if viewer == seat and not state.over:
                lines += self._ways(state, seat)
        return lines if state.over else [*lines, *self._turn(state)]

    def _stock(self, state: State, seat: int) -> Iterator[str]:
        yield f"{counted(state.route_points[seat], 'point')} for routes"
        yield counted(state.trains[seat], "train")
        yield counted(state.hand_size[seat], "card")
        yield counted(state.held_count[seat], "ticket")
        if self.rules.stations:
            yield f"{counted(stations_left(state, self.rules, seat), 'station')} left"
        if cities := list(state.station_city[seat, : state.stations_built[seat]]):
            yield f"stations in {listed([self.setup.members['cities'][city] for city in cities])}"

    def _secrets(self, state: State, seat: int) -> Iterator[str]:
        yield f"- Hand: {self._cards(state.hand[seat])}."
        if offer := list(state.offer[seat, : state.offer_size[seat]]):
            yield f"- Tickets to choose from: {self._tickets(offer)}."
        made, worth = self._served(state, seat), self.rules.ticket_points
        still_open = [t for t in state.held[seat, : state.held_count[seat]] if t not in made]
        for title, tickets in (("Completed", made), ("Open", still_open)):
            if tickets:
                yield f"- {title} tickets: {self._tickets(tickets)}."
        points = state.route_points[seat] + unused_station_points(state, self.rules, seat)
        points += sum(worth[t] for t in made) - sum(worth[t] for t in still_open)
        if not state.over and (made or still_open):
            yield f"- Points if the game ended now, without the longest path: {points}."

    def _ways(self, state: State, seat: int) -> Iterator[str]:
        """Stand in for the map: tell the shortest way for each ticket that is open or on offer."""
        held, made = state.held[seat, : state.held_count[seat]], self._served(state, seat)
        for ticket in (*state.offer[seat, : state.offer_size[seat]], *held):
            name = self.setup.members["tickets"][ticket]
            if (way := routes_needed(state, self.rules, seat, ticket)) is None:
                yield from [f"- {name} has no free way left."] * (ticket not in made)
            elif way and ticket not in made:
                trains = counted(sum(self.rules.route_length[route] for route in way), "train")
                yield f"- {name} needs {trains}, such as {', '.join(map(self._priced, way))}."

    def _priced(self, route: int) -> str:
        first, second, length, color = self.setup.facts["routes"][route]
        cities, colors = self.setup.facts["cities"], self.setup.facts["colors"]
        hazard = ", a ferry" if self.rules.route_ferry[route] else ""
        hazard += ", a tunnel" if self.rules.route_tunnel[route] else ""
        return f"{cities[first]}–{cities[second]} ({length} {colors[color]}{hazard})"

    def _turn(self, state: State) -> Iterator[str]:
        if state.last_turns:
            yield f"The game ends after {counted(state.last_turns, 'more turn')}."
        if state.stage == SECOND_CARD:
            yield f"Seat {state.seat + 1} has taken {counted(state.cards_taken, 'card')} so far."
        if state.stage == IN_TUNNEL:
            yield (
                f"Seat {state.seat + 1} has laid {self._cards(state.laid)} for the tunnel "
                f"{self._route(state.tunnel)}, which costs {state.surcharge} more."
            )

    def _served(self, state: State, seat: int) -> list[int]:
        """Return the tickets that a seat has completed, with the best use of its stations."""
        loans, held = Loans(), state.held[seat, : state.held_count[seat]]
        use_stations(state, self.rules, seat, loans)
        return [ticket for ticket in held if serves(loans.network, self.rules, ticket)]

    def _route(self, route: int) -> str:
        return self.setup.members["routes"][route]

    def _card(self, card: int) -> str:
        return "locomotive" if card == LOCOMOTIVE else self.setup.facts["colors"][card]

    def _cards(self, counts: Array | list[int]) -> str:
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
