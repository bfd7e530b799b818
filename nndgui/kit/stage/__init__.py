"""The stage on screen: its view, its painter, and its mouse and keys."""
