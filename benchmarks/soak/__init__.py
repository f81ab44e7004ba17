"""Long, rough use: a storm of random input, every demo for a long time, and random scenes."""
