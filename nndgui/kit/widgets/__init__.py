"""Small widgets that the controls and the shell share."""
