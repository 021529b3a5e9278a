"""A game of Taschkent in words."""

from collections.abc import Iterable, Iterator, Sequence

from balance.engine import Narrator, detail_of, kind_of
from balance.games.taschkent import options
from balance.games.taschkent.board import unpair
from balance.games.taschkent.position import CARD_TITLES, card_row, position_lines
from balance.games.taschkent.records import (
    AT_KALMYK,
    BUILD_HUT,
    CARD_TUGRIK,
    END_TURN,
    FIELD_NAMES,
    GIVE_UP_POST,
    GOOD_NAMES,
    HORSES,
    KEEP_POST,
    KEEPING,
    LAST_ACTION_CARD,
    LEAVE_NEUTRAL_HUT,
    LINKING,
    MAX_LINKS,
    NOWHERE,
    PASS,
    PLACE_LINK,
    PLACE_NEUTRAL_HUT,
    PLACE_POST,
    PLAY_EXCHANGE,
    PLAY_FREE_DRIVE,
    PLAY_FREE_POST,
    PLAY_MONEY,
    PLAY_MOVE_POST,
    PLAY_POSTS,
    SELLING,
    STAY,
    SUIT_NAMES,
    TAKE_TUGRIK,
    USE_FIELD,
    VISIT_KALMYK,
    State,
)
from balance.games.taschkent.scoring import sets_of
from balance.words import amounts, counted, listed

_FIXED_TEXTS = {
    STAY: "can pay for no driver move, and stays",
    TAKE_TUGRIK: "takes 1 Tugrik",
    PLAY_MONEY: f"plays a card for {CARD_TUGRIK} Tugrik",
    END_TURN: "plays no action card",
    LEAVE_NEUTRAL_HUT: "leaves the hut with the Kalmyk",
    GIVE_UP_POST: "gives up the post",
}


