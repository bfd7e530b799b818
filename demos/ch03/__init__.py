"""Chapter 3: Sorting fruit."""
