"""A scene as its author wrote it: editing, saving, reloading and recovery, with no screen."""
