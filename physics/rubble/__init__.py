"""The rubble beside the building: a fallen slab, a pile, or a column of grains and its own solver."""
