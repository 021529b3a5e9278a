"""No Thanks!: take the card and the chips on it, or pay a chip to pass it on.

A run of cards costs only its lowest, and each chip gives a point back.
"""

import balance


@balance.game(players=(3, 5), default_players=4, title="No Thanks!")
def no_thanks(game, chips=11, removed=balance.rule(9, "Cards left in the box", low=0, high=30)):
    deck = list(range(3, 36))
    game.rng.shuffle(deck)
    del deck[:removed]
    cards = [set() for _ in game.seats]
    purse = [chips for _ in game.seats]
    seat = 0
    while deck:
        card, pot = deck.pop(), 0
        while True:
            added = penalty(cards[seat] | {card}) - penalty(cards[seat])
            others = (cards[other] for other in game.seats if other != seat)
            rivals = sum(bool({card - 1, card + 1} & own) for own in others)
            sees = {"card": card, "cost": added, "pot": pot, "chips": purse[seat]}
            sees |= {"left": len(deck), "rivals": rivals}
            options = ["take", "pass"] if purse[seat] else ["take"]
            if game.choose(seat, "card", options, sees) == "take":
                break
            purse[seat] -= 1
            pot += 1
            seat = (seat + 1) % game.players
        cards[seat].add(card)
        purse[seat] += pot
        game.end_round()
    return [purse[seat] - penalty(cards[seat]) for seat in game.seats]


def penalty(cards):
    return sum(card for card in cards if card - 1 not in cards)


@no_thanks.bot
def careful(question, options, sees, rng, threshold=8):
    """Takes a card once it is cheap enough, and sooner when it runs short of chips."""
    is_cheap = sees["cost"] - 2 * sees["pot"] <= threshold - sees["chips"] // 2
    return "take" if is_cheap else "pass"
