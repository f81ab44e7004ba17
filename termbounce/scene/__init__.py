"""The scene file format."""
