"""What the demos of several chapters share. A chapter imports from here, and never from another chapter."""
