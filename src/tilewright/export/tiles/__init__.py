"""A board as layers of tiles, for Tiled and for game engines.

`hexes`, `squares` and `user` each fill a `TileMap` from their own art, and `styles` picks one.
`merging` can then make its layers few, and `packing` its pictures.
"""
