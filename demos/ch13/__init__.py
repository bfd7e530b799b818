"""Chapter 13: Generalization."""
