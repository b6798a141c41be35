"""From a world and its recording to a scene graph. Each builder makes and poses the nodes of one thing."""
