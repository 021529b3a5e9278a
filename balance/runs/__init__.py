"""Playing a study's cells in parts, and keeping the parts."""
