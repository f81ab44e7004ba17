"""Long, rough use: a storm of random input, and every demo for a long time."""
