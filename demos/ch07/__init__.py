"""Chapter 7: Hebbian learning."""
