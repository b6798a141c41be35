"""What happened in a run: each body's pose at any time, named signals, and events."""
