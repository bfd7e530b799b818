"""Chapter 19: Adaptive resonance."""
