"""Exact motion: paths, the forecast of their next event, and impacts."""
