"""Playing games: the one loop, and the Python side that feeds it."""
