"""A physics sandbox in the terminal."""
