"""Maps of the Tiled editor, as TMX or TMJ.

Both directions pass through the shape of Tiled's JSON: `syntax` only translates.
"""
