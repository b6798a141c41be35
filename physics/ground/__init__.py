"""The first stage: how the ground moves."""
