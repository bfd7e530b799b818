"""Chapter 2 of the sequel: Multilayer networks."""
