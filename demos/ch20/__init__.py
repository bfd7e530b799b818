"""Chapter 20: Stability."""
