"""The right panel: the numbers, the science, the experiments and the checks."""
