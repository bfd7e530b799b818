"""Chapter 4: The perceptron."""
