"""Chapter 11 of the sequel: Linear sequences."""
