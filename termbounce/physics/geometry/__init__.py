"""What is near what: the shapes of walls, and the searches for walls and neighbours."""
