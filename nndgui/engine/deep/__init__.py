"""The mathematics of the book's sequel on deep learning."""
