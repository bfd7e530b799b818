"""Ways to search for a minimum (chapters 9 and 12, and the course topics)."""
