"""Words, numbers and lettering."""
