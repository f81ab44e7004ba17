"""The link to the terminal, and the only code that touches private names of Textual."""
