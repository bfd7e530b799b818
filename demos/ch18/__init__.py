"""Chapter 18: Grossberg network."""
