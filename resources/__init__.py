"""Thumbnails, data sets and lessons."""
