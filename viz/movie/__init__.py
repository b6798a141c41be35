"""Films and pictures: planned, composed frame by frame, and streamed to a file."""
