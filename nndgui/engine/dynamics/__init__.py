"""Networks whose state changes in time: in steps (chapters 3 and 14) or continuously (chapters 18 to 21)."""
