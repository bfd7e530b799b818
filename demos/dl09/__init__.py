"""Chapter 9 of the sequel: Explaining a network."""
