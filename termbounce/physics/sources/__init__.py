"""Where balls come from and where they go: swarms, emitters and drains."""