class TaschkentNarrator(Narrator):
    def opening(self, state: State) -> list[str]:
        return [*self._stock(state), f"Card row: {card_row(state)}."]

    def move(self, before: State, move: int, after: State) -> list[str]:
        return self.move_seen_by(None, before, move, after)

    def move_seen_by(self, viewer: int | None, before: State, move: int, after: State) -> list[str]:
        seat, kind, detail = before.seat, kind_of(move), detail_of(move)
        if kind in _FIXED_TEXTS:
            deed = _FIXED_TEXTS[kind]
        elif before.stage >= SELLING:
            deed = self._trade(before, kind, detail, after)
        else:
            deed = self._action(before, kind, detail, after, _gains(before, after, viewer))
        if (paid := before.money[seat] - after.money[seat]) > 0:
            deed += f", paying {paid} of {before.money[seat]} Tugrik"
        return [deed, *self._consequences(before, after)]

    def position(self, state: State, viewer: int | None) -> list[str]:
        return list(position_lines(state, self.rules, viewer))

    def option(self, state: State, move: int) -> list[str]:
        return options.option(state, self.rules, move)

    def remark(self, state: State, move: int) -> str:
        return options.remark(state, self.rules, move)

    def result(self, state: State, seat: int) -> str:
        sets = zip(sets_of(state, self.rules, seat), ("triple", "pair", "single"), strict=True)
        split = listed(
            [f"{n * self.rules[f'{name}_points']} for {counted(n, name)}" for n, name in sets if n]
        )
        cards = f"{_stock_text(state.won[seat], SUIT_NAMES)} ({split})" if split else "no cards"
        out = ", eliminated as the poorest" if state.out[seat] else ""
        return f"{cards}; {state.money[seat]} Tugrik{out}"

    def _action(self, before: State, kind: int, detail: int, after: State, gains: str) -> str:
        first, second = unpair(detail)
        if kind <= VISIT_KALMYK or kind == PLAY_FREE_DRIVE:
            deed = f"{'plays a card to drive' if kind == PLAY_FREE_DRIVE else 'drives'} to the "
            deed += FIELD_NAMES[detail]
            undecided = after.stage in (LINKING, AT_KALMYK)
            return deed if undecided else f"{deed} and takes {gains}"
        if kind == PLACE_LINK:
            verb = "places" if before.link_border[first] == NOWHERE else "moves"
            here, there = (region + 1 for region in self.rules.border_ends[second])
            good = GOOD_NAMES[first // MAX_LINKS]
            return f"{verb} a link for {good} between regions {here} and {there}"
        if kind == PLAY_EXCHANGE:
            return f"plays a card to exchange {GOOD_NAMES[first]} at the {FIELD_NAMES[second]}"
        return {
            USE_FIELD: f"takes {gains}",
            PLAY_POSTS: f"plays a card for {gains}",
            PLACE_POST: f"places a post in region {detail + 1}",
            PLAY_FREE_POST: f"plays a card to place a post in region {detail + 1}",
            PLAY_MOVE_POST: f"plays a card to move a post from region {first + 1} to {second + 1}",
            BUILD_HUT: f"builds a hut in region {detail + 1}",
            PLACE_NEUTRAL_HUT: f"places a neutral hut in region {detail + 1}",
        }[kind]

    def _trade(self, before: State, kind: int, detail: int, after: State) -> str:
        seat, (good, region) = before.seat, unpair(detail)
        if kind == PASS:
            return f"passes in region {before.market + 1}"
        if kind == KEEP_POST:
            return f"pays {counted(self.rules.keep_cost, 'post')} to keep the post"
        link = f" over the link from region {before.market + 1}" if region != before.market else ""
        earned = after.money[seat] - before.money[seat]
        cards = _stock_text(after.won[seat] - before.won[seat], SUIT_NAMES)
        pay = f"{earned} Tugrik (now {after.money[seat]})" if earned else cards
        post = ", and gives up the post" if after.stage != KEEPING else ""
        return f"sells {GOOD_NAMES[good]} in region {region + 1}{link} for {pay}{post}"

    def _consequences(self, before: State, after: State) -> Iterator[str]:
        if after.trigger != before.trigger:
            last = "action card" if after.trigger == LAST_ACTION_CARD else GOOD_NAMES[after.trigger]
            yield f"That was the last {last}: the next trade round ends the game."
        trading = sum(after.use.cycles) > sum(before.use.cycles)
        new_round, traded = after.rounds > before.rounds, after.trade_rounds > before.trade_rounds
        if before.stage < SELLING and (trading or new_round) and after.die:
            yield f"The die shows {after.die}: {'no further' if trading else 'another'} round."
        if trading:
            number = before.trade_rounds + 1
            opening = "Nobody can sell" if traded else f"Card row: {card_row(after)}"
            yield f"Trade round {number}. {opening}."
        if trading != traded and not after.over:
            yield from self._stock(after)
        if new_round and not traded and before.round_huts[after.cycle_round]:
            yield "A neutral hut goes to the Kalmyk."

    def _stock(self, state: State) -> Iterator[str]:
        seats, regions = range(self.rules.players), range(self.rules.regions)
        lacking = [f"{r + 1}: {'/'.join(map(str, state.demand[r]))}" for r in regions]
        yield f"Huts that lack {'/'.join(GOOD_NAMES)}, by region: {', '.join(lacking)}."
        holdings = [
            f"{seat + 1}: {state.money[seat]} Tugrik, {_stock_text(state.goods[seat], GOOD_NAMES)}"
            for seat in seats
        ]
        yield f"Seat {'; seat '.join(holdings)}."


def _stock_text(counts: Iterable[int], names: Sequence[str]) -> str:
    return amounts(counts, names) or "no goods"


def _gains(before: State, after: State, viewer: int | None) -> str:
    seat = before.seat
    goods = zip(GOOD_NAMES, after.goods[seat] - before.goods[seat], strict=True)
    cards = zip(CARD_TITLES, before.action_deck - after.action_deck, strict=True)
    posts = after.posts_in_hand[seat] - before.posts_in_hand[seat]
    at_horses = after.driver[seat] == HORSES and (
        before.driver[seat] != HORSES or before.stage == LINKING
    )
    gains = []
    if before.stone_on_field and at_horses:
        gains.append("the start stone")
    if posts > 0:
        gains.append(counted(posts, "post"))
    gains += [name for name, more in goods if more > 0]
    for title in (title for title, drawn in cards if drawn):
        gains.append(f"the action card “{title}”" if viewer in (None, seat) else "an action card")
    return listed(gains) or "nothing"
