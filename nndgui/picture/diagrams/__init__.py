"""Ready-made drawings that several chapters use."""
