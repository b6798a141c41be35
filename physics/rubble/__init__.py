"""The rubble beside the building."""
