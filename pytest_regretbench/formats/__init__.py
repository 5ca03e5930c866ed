"""A loader for each task format."""
