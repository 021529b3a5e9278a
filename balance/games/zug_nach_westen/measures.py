"""What is recorded of each game of Zug nach Westen.

A turn is blocked if the locomotive could have stopped nearer to Kansas City, had no foreign piece
been in the way. The winner's way is all that its locomotive drove over since it last left Chicago,
detours included. `turns` counts neither the opening nor head starts.
"""

from collections.abc import Sequence

from balance.engine import (
    MISSING,
    Array,
    GameRow,
    SeatRow,
    Tallies,
    fast_kernel,
    measure,
    note,
    tally,
)
from balance.games.zug_nach_westen.records import (
    CROSSINGS,
    MAX_CELLS,
    MAX_PATTERNS,
    NOT_CROSSED,
    STRAIGHT_BRIDGE,
    TRACKS,
    Rules,
    State,
    has,
)


class GameMeasures(GameRow):
    first_crossing_round: int = measure("Round of the first river crossing", "rounds", key=True)
    first_crossing: int = measure("Means of the first river crossing", labels=CROSSINGS)
    tiles_revealed: int = measure("Tiles revealed", "tiles")


class SeatMeasures(SeatRow):
    crossed: bool = measure("Reached the west bank")
    crossing_round: int = measure("Round of reaching the west bank", "rounds")
    crossing: int = measure("Means of crossing the river", labels=CROSSINGS)
    swaps: int = measure("Swaps with the reserve", "swaps")
    tiles_turned: int = measure("Face-up tiles turned, ferries aside", "tiles")
    blocked_turns: int = measure("Turns spent blocked", "turns", key=True)


class WayTallies(Tallies):
    pattern_on_way: Array = tally(
        MAX_PATTERNS, "Winners whose way has a tile of the pattern", of="patterns"
    )
    tile_on_way: Array = tally(
        MAX_PATTERNS, "How often one tile of the pattern is on the winner's way", of="patterns"
    )
    track_on_way: Array = tally(
        MAX_CELLS * TRACKS, "Winners who passed a cell between two edges", of="tracks"
    )


@fast_kernel
def _tally_way(state: State, rules: Rules, seat: int, tallies: WayTallies) -> None:
    for pattern in range(STRAIGHT_BRIDGE, rules.patterns):
        member, used = pattern - STRAIGHT_BRIDGE, 0
        for cell in range(rules.cells):
            used += state.way_pattern[seat, cell] == pattern
        note(tallies.pattern_on_way, member, used > 0)
        # By way of the reserve, one tile can come to lie on the way twice.
        tallies.tile_on_way[member, 0] += min(used, rules.box[pattern])
        tallies.tile_on_way[member, 1] += rules.box[pattern]
    for cell in range(rules.cells):
        for track in range(TRACKS):
            member = rules.track_member[cell, track]
            if member >= 0:
                note(tallies.track_on_way, member, has(state.way_tracks[seat, cell], track))


@fast_kernel
def record(
    state: State,
    rules: Rules,
    game: GameMeasures,
    seats: Sequence[SeatMeasures],
    tallies: WayTallies,
) -> None:
    game.first_crossing_round, game.first_crossing = MISSING, NOT_CROSSED
    game.tiles_revealed = -rules.land_reserve - rules.river_reserve
    for pattern in range(rules.patterns):
        game.tiles_revealed += rules.box[pattern] - state.unseen[pattern]
    for seat in range(rules.players):
        row = seats[seat]
        row.crossing = state.crossing[seat]
        row.crossed = row.crossing != NOT_CROSSED
        row.crossing_round = state.crossing_round[seat] if row.crossed else MISSING
        row.swaps = state.swaps[seat]
        row.tiles_turned = state.tiles_turned[seat]
        row.blocked_turns = state.blocked_turns[seat]
        if row.crossed and (
            game.first_crossing == NOT_CROSSED or row.crossing_round < game.first_crossing_round
        ):
            game.first_crossing_round, game.first_crossing = row.crossing_round, row.crossing
        if row.win:
            _tally_way(state, rules, seat, tallies)
