"""Networks that learn from inputs and targets (chapters 3, 4, 7, 10 to 13 and 17)."""
