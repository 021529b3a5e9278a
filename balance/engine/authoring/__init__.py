"""What a game's author uses. `balance.engine` exports the names."""
