"""Chapter 14: Dynamic networks."""
