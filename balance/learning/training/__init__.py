"""Teaching the learned bot: self-play, and a policy gradient with a learned baseline."""
