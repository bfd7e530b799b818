"""Chapter 10: Widrow-Hoff learning."""
