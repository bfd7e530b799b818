"""Slides that show no demo. They are not in the gallery."""
