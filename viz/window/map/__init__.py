"""The map over two sliders: its controls, and its picture."""
