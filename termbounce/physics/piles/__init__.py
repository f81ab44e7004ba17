"""Balls that lean on each other, by an iterative solver. It starts in `hold`."""
