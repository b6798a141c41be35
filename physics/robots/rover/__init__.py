"""The four-wheeled rover: a block that slides, and a rigid body that rocks, drives and carries a mast."""
