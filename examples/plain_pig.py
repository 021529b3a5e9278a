import balance


@balance.game(players=(2, 4), default_players=2)
def pig(game, target=100, head_start=balance.rule(0, low=0, per_seat=True)):
    score = list(head_start)
    while True:
        for seat in game.seats:
            pot, move = 0, "roll"
            while move == "roll" and (pips := game.rng.randint(1, 6)) > 1:
                pot += pips
                sees = {"pot": pot, "need": target - score[seat] - pot, "score": score}
                move = game.choose(seat, "go on", ["roll", "hold"], sees)
            score[seat] += pot if move == "hold" else 0
            if score[seat] >= target:
                game.end_round(score)
                return score
        game.end_round(score)


@pig.bot
def steady(question, options, sees, rng, hold_at=20):
    return "hold" if sees["pot"] >= hold_at or sees["need"] <= 0 else "roll"
