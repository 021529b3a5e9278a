"""Experiments: each adds cells to a study, or steers how it is played."""
