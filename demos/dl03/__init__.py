"""Chapter 3 of the sequel: Network training."""
