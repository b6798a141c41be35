"""Where a picture is taken from."""
