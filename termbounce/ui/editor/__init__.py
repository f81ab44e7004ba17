"""The scene editor's screens and widgets."""
