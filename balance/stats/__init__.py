"""Statistics that know nothing of games: intervals and critical values."""
