"""From a scenario to its trajectory: the world is laid out, solvers fill its recording, and that is summarised."""
