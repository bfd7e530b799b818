"""Chapter 9: Optimization."""
