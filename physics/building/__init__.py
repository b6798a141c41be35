"""The second stage: how the building sways on the moving ground."""
