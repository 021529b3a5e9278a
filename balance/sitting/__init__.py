"""People playing a game against the bots. Nothing in here reads a keyboard or prints."""
