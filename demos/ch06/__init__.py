"""Chapter 6: Linear transformations."""
