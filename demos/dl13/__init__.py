"""Chapter 13 of the sequel: Attention."""
