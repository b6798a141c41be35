"""Record files. Each format is a module with `recognises` and `read`, listed in `reading.FORMATS`."""
