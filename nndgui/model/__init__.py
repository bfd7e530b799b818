"""Parameters, the demo contract, the registry, runs and edit history. Nothing here imports Qt."""
