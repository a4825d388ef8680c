"""Maps of the Tiled editor, as TMX or TMJ.

Both directions pass through the shape of Tiled's JSON: `from_xml` and `to_xml` only translate.
"""
