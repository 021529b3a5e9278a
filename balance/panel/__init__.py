"""Playing a study's headline cells again with other kinds of player."""
