"""Course topics: Neurons and fits."""
