"""The controls and the dialog for a user's table."""
