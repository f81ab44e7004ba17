"""The forces that need no contact."""
