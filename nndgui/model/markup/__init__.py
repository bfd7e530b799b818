"""Reads the markup that `nndgui.model.notation` describes."""
