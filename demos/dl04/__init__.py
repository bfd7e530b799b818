"""Chapter 4 of the sequel: Training procedures."""
