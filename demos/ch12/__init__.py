"""Chapter 12: Faster training."""
