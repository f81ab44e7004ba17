"""Runs with no screen, for the commands and the Python API alike."""
