"""What a run is about, and what is said and charted of it."""
