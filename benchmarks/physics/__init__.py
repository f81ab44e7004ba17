"""The physics beside Box2D and pymunk. Run it with `python -m benchmarks.physics`."""
