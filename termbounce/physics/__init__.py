"""`simulation` is the way in, and `core` is the step itself."""
