"""Maps as text, for the terminal."""
