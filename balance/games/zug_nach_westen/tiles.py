"""Tile patterns, and a mix of them read from a file and scaled to the board.

A pattern is written as `02 14` or `0-2 1-4`. A lone `3` is `03`, as a spreadsheet saves it. Rows
that differ only by a rotation add up. Groups, and the patterns in each, are scaled by largest
remainder.
"""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import combinations
from typing import Any, TypeVar

from balance.errors import InputError, located, unknown
from balance.games.zug_nach_westen.records import (
    EDGES,
    FIRST_LAND,
    GROUPS,
    MAX_COPIES,
    MAX_PATTERNS,
)
from balance.tables import Column, DataFile, Spellings, read_table
from balance.words import few_of

K = TypeVar("K")
Track = tuple[int, int]  # its edges, the lower first
Tracks = tuple[Track, ...]

ALL_TRACKS: Tracks = tuple(combinations(range(EDGES), 2))

_COLUMNS = (
    Column("pattern", "tracks,track,tile,face,muster,gleise,strecken", hash_names=False),
    Column(
        "count", "tiles,copies,number,quantity,qty,amount,anzahl,menge", "whole", most=MAX_COPIES
    ),
    Column("group", "kind,type,gruppe,art,typ", required=False),
)


@dataclass(frozen=True, order=True)
class Pattern:
    name: str
    tracks: Tracks = ()
    junction: tuple[int, ...] = ()  # the edges of a tile that is a single stop

    def turned(self, sixths: int) -> Tracks:
        return _in_order(((a + sixths) % EDGES, (b + sixths) % EDGES) for a, b in self.tracks)

    def ends(self, sixths: int) -> set[int]:
        edges = self.junction or [edge for track in self.tracks for edge in track]
        return {(edge + sixths) % EDGES for edge in edges}

    @property
    def natural_group(self) -> str:
        if self.junction:
            return self.name
        if len(self.ends(0)) < 2 * len(self.tracks):
            return "switch"
        return ("single", "double", "triple")[len(self.tracks) - 1]


_JUNCTIONS = {
    name: Pattern(name, tuple(combinations(edges, 2)), edges)
    for name, edges in (("crossing", (0, 1, 3, 4)), ("turntable", tuple(range(EDGES))))
}

# In the order of their numbers in `records`
FIXED_PATTERNS = (
    Pattern("hidden"),
    Pattern("Chicago", (), (2, 3, 4)),
    Pattern("Kansas City", (), (5, 0, 1)),
    Pattern("water"),
    Pattern("straight bridge", ((0, 3),)),
    Pattern("curved bridge", ((0, 1),)),
    Pattern("peninsula", ((0, 1),)),
)

Mix = Mapping[str, Mapping[Pattern, int]]  # by group


def written(tracks: Iterable[Track]) -> str:
    return " ".join(f"{first}{second}" for first, second in tracks)


def _in_order(tracks: Iterable[Track]) -> Tracks:
    return tuple(sorted((min(track), max(track)) for track in tracks))


def parse_pattern(text: str) -> Pattern:
    """Read a tile's pattern. Patterns that differ only by a rotation come out equal."""
    text = text.removeprefix("'")
    if text.casefold() in _JUNCTIONS:
        return _JUNCTIONS[text.casefold()]
    if text.isalpha():
        raise unknown("pattern", text, _JUNCTIONS)
    # A spreadsheet turns 03 into the number 3.
    if number := re.fullmatch(r"([0-9]{1,2})([.,]0+)?", text):
        text = number[1].zfill(2)
    tracks = []
    for word in text.split():
        if not (edges := re.fullmatch(r"([0-9])-?([0-9])", word)):
            raise InputError(f"'{word}' is not a track; write two edges, as in '03' or '02 14'")
        first, second = sorted(map(int, edges.groups()))
        if second >= EDGES:
            raise InputError(f"track '{word}' uses edge {second}, but the edges are 0 to 5")
        if first == second:
            raise InputError(f"track '{word}' must join two different edges")
        if (first, second) in tracks:
            raise InputError(f"the pattern '{text}' has track '{word}' twice")
        tracks.append((first, second))
    if not tracks:
        raise InputError("a pattern needs at least one track")
    as_given = Pattern(text, tuple(tracks))
    lowest = min(as_given.turned(sixths) for sixths in range(EDGES))
    return Pattern(written(lowest), lowest)


def read_mix(file: DataFile) -> Mix:
    """Read a tile mix and sort it, so that the order of the file's rows has no effect on a game."""
    return _read(file)[0]


def tile_cells(parameters: Any) -> dict[str, dict[str, Any]]:
    return {
        pattern.name: {"count": count, "group": group}
        for group, counts in read_mix(parameters.tiles).items()
        for pattern, count in counts.items()
    }


def notices_on(file: DataFile) -> Sequence[str]:
    return _read(file)[1]


@lru_cache(maxsize=32)
def _read(file: DataFile) -> tuple[Mix, Sequence[str]]:
    counts, group_of = Counter[Pattern](), dict[Pattern, str]()
    table, repeated = read_table(file, _COLUMNS), []
    for row in table:
        with located(row.place):
            pattern = parse_pattern(row["pattern"])
        if not 0 <= row["count"] <= MAX_COPIES:
            raise row.error(f"'count' must be 0 to {MAX_COPIES:,}, not {row['count']}")
        group = Spellings(GROUPS).find(row["group"] or pattern.natural_group, "group", row)
        if group_of.setdefault(pattern, group) != group:
            raise row.error(f"this pattern is already in the group '{group_of[pattern]}'")
        if pattern in counts:
            repeated.append(f"'{row['pattern']}' to '{pattern.name}'")
        counts[pattern] += row["count"]
    if len(counts) > (most := MAX_PATTERNS - FIRST_LAND):
        raise InputError(f"{file.name}: it has {len(counts)} patterns, and the limit is {most}")
    for pattern in counts:
        edits = file.edits_of(pattern.name)
        counts[pattern] = edits.get("count", counts[pattern])
        group_of[pattern] = edits.get("group", group_of[pattern])
    mix = {g: {p: counts[p] for p in sorted(counts) if group_of[p] == g} for g in GROUPS}
    if not repeated:
        return mix, table.notices
    added = f"{file.name}: Rows with the same tile, turned or not, are added: {few_of(repeated)}."
    return mix, [*table.notices, added]


def apportion(weights: Mapping[K, int], total: int) -> dict[K, int]:
    """Share out `total` by the largest remainder method. On a tie the earlier entry wins."""
    whole = sum(weights.values()) or 1
    shares = {key: weight * total // whole for key, weight in weights.items()}
    by_remainder = sorted(weights, key=lambda key: -(weights[key] * total % whole))
    for key in by_remainder[: total - sum(shares.values())]:
        shares[key] += 1
    return shares


def scaled_mix(file: DataFile, groups: Mapping[str, int | None], tiles: int) -> Mix:
    """Return the file's mix with the groups' counts changed, and then brought to `tiles` in all."""
    mix, wanted = read_mix(file), {}
    for group, patterns in mix.items():
        listed, count = sum(patterns.values()), groups[group]
        if count and not listed:
            raise InputError(f"tile_groups.{group} is {count}, but {file.name} has no such tiles")
        wanted[group] = listed if count is None else count
    if not any(wanted.values()):
        raise InputError(f"there are no tiles: {file.name} and tile_groups leave every group empty")
    return {group: apportion(mix[group], n) for group, n in apportion(wanted, tiles).items()}
