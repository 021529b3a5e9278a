"""The learned bot's network: what it sees, how it weighs moves, and its file."""
