"""Writes Tiled maps. `writer` is the place to start.

`new_map` builds a map in our own tiles, which become `tilesets`, or in the `user_tiles`. To write
back into the map that a board came from, a `MapEditor` changes that map's text in place.
"""
