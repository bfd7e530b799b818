"""Chapter 11: Backpropagation."""
