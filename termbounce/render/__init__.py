"""World to dots to cells to escape codes. Knows nothing of Textual."""
