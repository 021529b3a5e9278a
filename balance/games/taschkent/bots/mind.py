"""The planner's weights and working memory.

Its unit of worth is the *lot*: what one hut pays for a good that it lacks, which is one card or
the sale price in Tugrik.
"""

from balance.engine import Array, Bot, Mind, Record, field, ints, weight
from balance.engine.bits import Word
from balance.games.taschkent.records import (
    FIELDS,
    GOODS,
    LONGEST_CYCLE,
    MAX_PLAYERS,
    MAX_POSTS,
    MAX_REGIONS,
    SUITS,
)

UNTHINKABLE = 1e6
ILLEGAL = 1e9  # what a move loses if the rules forbid it, which is worse than a ban
USUAL_PRICE = 3  # Tugrik. Weights in Tugrik hold at this price of a sale, and grow with it

# A basket packs the count of each good into one number, with two bits for each count.
MOST_ALIKE = 3
BASKETS = (MOST_ALIKE + 1) ** GOODS
ONE_IRON, ONE_JADE, ONE_INDIGO = ONE_OF = (1, 4, 16)
MARGIN = ONE_INDIGO  # padding around the baskets, so that one good more or less is in range

# A haul is what one or two drives bring, as a sum of these.
ONE_POST, WAGON_LOAD, ONE_GOOD = 1, 2, 4
HAULS = 2 * ONE_GOOD + 1

HORIZONS = 13  # half rounds until the end is triggered; 0 is once it has been
MOST_GOODS, MOST_PLACED, MOST_IN_HAND = 6, 6, 9  # the planner's tables treat any more as this many
STOCKS = (MOST_GOODS + 1, MOST_PLACED + 1, MOST_IN_HAND + 1)
TABLED_CARDS = 8  # the planner looks up the points of fewer cards of each suit than this


