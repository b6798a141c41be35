"""What there is, and where: every body with its shapes, its material and the floor that carries it."""
