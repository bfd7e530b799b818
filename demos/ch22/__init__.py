"""Chapter 22: The workbench."""
