"""Turns stored games into estimates, verdicts and findings."""
