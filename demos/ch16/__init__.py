"""Chapter 16: Competitive networks."""
