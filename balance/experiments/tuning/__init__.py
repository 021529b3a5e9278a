"""Automatic tuning: search with Optuna on shared deals, then confirm on fresh ones."""
