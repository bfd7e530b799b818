"""Course topics: Training."""
