"""Operating-system helpers: safe writes, processes, cores and forecasts of time."""
