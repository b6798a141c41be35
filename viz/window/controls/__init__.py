"""The left panel: a control for each declared parameter."""
