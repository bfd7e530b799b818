"""Chapter 2: Neuron model."""
