"""The map audit: what a designer should look at in the routes and tickets."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from balance.games.ticket_to_ride.layout import distances
from balance.sections import Block, Finding, Kind, ReportTable, Section
from balance.views import CellView
from balance.words import NO_VALUE, listed, sentence, some_of

RARELY = 0.02  # in a smaller share of the games, a thing counts as rare
_MOST_BOTTLENECKS = 6
_MOST_CITIES = 3  # the most cities that a finding names
_FEWEST_TICKETS = 30  # a city is judged only if this many of its tickets were kept in all games


@dataclass(frozen=True)
class Bottleneck:
    ends: tuple[int, int]
    splits_map: bool
    cut_off: int  # tickets that this link alone makes possible
    lengthened: int  # tickets whose shortest path needs this link
    detour: int  # the further spaces that those tickets need without it, in all


def shortest_paths(facts: Mapping[str, Any]) -> np.ndarray[Any, Any]:
    spaces = distances(facts)
    return np.array([spaces[first, second] for first, second, _ in facts["tickets"]])


def bottlenecks(facts: Mapping[str, Any]) -> list[Bottleneck]:
    """Return the links whose loss splits the map or lengthens tickets, worst first."""
    usual, found = shortest_paths(facts), []
    for ends in dict.fromkeys((first, second) for first, second, *_ in facts["routes"]):
        spaces = distances(
            {**facts, "routes": [r for r in facts["routes"] if tuple(r[:2]) != ends]}
        )
        now = np.array([spaces[first, second] for first, second, _ in facts["tickets"]])
        longer = (now > usual) & np.isfinite(now)
        cut_off, detour = np.sum((now > usual) & ~longer), np.sum(now[longer] - usual[longer])
        found.append(
            Bottleneck(
                ends, bool(np.isinf(spaces[ends])), int(cut_off), int(longer.sum()), int(detour)
            )
        )
    ranked = sorted(found, key=lambda link: (-link.cut_off, -link.splits_map, -link.detour))
    return [link for link in ranked if link.splits_map or link.detour]


def audit_section(cell: CellView) -> Section:
    findings: list[Finding] = []
    blocks = [
        *_tickets(cell, findings),
        *_cities(cell),
        *_troubled_cities(cell, findings),
        *_routes(cell, findings),
        *_bottlenecks(cell),
    ]
    return Section("Map audit", blocks, findings)


def _tickets(cell: CellView, findings: list[Finding]) -> Iterator[Block]:
    names, points = cell.members["tickets"], [ticket[2] for ticket in cell.facts["tickets"]]
    paths = list(zip(names, points, shortest_paths(cell.facts), strict=True))
    odd = sorted((row for row in paths if row[1] != row[2]), key=lambda row: row[2] - row[1])
    if impossible := [name for name, _, path in odd if np.isinf(path)]:
        text = f"No way joins the cities of {some_of(impossible, 'tickets')}."
        findings.append(Finding(text, Kind.SHAKY_RUN, verdict="impossible tickets", cell=cell))
    if not odd:
        if names:
            yield "Every ticket pays exactly its shortest path."
        return
    more = sum(pays > path for _, pays, path in odd)
    text = f"Tickets that pay more than their shortest path: {more} of {len(names)}. "
    text += f"That pay less: {len(odd) - more}."
    findings.append(Finding(text, Kind.FOOTNOTE, cell=cell))
    yield text
    rows = [
        [
            name,
            str(pays),
            *(
                (f"{path:.0f}", f"{pays - path:+.0f}")
                if np.isfinite(path)
                else ("no way", NO_VALUE)
            ),
        ]
        for name, pays, path in odd
    ]
    yield ReportTable(["Ticket", "Points", "Shortest path", "Difference"], rows)


def _cities(cell: CellView) -> Iterator[Block]:
    named = {city for ticket in cell.facts["tickets"] for city in ticket[:2]}
    idle = [name for city, name in enumerate(cell.facts["cities"]) if city not in named]
    if named:
        yield f"Cities on no ticket: {listed(idle)}." if idle else "Every city is on a ticket."


def _troubled_cities(cell: CellView, findings: list[Finding]) -> Iterator[Block]:
    failed, saved = cell.all("city_failed"), cell.all("city_by_station")
    cities = [city for city in failed if failed[city].n]
    if not cities:
        return
    columns, metrics = ["City", "Its tickets fail"], ["city_failed"]
    troubles = {"fail": (failed, 1 - cell.get("tickets_completed_rate").low)}
    if any(share.n for share in saved.values()):
        columns += ["A station saves them", "Games with a station there"]
        metrics += ["city_by_station", "city_station"]
        troubles["need a station"] = saved, cell.get("tickets_by_station_rate").high
    for trouble, (shares, usual) in troubles.items():
        worst = [s for s in shares.values() if s.n >= _FEWEST_TICKETS and s.is_above(usual)]
        worst = sorted(worst, key=lambda share: -share.estimate)[:_MOST_CITIES]
        if not worst:
            yield f"No city's tickets are shown to {trouble} more often than tickets as a whole."
            continue
        named = listed([f"{share.of} in {share}" for share in worst])
        text = f"{cell.with_players} the tickets that most often {trouble} are those to {named}"
        text = sentence(f"{text} of cases{cell.aside}")
        findings.append(Finding(text, Kind.NOTABLE_DETAIL, worst, f"tickets {trouble}"))
        yield text
    cities.sort(key=lambda city: -failed[city].estimate)
    rows = [[city, *(cell.get(metric, city) for metric in metrics)] for city in cities]
    yield ReportTable(columns, rows, 1, "All cities that are on a ticket")


def _routes(cell: CellView, findings: list[Finding]) -> Iterator[Block]:
    unused = {name: e for name, e in cell.all("route_claimed").items() if e.is_below(RARELY)}
    rarely = f"claimed in under {RARELY:.0%} of games {cell.with_players}{cell.aside}"
    if not unused:
        yield f"No route is shown to be {rarely}."
        return
    text = f"Hardly used, and {rarely}: {some_of(list(unused), 'routes')}."
    findings.append(Finding(text, Kind.NOTABLE_DETAIL, list(unused.values()), "hardly used"))
    yield f"These routes are {rarely}:"
    yield ReportTable(["Route", "Claimed"], [[name, share] for name, share in unused.items()])


def _bottlenecks(cell: CellView) -> Iterator[Block]:
    found, cities = bottlenecks(cell.facts), cell.facts["cities"]
    shown = [link for n, link in enumerate(found) if link.splits_map or n < _MOST_BOTTLENECKS]
    if not shown:
        yield "There is no bottleneck: no link's loss splits the map or lengthens a ticket."
        return
    yield "Bottlenecks are the links whose loss splits the map, or costs the tickets most:"
    rows = [
        [
            "–".join(cities[city] for city in link.ends),
            "splits the map" if link.splits_map else "",
            *map(str, (link.cut_off, link.lengthened, link.detour)),
        ]
        for link in shown
    ]
    yield ReportTable(
        ["Link", "", "Tickets cut off", "Tickets lengthened", "By spaces in all"], rows, 2
    )
