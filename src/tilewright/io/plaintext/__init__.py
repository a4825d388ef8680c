"""Maps typed as text: the lines of a file, and the ways that cells are laid out in them."""