class PlannerWeights(Bot):
    whimsy: float = weight(
        0.15, "Lots by which its likings vary by game", low=0, high=3, tuned=False
    )
    temper: float = weight(
        1.5, "Lots by which its urge to open with a post varies by game", low=0, high=5, tuned=False
    )
    thrift: float = weight(1.35, "Lots that the price of one hut is worth", low=0, high=3)
    hope: float = weight(1.32, "Lots that it expects per hut of a good region", low=0.1, high=2)
    adapt: float = weight(0.834, "How far it corrects that by the demand left", low=0, high=1.2)
    rent: float = weight(1.48, "Tugrik that it expects a post to cost per hut", low=0, high=3)
    pace: float = weight(
        0.625, "Takings from one supply that it expects per turn", low=0.05, high=2
    )
    foresight: float = weight(0.421, "Trust in the demand while trade is far off", low=0, high=2)
    lasting: float = weight(1.09, "Worth of a post's region in later cycles", low=0, high=2)
    crowd: float = weight(0.503, "Later demand that each post in a region takes", low=0, high=2)
    harm: float = weight(0.235, "Lots for each rival post that a new one precedes", low=0, high=2)
    stone_contest: float = weight(4.87, "Lots that the stone adds per rival post", low=0, high=8)
    blocking: float = weight(0.716, "Lots for leaving its driver on the wagon", low=0, high=2)
    card_appeal: float = weight(1.17, "Lots that an action card is worth", low=0, high=3)
    card_patience: float = weight(0.397, "Lots below which it saves an action card", low=0, high=3)
    hut_appeal: float = weight(0.892, "Lots that an own hut brings later on", low=-2, high=3)
    hut_lasting: float = weight(1.38, "Worth of a hut in each later trade round", low=0, high=3)
    hut_timing: float = weight(2.32, "Lots that a hut loses if trade is far off", low=-1, high=5)
    envy: float = weight(0.607, "Lots that a hut loses for each rival post there", low=0, high=2)
    link_appeal: float = weight(0.946, "Trust in the gain from a trade link", low=0, high=3)
    readiness: float = weight(0.437, "Urge to end the game while rivals are unready", low=0, high=4)
    haste: float = weight(0.0, "Lots for nearing the end when ahead", low=0, high=20, tuned=False)
    caution: float = weight(0.798, "Lots against ending the game when behind", low=0, high=6)
    keep_appeal: float = weight(1.45, "Lots that it adds for keeping a post", low=-2, high=6)
    patience: float = weight(
        0.206, "Share of the best demand that it holds out for", low=0, high=1.5
    )
    spite: float = weight(0.381, "Worth of a lot that its sale takes from a rival", low=0, high=1)
    appetite: float = weight(3.28, "How much it prefers cards in the last trade", low=0.1, high=6)
    cushion: float = weight(
        2.62, "Tugrik that it wants over the poorest before the last trade", low=-20, high=40
    )
    chase: float = weight(0.718, "Lots of cushion for each lot that its cards lead", low=-1, high=2)
    survival: float = weight(
        0.1, "Worth of staying in without winning, as part of a win", low=0, high=1, tuned=False
    )
    reserve: float = weight(2.36, "Tugrik that it wants for the next cycle", low=0, high=20)

    huts: float  # the huts in a good region, once all have built theirs
    rivalry: float  # how much the planner minds what one rival gains; 1 at a full table
    stone_race: float  # stone_contest at this table
    lots_per_point: float
    lots_per_tugrik: float
    playable_cards: float  # the share of the action cards that the planner is not banned from
    # UNTHINKABLE on each field that a ban keeps the planner from
    barred: Array = field("f8", FIELDS)
    berths: Array = field("f8", FIELDS)  # how good each field is to wait on
    # By 1 + the driver's field, and then by destination: the fee for the steps, which is beyond any
    # purse where it may not go; and a 1 for the field itself
    first_fees: Array = field("f8", 1 + FIELDS, FIELDS)
    stands_on: Array = field("f8", 1 + FIELDS, FIELDS)
    second_fees: Array = field("f8", FIELDS, FIELDS)  # [to, from], for a turn's second drive
    points: Array = ints(TABLED_CARDS, TABLED_CARDS, TABLED_CARDS)  # by the cards of each suit
    patient_rounds: float  # after this many, ending the game appeals more with each round
    price_level: float  # a sale's price, against the one for which the weights in Tugrik are given
    # The chance that the die brings trade after a round
    trade_chance: Array = field("f8", LONGEST_CYCLE + 1)
    # These go by horizon and round of the cycle, once the planner has had its turn. Round 0 is
    # after a trade round.
    turns_left: Array = field("f8", HORIZONS, LONGEST_CYCLE + 1)
    trades_left: Array = field("f8", HORIZONS, LONGEST_CYCLE + 1)
    worth: Array = field("f4", HORIZONS, LONGEST_CYCLE + 1, *STOCKS)


class Forecast(Record):
    """A trade round as it is expected to go on."""

    demand: Array = field("i2", MAX_REGIONS, GOODS)
    goods: Array = field("i2", MAX_PLAYERS, GOODS)
    posts: Array = ints(MAX_PLAYERS)  # the posts yet to sell in the region whose turn it is
    lots: Array = ints(MAX_PLAYERS)  # the lots that each seat has sold
    sales: int
    seller: Array = field("u1", MAX_PLAYERS * MAX_POSTS)  # the seat behind each sale
    lacking: Array = field("i2", MAX_PLAYERS * MAX_POSTS)


