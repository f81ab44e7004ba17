"""Arrays in, arrays out. `simulation` holds the state, and `step` says what happens to it."""
