"""`balance bench`: timing fixed work, and judging it against earlier figures."""
