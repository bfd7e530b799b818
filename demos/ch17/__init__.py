"""Chapter 17: Radial basis networks."""
