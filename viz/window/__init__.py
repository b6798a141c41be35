"""The window. `model` holds its state and needs no widget; the rest shows that state and edits it."""
