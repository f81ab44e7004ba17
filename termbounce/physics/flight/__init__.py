"""Exact motion from event to event: impacts, sliding and rolling. It starts in `rounds`."""
