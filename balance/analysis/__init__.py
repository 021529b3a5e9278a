"""From stored games to estimates, verdicts and findings."""
