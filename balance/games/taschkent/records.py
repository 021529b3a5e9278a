"""Taschkent's limits, vocabulary and records."""

from balance.engine import (
    Array,
    BaseRules,
    BaseState,
    Components,
    Record,
    bookkeeping,
    column,
    field,
    ints,
    per_seat,
    pile,
    seat_number,
)

MAX_PLAYERS = 4
MAX_REGIONS = 12
MAX_BORDERS = MAX_REGIONS * (MAX_REGIONS - 1) // 2
MAX_NEUTRAL_HUTS = 20  # in one region
MAX_POSTS = 30
MAX_LINKS = 3  # the most links of each colour
MAX_ROW = 32
NOWHERE = -1

GOOD_NAMES = ("iron", "jade", "indigo")
GOODS = len(GOOD_NAMES)
IRON, JADE, INDIGO = range(GOODS)

SUIT_NAMES = ("silk", "spice", "silver")  # the suits of the trade cards
SUITS = len(SUIT_NAMES)

FIELD_NAMES = (
    "horses",
    "action cards",
    "iron camel",
    "first indigo camel",
    "jade camel",
    "wagon",
    "second indigo camel",
    "Kalmyk",
)
FIELDS = len(FIELD_NAMES)
HORSES, CARDS, IRON_CAMEL, FIRST_INDIGO, JADE_CAMEL, WAGON, SECOND_INDIGO, KALMYK = range(FIELDS)
NO_GOOD = -1

ACTION_CARD_NAMES = ("money", "posts", "free_post", "move_post", "exchange", "free_drive")
ACTION_CARDS = len(ACTION_CARD_NAMES)
CARD_TUGRIK = CARD_POSTS = 2  # what the cards "money" and "posts" give

MOVE_KINDS = (
    "visit-horses",
    "visit-cards",
    "visit-camel",
    "visit-wagon",
    "visit-kalmyk",
    "stay",
    "place-post",
    "build-hut",
    "take-tugrik",
    "play-money",
    "play-posts",
    "play-free-post",
    "play-move-post",
    "play-exchange",
    "play-free-drive",
    "end-turn",
    "use-field",
    "place-link",
    "place-neutral-hut",
    "leave-neutral-hut",
    "sell-for-cards",
    "sell-for-money",
    "pass",
    "keep-post",
    "give-up-post",
)
(
    VISIT_HORSES,  # detail of a visit: the field
    VISIT_CARDS,
    VISIT_CAMEL,
    VISIT_WAGON,
    VISIT_KALMYK,
    STAY,
    PLACE_POST,  # the region
    BUILD_HUT,  # the region
    TAKE_TUGRIK,
    PLAY_MONEY,  # these six are in the order of the action cards
    PLAY_POSTS,
    PLAY_FREE_POST,  # the region
    PLAY_MOVE_POST,  # pair(from, to)
    PLAY_EXCHANGE,  # pair(good given, camel taken from)
    PLAY_FREE_DRIVE,  # the field
    END_TURN,
    USE_FIELD,
    PLACE_LINK,  # pair(link, border)
    PLACE_NEUTRAL_HUT,  # the region
    LEAVE_NEUTRAL_HUT,
    SELL_FOR_CARDS,  # pair(good, region of the hut)
    SELL_FOR_MONEY,
    PASS,
    KEEP_POST,
    GIVE_UP_POST,
) = range(len(MOVE_KINDS))
PAIR = 128  # a detail of two numbers is first * PAIR + second

ENDINGS = (*GOOD_NAMES, "action-cards")
LAST_ACTION_CARD = GOODS
NOT_TRIGGERED = -1
LAST_GOOD_READINGS = ("of-a-kind", "of-a-camel", "of-all")
OF_A_KIND, OF_A_CAMEL, OF_ALL = range(len(LAST_GOOD_READINGS))

TURN, LINKING, AT_KALMYK, SELLING, KEEPING = range(5)  # what the seat has to decide

SHORTEST_CYCLE, LONGEST_CYCLE = 2, 4  # action rounds before a trade round
DIE_FACES = 6

TRADE_CARD_LUCK, ACTION_CARD_LUCK, THIRD_ROUND_LUCK, FOURTH_ROUND_LUCK = range(4)


class ActionCards(Components, names=ACTION_CARD_NAMES):
    pass


class Regions(Components, room=MAX_REGIONS):
    huts: Array = column("Neutral huts at the start", low=0, high=MAX_NEUTRAL_HUTS)
    neighbours: Array = column("Their numbers, as in '2 4'", kind=str, aliases="neighbors")


