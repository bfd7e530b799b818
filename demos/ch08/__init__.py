"""Chapter 8: Performance surfaces."""
