"""The planner's weights and memory."""

from balance.engine import Array, Bot, field, ints, weight
from balance.games.zug_nach_westen.bots.greedy import GreedyMind
from balance.games.zug_nach_westen.records import EDGES, MAX_CELLS, MAX_FACES, MAX_PORTS, SLOTS

# Prices are whole numbers. Rolling over a tile that lies right costs 1.
JOB = 20  # revealing one land tile
DEAREST = 1023  # for getting through one tile
FAR = 30_000  # the price of a way that was not found
IMPASSABLE = FAR

BUCKETS = 1024  # more than any one tile's price
# Over twice the ports of the largest board. A search that filled it would overlook some ways.
# Room for the worst case would take the mind past 64 KB, which LLVM cannot always copy.
MOST_QUEUED = 4096
MOST_JOBS = 12


class PlannerWeights(Bot):
    """Prices and worths are in jobs: a job is the work of revealing one land tile."""

    turn_price: float = weight(1.3, "Price of turning a face-up tile", low=0.3, high=3)
    reverse_price: float = weight(0.9, "Price of stopping to change direction", low=0.1, high=3)
    swap_price: float = weight(6.0, "Price of a bridge from the reserve", low=1, high=12)
    scouting: float = weight(0.9, "Price of each river tile it expects to try", low=0.2, high=3)
    crew_price: float = weight(0.6, "Price of a foreign crew in the way", low=0, high=3)
    locomotive_price: float = weight(0.8, "Price of a foreign locomotive in it", low=0, high=5)
    impatience: float = weight(0.3, "Rise of that with each turn stalled", low=0, high=2)
    patience: float = weight(10.0, "Turns stalled until it tries ways at random", low=2, high=50)
    breadth: float = weight(1.2, "How much dearer a way may be and still count", low=0.2, high=4)
    focus: float = weight(2.0, "How fast work loses worth on dearer ways", low=0, high=10)
    urgency: float = weight(0.35, "Loss of worth for each job that comes before", low=0, high=1)
    readiness: float = weight(0.6, "Worth of a job that any next roll reaches", low=0, high=3)
    company_price: float = weight(0.5, "Price of sharing a tile, which locks it", low=0, high=3)
    sabotage: float = weight(0.0, "Worth of breaking the leader's way", low=0, high=5, tuned=False)
    defence: float = weight(1.5, "More for that when the leader is about to win", low=0, high=5)
    alarm: float = weight(1.0, "Jobs left at which a rival is about to win", low=0, high=10)

    # Worked out from the weights before play: [face, edge of exit, edge of entry]
    face_price: Array = field("i2", MAX_FACES, EDGES, SLOTS)


class PlannerMind(GreedyMind):
    planned_at: int  # `rolls` when it last searched
    price: Array = field("i2", MAX_CELLS, EDGES, SLOTS)  # [cell, edge of exit, edge of entry]
    priced_as: Array = field("i8", MAX_CELLS)  # all that a cell's prices were reckoned from
    hindrance: Array = ints(MAX_CELLS)  # a toll, above the edges that foreign locomotives block
    bridge_search: int  # price of finding a straight bridge under a hidden river tile
    ferry_search: int
    bridge_swap: int  # price of fetching one from the reserve
    ferry_swap: int

    best: int  # price of the cheapest way
    limit: int  # dearer ways are not followed
    onward: Array = field("i2", MAX_PORTS)  # price from entering by a port to Kansas City
    so_far: Array = field("i2", MAX_PORTS)  # price from the locomotive to entering by it
    job_count: int
    jobs: Array = ints(MOST_JOBS)  # cells that need work on the cheapest way, nearest first
    spite: float  # worth of breaking the leader's way
    leader_track: Array = field("i1", MAX_CELLS)  # the edges by which that way passes each cell

    # A queue of ports by price: linked lists, in which 0 ends a list
    head: Array = field("i2", BUCKETS)
    queued: Array = ints(MOST_QUEUED)  # a port, and the next entry
