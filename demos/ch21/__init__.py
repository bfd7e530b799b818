"""Chapter 21: Hopfield network."""
