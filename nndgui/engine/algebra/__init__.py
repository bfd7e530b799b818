"""Vectors, matrices and functions of them (chapters 5, 6 and 8)."""
