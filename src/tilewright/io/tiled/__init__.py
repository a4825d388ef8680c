"""Reads maps of the Tiled editor, as TMX or TMJ. `reader` is the place to start.

TMX is translated to the shape of Tiled's JSON (`tmx`), which is validated (`model`) and joined with
the files that it refers to (`document`). `roundtrip` reads a map that we wrote, and `inference`
anyone else's. `tilewright.export.tiled` writes maps.
"""
