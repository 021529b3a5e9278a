"""The code that calls a game's function. It runs in worker processes, and under `balance debug`."""
