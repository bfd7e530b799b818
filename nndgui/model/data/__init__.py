"""Reading a user's table, and preparing it for a network."""