class PlannerMind(Mind):
    # These last for the whole game.
    has_taste: bool
    urge: float  # the urge to place a post in the first round
    rank: Array = field("u1", MAX_REGIONS, GOODS)  # the goods' places by `taste`, from 0
    taste: Array = field("f8", GOODS, MAX_REGIONS)  # random factors near 1, which break ties
    lot: Array = field("f8", MAX_REGIONS)  # a random liking for each region
    field_lot: Array = field("f8", FIELDS)  # the same numbers, as a liking for each field

    # These last for a turn, until the board changes.
    moment: int = field("i8")  # identifies the position that these were worked out for
    nearest: int  # takings from the scarcest supply that would trigger the end
    horizon: int
    to_move: int  # the seats that follow the planner in this round
    ending: float  # the chance that this is the game's last action round
    closing: float  # the chance that trade follows this round
    later_turns: float
    later_trades: float  # the trade rounds after the next
    richness: float  # the board's richness, against the one that the tables are for
    typical: float  # lots from a sale
    most_demand: int
    unsold_loss: float  # lots lost if a good and a post do not meet in the next trade round
    table_share: float  # these two turn the tables' worth of a stock into that on this board
    per_sale: float
    is_ahead: Array = field("f8", MAX_PLAYERS)  # 1 if a seat will sell before the planner
    threat: Array = field("f8", MAX_PLAYERS, GOODS)  # demand lost to each post of a seat
    demand: Array = field("f8", GOODS, MAX_REGIONS)  # as in the state, but by good
    lost: Array = field("f8", GOODS, MAX_REGIONS)  # the rivals' sales before a new post's
    offer: Array = field("f8", GOODS, MAX_REGIONS)  # lots for a new post
    own_offer: Array = field("f8", MAX_REGIONS)  # lots for the planner's last post in each region
    own_regions: Word = field("u8")  # the set of regions with the planner's posts
    # What a new post adds to the tables' worth if it sells iron, jade, indigo or nothing
    terms: Array = field("f8", GOODS + 1, MAX_REGIONS)
    site: Array = field("f8", MAX_REGIONS)  # what a new post brings beyond its next sale
    post_cost: Array = field("f8", MAX_REGIONS)
    matched: Array = field("f8", MARGIN + BASKETS + MARGIN)
    hut_worth: Array = field("f8", MAX_REGIONS)  # scratch space
    extra: Array = field("f8", FIELDS)  # what a field brings, apart from goods and posts
    # The price of the link or hut that the planner would place from each field
    price: Array = ints(FIELDS)
    ends_at: Array = field("u1", FIELDS)  # whether taking from the field triggers the end
    links_at: Array = field("u1", FIELDS)
    link: int  # the move that places the best link
    fallback: int  # the better of building its hut and taking a Tugrik
    fallback_gain: float

    # What the planner means to do after its first drive, if that goes as it expects
    sequel: int  # a move, or NO_MOVE
    sequel_start: int  # the field and the money from which it starts, as `_start` packs them

    # These last for one decision in a turn.
    step: Array = field("u1", FIELDS)  # what each field adds to a basket's number
    haul: Array = field("u1", FIELDS)
    gain: Array = field("f8", FIELDS)  # `extra`, if the planner can pay the price
    parked: Array = field("f8", FIELDS)  # like `gain`, for the turn's last drive
    toll: Array = field("f8", FIELDS)  # the fee to the drivers on each field
    hauled: Array = field("f8", HAULS)  # the worth of the planner's stock with each haul
    placing: Array = field("f8", HAULS)  # like `hauled`, once it has also placed a post
    # By the turn's first drive: the money left, and the worth with each action or the best one
    left: Array = field("f8", FIELDS)
    then_drive: Array = field("f8", FIELDS, FIELDS)  # [second field, first field]
    then_post: Array = field("f8", MAX_REGIONS, FIELDS)
    then_fallback: Array = field("f8", FIELDS)
    turn_worth: Array = field("f8", FIELDS)

    # These last for one sale.
    # By market and seat: the most that its posts in later regions meet of each good's demand, and
    # then the number of those posts
    later: Array = field("i2", MAX_REGIONS, MAX_PLAYERS, GOODS + 1)
    least: Array = ints(GOODS)  # `unsold`, in the forecast's parts of a lot
    unsold: Array = field("f8", GOODS)  # lots that a good and its post are worth next time
    ahead: Forecast = field(Forecast)
    means: Array = ints(MAX_PLAYERS)  # the money that a seat can reach
    suits: Array = ints(MAX_PLAYERS, SUITS)
