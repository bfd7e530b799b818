"""A control for each kind of parameter."""
