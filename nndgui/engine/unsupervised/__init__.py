"""Networks that learn without targets (chapters 15, 16 and 19)."""
