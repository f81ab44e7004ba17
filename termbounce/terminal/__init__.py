"""The terminal and the link to it, and the only code that touches private names of Textual."""
