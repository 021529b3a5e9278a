"""What a designer can change in Taschkent."""

from typing import Literal, Self

from pydantic import model_validator

from balance.engine import ASSUMED, RULES, SOURCED, Names, Numbers, Parameters, parameter, table
from balance.games.taschkent.records import ENDINGS, MAX_LINKS, MAX_POSTS, Regions
from balance.games.taschkent.regions import region_cells
from balance.tables import DataFile


class Goods(Parameters):
    iron: int = parameter(3, "Iron on its camel, per player", ASSUMED, low=1, high=100)
    jade: int = parameter(3, "Jade on its camel, per player", ASSUMED, low=1, high=100)
    indigo: int = parameter(2, "Indigo on each of its camels, per player", ASSUMED, low=1, high=100)


def _cards(effect: str) -> int:
    return parameter(2, f"Action cards that {effect}", ASSUMED, low=0, high=100)


class ActionCards(Parameters):
    money: int = _cards("give 2 Tugrik")
    posts: int = _cards("give 2 posts from the supply")
    free_post: int = _cards("place a post for nothing")
    move_post: int = _cards("move an own post to a neighbouring region")
    exchange: int = _cards("exchange a good with a camel")
    free_drive: int = _cards("give a driver move without fees")


class Taschkent(Parameters):
    third_round_roll: int = parameter(
        3,
        "Lowest roll that brings a third action round: 1 always, 7 never",
        RULES,
        low=1,
        high=7,
        label="third-round roll",
    )
    fourth_round_roll: int = parameter(
        5,
        "Lowest roll that brings a fourth action round: 1 always, 7 never",
        RULES,
        low=1,
        high=7,
        label="fourth-round roll",
    )
    end_triggers: Names = parameter(
        ENDINGS, "The supplies whose running out ends the game", RULES, choices=ENDINGS
    )
    last_good: Literal["of-a-kind", "of-a-camel", "of-all"] = parameter(
        "of-a-kind",
        "The good that ends the game: the last of one kind, the last on one camel, or the last of "
        "all the kinds in end_triggers",
        ASSUMED,
    )
    max_trade_rounds: int = parameter(
        15, "Trade rounds after which an unfinished game is capped", ASSUMED, low=1, high=100
    )
    regions: DataFile = table(
        Regions,
        DataFile.shipped(__file__, "regions.csv"),
        "The board: region, huts, neighbours, and x, y for the pictures",
        ASSUMED,
        rows=region_cells,
    )
    spare_huts: int = parameter(
        8, "Neutral huts that refill round fields 2 and 4", ASSUMED, low=0, high=100
    )
    huts: int = parameter(1, "Huts of each player", ASSUMED, low=0, high=10)
    posts: int = parameter(10, "Trading posts of each player", ASSUMED, low=1, high=MAX_POSTS)
    start_posts: int = parameter(3, "Posts in hand at the start", ASSUMED, low=0, high=MAX_POSTS)
    start_money: Numbers = parameter(
        (3,), "Tugrik at the start", SOURCED, low=0, high=1000, per_seat=True
    )
    goods: Goods = Goods()
    trade_cards: int = parameter(
        15, "Trade cards of each kind: silk, spice and silver", ASSUMED, low=1, high=100
    )
    row_per_player: int = parameter(2, "Trade cards in the row, per player", RULES, low=0, high=5)
    row_extra: int = parameter(2, "Further trade cards in the row", RULES, low=0, high=12)
    links: int = parameter(1, "Trade links of each colour", ASSUMED, low=0, high=MAX_LINKS)
    action_cards: ActionCards = ActionCards()
    free_steps: int = parameter(3, "Steps that a driver takes for nothing", RULES, low=0, high=6)
    driver_direction: Literal["either", "forward"] = parameter(
        "either",
        "either: a driver goes both ways along the fields, as in the summary. forward: only from "
        "field 1 toward field 7, with the Kalmyk as the way back",
        ASSUMED,
    )
    kalmyk_stopover: bool = parameter(
        False, "A driver that reaches the Kalmyk may move on in the same turn", RULES
    )
    wagon_posts: int = parameter(3, "Posts taken at the wagon", RULES, low=0, high=MAX_POSTS)
    link_cost: int = parameter(2, "Tugrik for placing or moving a link", RULES, low=0, high=100)
    keep_cost: int = parameter(
        2, "Posts paid from the hand to keep one that has sold", RULES, low=1, high=MAX_POSTS
    )
    sale_price: int = parameter(
        3, "Tugrik for each hut that lacks the good sold", RULES, low=1, high=100
    )
    card_yield: Literal["per-hut", "one"] = parameter(
        "per-hut", "Cards for a sale: one for each hut that lacks the good, or just one", ASSUMED
    )
    clear_huts: bool = parameter(
        False, "Sold goods leave the game after each trade round, so demand returns", ASSUMED
    )
    set_points: Numbers = parameter(
        (6, 3, 1), "Points for a mixed triple, a pair and a single card", RULES, low=0, high=1000
    )
    eliminate_poorest: bool = parameter(
        True, "The poorest players are out at the end, unless all are equal", RULES
    )

    @model_validator(mode="after")
    def _check_consistency(self) -> Self:
        if self.start_posts > self.posts:
            raise ValueError(f"start_posts ({self.start_posts}) is more than posts ({self.posts})")
        if len(self.set_points) != 3:
            raise ValueError("set_points needs three values: a mixed triple, a pair and a single")
        if not self.start_money:
            raise ValueError("start_money needs at least one value")
        if not self.end_triggers:
            raise ValueError("end_triggers is empty, so no game could end")
        if set(self.end_triggers) == {"action-cards"} and not self.has_action_cards:
            raise ValueError("end_triggers has only action-cards, but there are no action cards")
        return self

    @property
    def has_action_cards(self) -> bool:
        return any(self.action_cards.flat().values())


