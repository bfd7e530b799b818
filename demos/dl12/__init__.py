"""Chapter 12 of the sequel: Nonlinear sequences."""
