"""Maps that people draw in spreadsheets, text files and small pictures.

A format's reader turns its file into a `Sheet`, which says what each cell shows and no more.
`pipeline.read_map` takes it from there, and is the place to start reading. Where a step would have
to guess, it raises an `InputError` that offers the options that settle the question.

To add a way of giving cells a meaning, write a function and list it in `rules.RULES`. To add a
reason to stop and ask, list one in `ambiguity.SUSPECT_RULES` or `ambiguity.CHECKS`. To add a way of
telling where a map ends, list one in `margins.EXTENT_RULES`.

`saved` reads a map that has our settings, and so needs no inference.
The subpackage `writing` goes the other way, from a board to cells.
"""