READINGS = (
    (SOURCED, "The start player keeps the role until someone else takes the start stone."),
    (ASSUMED, "The start stone counts from the next action or trade round. Seat 1 starts."),
    (ASSUMED, "A turn's two actions come in either order, and both may be driver moves."),
    (
        ASSUMED,
        "A driver enters on one of the seven fields. The Kalmyk costs no steps, but other drivers "
        "there are paid for.",
    ),
    (ASSUMED, "A driver stays if, after the free action, no move can be paid for."),
    (ASSUMED, "An empty field may be visited, to no effect."),
    (ASSUMED, "A post's costs for the posts and for the huts in a region add up."),
    (
        ASSUMED,
        "A round field's hut goes to the Kalmyk only if that round is played. Huts gather there, "
        "and a visit places one.",
    ),
    (
        ASSUMED,
        "One action card may be played in a turn, and then leaves the game. Its post or driver "
        "move comes on top of the two actions, so the card cannot end the driver's turn on the "
        "Kalmyk before its compulsory move.",
    ),
    (
        ASSUMED,
        "An exchange returns a good to its camel (indigo to the emptier one) and takes another "
        "kind. It can trigger the end, but never undoes it.",
    ),
    (
        ASSUMED,
        "Anyone may sell over a link, in either direction, in the turn of the post's region. The "
        "neighbour's huts take the good and set the yield.",
    ),
    (
        ASSUMED,
        "Only a used link can be moved, and it is then unused. Links of one colour never share a "
        "border.",
    ),
    (ASSUMED, "A post that is kept sells no more in that trade round. Other posts still do."),
    (ASSUMED, "Passing in a region is final."),
    (ASSUMED, "With too few cards in the row, a seller takes the rest of them or the money."),
    (ASSUMED, "Each trade card counts once, in the split that scores most."),
    (ASSUMED, "Eliminated players share the last rank. A tie on points and money is shared."),
)
