"""Rings such as rock, paper and scissors, among bots or roles."""

from collections.abc import Callable, Sequence


def shortest_cycle(names: Sequence[str], beats: Callable[[str, str], bool]) -> list[str]:
    """Return the shortest ring in which each name beats the next, or an empty list."""
    ways = [[name] for name in names]
    for way in ways:  # breadth first; each ring starts from its least name
        for name in (name for name in names if beats(way[-1], name)):
            if name == way[0]:
                return way
            is_new = not any(other[0] == way[0] and other[-1] == name for other in ways)
            if name > way[0] and is_new:
                ways.append([*way, name])
    return []
