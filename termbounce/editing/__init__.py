"""Changing a scene and keeping the changes safe, with no screen."""
