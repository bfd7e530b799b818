"""The book's mathematics in NumPy, in the book's symbols. Iterative methods are generators."""
