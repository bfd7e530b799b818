"""Chapter 15: Associative learning."""
