"""The physics beside pymunk. Run it with `python -m benchmarks.physics`."""
