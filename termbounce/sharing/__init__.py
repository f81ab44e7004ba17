"""One world in many terminals: the host runs the physics, and guests draw what it reads out."""
