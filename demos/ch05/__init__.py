"""Chapter 5: Vector spaces."""
