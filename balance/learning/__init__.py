"""Models for the learned bot: finding one that fits a study, or training it."""
