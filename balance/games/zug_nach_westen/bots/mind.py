"""The planner's weights and memory."""

from typing import Any

from balance.engine import Array, Bot, Record, Rows, fast_kernel, field, ints, weight
from balance.engine.vectors import SPAN
from balance.games.zug_nach_westen.bots.greedy import GreedyMind
from balance.games.zug_nach_westen.records import (
    EDGES,
    MAX_CELLS,
    MAX_FACES,
    MAX_LANES,
    MAX_PATTERNS,
)

# Prices are whole numbers. Rolling over a tile that lies right costs 1.
JOB = 20  # a job is the price of revealing one land tile
DEAREST = 1023  # the highest price for getting through one tile
FAR = 15_000  # the price of a way that was not found. Two of these and a toll fit in 16 bits.
IMPASSABLE = FAR

MOST_JOBS = 12
PASSAGES = 3 * SPAN  # room for a passage from each edge of a tile to each


def _untuned_weight(default: float, description: str, high: float) -> Any:
    return weight(default, description, low=0, high=high, tuned=False)


class Tile(Record):
    """A price for each `passage`, in whole spans."""

    price: Array = field("i2", PASSAGES)


@fast_kernel
def passage(leaving: int, entry: int) -> int:
    return leaving * EDGES + entry


class PlannerWeights(Bot):
    """The planner's weights.

    Prices and worths are in jobs: a job is the work of revealing one land tile.
    """

    turn_price: float = weight(1.25, "Price of turning a face-up tile", low=0.3, high=3)
    boarding_price: float = weight(0.55, "More for that if it must drive on first", low=0, high=3)
    reverse_price: float = weight(1.0, "Price of stopping to change direction", low=0.1, high=3)
    swap_price: float = weight(5.5, "Price of a bridge from the reserve", low=1, high=12)
    scouting: float = weight(1.5, "Price of each river tile it expects to try", low=0.2, high=3)
    crew_price: float = weight(0.15, "Price of a foreign crew in the way", low=0, high=3)
    locomotive_price: float = weight(2.5, "Price of a foreign locomotive in it", low=0, high=5)
    impatience: float = weight(0.4, "Rise of that with each turn stalled", low=0, high=2)
    patience: float = weight(15.0, "Turns stalled until it tries ways at random", low=2, high=50)
    breadth: float = weight(1.3, "How much dearer a way may be and still count", low=0.2, high=4)
    focus: float = weight(3.8, "How fast work loses worth on dearer ways", low=0, high=10)
    urgency: float = weight(0.22, "Loss of worth for each job that comes before", low=0, high=1)
    readiness: float = weight(0.65, "Worth of a job that any next roll reaches", low=0, high=3)
    company_price: float = weight(0.1, "Price of sharing a tile, which locks it", low=0, high=3)
    parking: float = weight(1.1, "Worth of stopping on the leading rival's way", low=0, high=3)
    shuttling: float = weight(
        0.3, "Price of a first return to a tile; then it grows", low=0, high=3, tuned=False
    )

    # How hard the planner works against the leading rival. A little more is stronger, and lengthens
    # games.
    thrift: float = _untuned_weight(0.15, "Price of doing a job for the leading rival", high=2)
    grudge: float = _untuned_weight(
        2.0, "More for that while it is stuck behind that rival", high=5
    )
    rivalry: float = _untuned_weight(0.22, "Worth of giving that rival another job", high=2)
    foresight: float = _untuned_weight(0.7, "Loss of both for each job that comes before", high=2)
    sabotage: float = _untuned_weight(0.0, "More for both, however far off the job is", high=5)
    spite: float = _untuned_weight(
        2.0, "The same in a head start, if a rival will drive first", high=10
    )
    defence: float = _untuned_weight(1.1, "Worth of stopping a rival that is about to win", high=5)
    alarm: float = _untuned_weight(1.0, "Jobs left at which a rival is about to win", high=10)
    wariness: float = _untuned_weight(
        0.2, "Part of `defence` that applies a little earlier", high=1
    )

    # Worked out from the weights before play
    land_tiles: Rows[Tile] = field(Tile, MAX_FACES)
    walls: Array = field("i2", MAX_LANES)  # IMPASSABLE at stations and in empty lanes, else 0
    threat: Array = field("f4", DEAREST + 1)  # a rival's threat, by the price of its way


class Ways(Record):
    """The cheapest ways to Kansas City from one locomotive, or from whichever of several."""

    best: int  # the price of the very cheapest way
    limit: int  # dearer ways are not followed
    so_far: Array = field("i2", EDGES, MAX_LANES)  # price up to entering a cell by an edge
    before: Array = field("i2", MAX_LANES)  # the price up to entering a cell by any edge
    through: Array = field("i2", MAX_LANES)  # the price of a whole way that passes a cell
    around: Tile  # the price of a whole way but for the passage through one cell
    around_lane: int  # the lane of that cell, or 0


class CrewTask(Record):
    cell: int = field("u1")
    rolls: int = field("u1")  # a bit for each roll with which the crew could do it
    worth: float


class PlannerMind(GreedyMind):
    planned_at: int  # `state.rolls` when the planner last searched
    price: Array = field("i2", EDGES, EDGES, MAX_LANES)  # [edge of exit, edge of entry, lane]
    # What `price` stands for: each cell's face and `occupied`, and the price of waiting
    priced_face: Array = field("i2", MAX_CELLS)
    priced_occupied: Array = field("i1", MAX_CELLS)
    priced_waiting: int
    toll: Array = field("i2", MAX_LANES)  # a toll on top of those prices
    occupied: Array = field("i1", MAX_CELLS)  # the edges that foreign locomotives block
    tile: Tile  # the tile that was last priced
    bridge_search: int  # price of finding a straight bridge under a hidden river tile
    ferry_search: int
    bridge_swap: int  # price of fetching a straight bridge from the reserve
    ferry_swap: int

    limit: int  # dearer ways are not followed
    beyond: Array = field("i2", EDGES, MAX_LANES)  # price from leaving a cell to Kansas City
    after: Array = field("i2", MAX_LANES)  # price from leaving a cell by its best edge
    own: Ways
    rivals: Ways
    watching: bool  # whether a rival's way is within the limit; else `rivals` is not filled

    departures: Array = field("i1", MAX_CELLS)  # how often its locomotive has left each cell
    best_worth: float  # the worth of the planner's last move
    work_moves: Array = ints((MAX_PATTERNS + 2) * EDGES)  # scratch space
    job_count: int
    jobs: Rows[CrewTask] = field(CrewTask, MOST_JOBS + 1)  # the best first
