"""What draws a scene graph: VTK for the window and films, and glTF for models. They only read it."""