class Rules(BaseRules):
    """Taschkent's packed rules.

    Link number `good * MAX_LINKS + n` is the nth of that good's colour.
    """

    third_round_roll: int
    fourth_round_roll: int
    ends_game: Array = field("u1", len(ENDINGS))
    last_good: int
    max_trade_rounds: int

    huts: int
    spare_huts: int
    posts: int
    start_posts: int
    start_money: Array = ints(MAX_PLAYERS)
    supply: Array = ints(FIELDS)  # goods or action cards on each field at the start
    action_cards: Array = ints(ACTION_CARDS)
    trade_cards: int
    row_size: int
    links: int

    link_cost: int
    keep_cost: int
    wagon_posts: int
    kalmyk_stopover: bool
    forward_only: bool
    sale_price: int
    one_card: bool
    clear_huts: bool
    triple_points: int
    pair_points: int
    single_points: int
    eliminate_poorest: bool

    good_on: Array = field("i1", FIELDS)  # or NO_GOOD
    visit_kind: Array = field("i1", FIELDS)
    step_fee: Array = field("i1", FIELDS, FIELDS)  # [from, to]

    regions: int
    borders: int
    neutral_huts: Array = ints(MAX_REGIONS)
    neighbours: Array = field("u8", MAX_REGIONS)  # sets of regions
    border_ends: Array = field("i1", MAX_BORDERS, 2)
    border_between: Array = field("i1", MAX_REGIONS, MAX_REGIONS)  # or NOWHERE


class Use(Record):
    """Counts that only the measures read."""

    first_cycle: int  # the rounds of the first cycle
    first_cycle_cut: bool
    cycles: Array = field("i2", LONGEST_CYCLE + 1)  # by length
    trigger_round: int
    visits: Array = field("i2", FIELDS)
    sales: Array = field("i2", MAX_REGIONS, GOODS)
    goods_sold: Array = field("i2", MAX_PLAYERS)
    link_sales: Array = field("i2", MAX_PLAYERS)
    links_placed: Array = field("i2", MAX_PLAYERS)
    posts_kept: Array = field("i2", MAX_PLAYERS)
    cards_played: Array = field("i2", MAX_PLAYERS)


class State(BaseState):
    stage: int
    driven: bool  # the compulsory driver move of this turn is made
    acted: bool  # the free action of this turn is taken
    card_played: bool  # an action card was played in this turn
    halted: bool  # the driver has reached the Kalmyk in this turn, and goes no further
    forward_only: bool = bookkeeping()  # as in the rules
    starter: int = seat_number()  # the seat that starts this action or trade round
    next_starter: int = seat_number()
    stone_on_field: bool
    cycle_round: int  # where the round marker stands, from 1
    die: int  # the last roll of this round's end, or 0 if there was none
    trade_rounds: int  # the trade rounds completed
    market: int  # the region whose turn it is in a trade round
    trigger: int  # an ending, or NOT_TRIGGERED
    ender: int = seat_number()  # who triggered the end

    supply: Array = field("i2", FIELDS)  # goods, action cards, or the Kalmyk's huts
    drivers: Array = field("i1", FIELDS)  # how many stand there
    driver: Array = per_seat(field("i1", MAX_PLAYERS))  # a field, or NOWHERE
    round_huts: Array = field("i1", LONGEST_CYCLE + 1)
    spare_huts: int

    money: Array = per_seat(ints(MAX_PLAYERS))
    goods: Array = per_seat(field("i2", MAX_PLAYERS, GOODS))
    huts_in_hand: Array = per_seat(field("i2", MAX_PLAYERS))
    posts_in_hand: Array = per_seat(field("i2", MAX_PLAYERS))
    posts_in_supply: Array = per_seat(field("i2", MAX_PLAYERS))

    huts: Array = field("i2", MAX_REGIONS)  # all huts, of any owner or none
    own_huts: Array = per_seat(field("i1", MAX_PLAYERS, MAX_REGIONS))
    demand: Array = field("i2", MAX_REGIONS, GOODS)  # huts that lack the good
    cleared: Array = field("i2", GOODS)  # goods out of the game
    all_posts: Array = field("i2", MAX_REGIONS)
    posts: Array = per_seat(field("i1", MAX_PLAYERS, MAX_REGIONS))  # the posts that can still sell
    resting: Array = per_seat(
        field("i1", MAX_PLAYERS, MAX_REGIONS)
    )  # until this trade round is over
    link_border: Array = field("i1", GOODS * MAX_LINKS)  # or NOWHERE
    link_used: Array = field("u1", GOODS * MAX_LINKS)
    linked: Array = bookkeeping(
        field("u2", MAX_REGIONS, GOODS)
    )  # sets of regions that links lead to

    action_deck: Array = pile(ActionCards, seen_by="nobody", element="i2")
    action_hand: Array = pile(
        ActionCards, per_seat=True, seen_by="owner", seats=MAX_PLAYERS, element="i2"
    )
    action_hand_size: Array = per_seat(field("i2", MAX_PLAYERS))
    played: Array = pile(ActionCards, element="i2")

    trade_deck: Array = field("i2", SUITS)
    row: Array = field("i1", MAX_ROW)  # the cards on offer are row[row_start:row_end]
    row_start: int
    row_end: int
    won: Array = per_seat(field("i2", MAX_PLAYERS, SUITS))

    use: Use = bookkeeping()
