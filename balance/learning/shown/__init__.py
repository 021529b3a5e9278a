"""The learned bot in plain games: the usual network, whose inputs are what `choose` shows."""
