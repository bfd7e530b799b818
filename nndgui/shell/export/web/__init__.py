"""A lesson as one web page that works offline. All that it shows is drawn beforehand, and its script only turns it."""

from .page import export_page

__all__ = ["export_page"]
