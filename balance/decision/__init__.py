"""The decision: goals, a table of options, and one pure function from that table to a verdict.

    estimates → `goals` → `tabulating` → `table` → `choosing` → `wording`

The opening, the scorecard, the terminal, `check` and the page only render what this gives.
"""
