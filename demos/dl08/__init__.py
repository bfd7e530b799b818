"""Chapter 8 of the sequel: Convolution."""
