"""Training on a user's table, as chapters 22 to 27 describe it."""
