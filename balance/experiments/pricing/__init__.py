"""The search for a column's values that even out the effects of a table's rows."""
