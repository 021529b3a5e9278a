"""What any layer needs of the machine: safe writes, processes, cores and forecasts of time."""
