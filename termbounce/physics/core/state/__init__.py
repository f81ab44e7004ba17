"""What a world is made of: its bodies and surfaces, and the structures that find and order them."""
