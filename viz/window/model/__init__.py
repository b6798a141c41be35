"""What the window shows, apart from how: the scenario being edited, its run, and the clock."""
