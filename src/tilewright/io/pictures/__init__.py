"""Pictures as maps. `reader.read` is the place to start reading.

Both `by_pixels` and `by_lattice` give each cell a color, and `pictured` makes a board of those.
To find a lattice, `detection` tries boxes of `edges`, fits each with a `lattice`, reads a
`candidate` on it, cuts that to its `extent`, and keeps the one with the best `evidence`.
"""
