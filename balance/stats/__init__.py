"""Statistics that know nothing of games: intervals, critical values and monotone fits."""
