"""A study's results as charts."""
