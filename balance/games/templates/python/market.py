"""Market: each round, in a random order, the seats take their income and buy a card from a row.

At the end, each coin is worth a point.
"""

import balance


@balance.game(players=(2, 4))
def market(
    game,
    rounds=8,
    wage=2,
    coins=balance.rule(2, "Coins at the start", low=0, per_seat=True),
    cards=balance.Sheet("cards.csv"),
):
    deck = [card for card in cards for _ in range(card.copies)]
    game.rng.shuffle(deck)
    purse = list(coins)
    income = [wage for seat in game.seats]
    points = [0 for seat in game.seats]
    for left in range(rounds, 0, -1):
        row, deck = deck[: game.players], deck[game.players :]
        game.tell(f"For sale: {', '.join(row)}.")
        for seat in game.rng.sample(game.seats, game.players):
            purse[seat] += income[seat]
            affordable = [card for card in row if card.cost <= purse[seat]]
            sees = {"coins": purse[seat], "income": income[seat], "rounds left": left}
            sees |= {"points": points, "row": row}
            card = game.choose(seat, "buy", [*affordable, "pass"], sees)
            if card != "pass":
                row.remove(card)
                purse[seat] -= card.cost
                income[seat] += card.income
                points[seat] += card.points
        game.end_round(points)
    for seat in game.seats:
        game.note(seat, income=income[seat])
    return [points[seat] + purse[seat] for seat in game.seats]


@market.bot
def investor(question, options, sees, rng, coin_worth=1.0):
    """Buys the card whose points and future income are worth most beyond its cost."""

    def worth(card):
        if card == "pass":
            return 0
        coins = card.income * (sees["rounds left"] - 1) - card.cost
        return card.points + coin_worth * coins

    return max(options, key=worth)
