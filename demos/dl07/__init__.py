"""Chapter 7 of the sequel: Modular notation."""
