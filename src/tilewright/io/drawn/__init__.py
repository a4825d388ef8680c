"""Maps that people draw in spreadsheets and text files.

A reader turns its file into a `Sheet`, which says what each cell shows and no more. From there,
`reading` finds the map, settles what each symbol and color means, and builds the board.
Where any step would have to guess, it raises `AmbiguousMap` with the flags that settle it.
"""
