"""The scene as plain data: meshes, materials, light, and the graph of nodes that holds them."""
