"""Small games to start one's own from. `balance init` copies each folder as a plugin."""
