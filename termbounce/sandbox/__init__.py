"""The running scene that the keys act on, with its past. Knows nothing of screens."""
