"""Where and how things touch."""
