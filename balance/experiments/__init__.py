"""Plans that the executor plays: the main run, and the follow-ups that a report rests on."""
