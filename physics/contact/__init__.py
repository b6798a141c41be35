"""Bodies that meet. Only `engine` and `model` know of MuJoCo, which is slow to import and may be missing."""
